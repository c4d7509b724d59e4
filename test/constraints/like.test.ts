import assert from "node:assert/strict";
import { Cluster, Demand } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { describe } from "../support/suite.js";

const { raw } = String;
const demandOf = (rule) => new Demand("cpus:1", { constraints: [{ attribute: "x", ...rule }] });

function passes(value, rule) {
  const cluster = new Cluster();
  cluster.addAgent("a", "cpus:1", { attributes: { x: value } });
  return cluster.place(demandOf(rule)) !== undefined;
}

/** A pattern, values that it matches, and values that it does not. The answers are those of Java 17. */
const JAVA = [
  [raw`\p{Alpha}+`, ["rack", "R"], ["é", "r1", "p{Alpha}"]],
  [raw`[\p{Digit}x]\P{Lower}`, ["1A", "x-"], ["1a", "yA"]],
  [raw`\p{Punct}\p{XDigit}\p{Blank}`, ["[f ", "/0\t"], ["af ", "[g "]],
  [raw`\p{L}\pN\p{IsLu}\p{IsGreek}`, ["é1Aλ"], ["11Aλ", "é1Aa"]],
  [raw`\Qrack\E`, ["rack"], ["QrackE"]],
  [raw`\Qa.[\d\E+\Q(`, [raw`a.[\dd(`], ["ab[1("]],
  [raw`\\Q\p{Upper}`, [raw`\QA`], ["A"]],
  [raw`\Arack\z`, ["rack"], ["Arackz"]],
  [raw`\Grack\Z`, ["rack"], ["GrackZ", "rack\n"]],
  [raw`\Arack\-1\.\_]}`, ["rack-1._]}"], ["rack-1x_]}"]],
  [raw`a\hb\H\v\V\R`, ["a\tbx\nx\r\n"], ["ahbHvVR"]],
  [raw`\x{1F600}\0101\e\a`, ["😀A\x1b\x07"], ["x"]],
  [raw`\A\d{2,3}(?:x|y)`, ["12x", "123y"], ["1x"]],
  ["[a-z&&[^x]]+", ["rack"], ["x", "&", "a]"]],
  ["[a-f&&c-z&&[^e]]", ["c", "f"], ["b", "e", "g"]],
  ["[a-c[x-z]]", ["a", "y"], ["a]", "["]],
  ["[]a]", ["]", "a"], ["a]"]],
  ["[^]a]", ["b"], ["]", "ba]"]],
  [raw`[\w-.&&[^_]]`, ["a", "-", "."], ["_", "/"]],
  [raw`\A[a-][\Q]-a\E]`, ["-]", "a-"], ["b]", "a^"]],
  [raw`rack\-1`, ["rack-1"], ["rack1"]],
];

/** Java has no reading of these. */
const JAVASCRIPT = [
  [raw`[^[]+`, ["a]"], ["a["]],
  [raw`[^]{2}`, ["a\n"], ["a"]],
  [raw`a{\\p`, [raw`a{\p`], ["a"]],
];

describe("like and unlike", (test) => {
  for (const [pattern, matched, others] of [...JAVA, ...JAVASCRIPT]) {
    test(pattern, () => {
      for (const value of [...matched, ...others]) {
        const isMatch = matched.includes(value);
        assert.deepEqual([passes(value, { like: pattern }), passes(value, { unlike: pattern })], [isMatch, !isMatch]);
      }
      assert.deepEqual(demandOf({ like: pattern }).toJSON().options.constraints, [{ attribute: "x", like: pattern }]);
    });
  }

  test("what would not mean the same is refused", () => {
    const escapes = raw`\p{InGreek} \p{javaLowerCase} \p{constructor} \p{Alphabetic} \X \N{DASH} \b{g} a\E \A[^[]`;
    for (const like of `${escapes} (?i)a a++ (?>a) [^a&&b] [a&&] [&&a] [a&&&b] a)(b`.split(" "))
      refuses(() => demandOf({ like }), "INVALID_ARGUMENT", /regular expression/);
  });

  test("a pattern that is too large is refused when the demand is made, and a long list is not", () => {
    for (const unlike of ["a".repeat(40_000), "λ".repeat(40_000), "a|".repeat(500_001)])
      refuses(() => demandOf({ unlike }), "LIMIT_EXCEEDED", /pattern/);
    const like = Array.from({ length: 5000 }, (_, i) => `node-${i}`).join("|");
    assert.equal(passes("node-4999", { like }), true);
  });
});
