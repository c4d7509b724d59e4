// What Apache Mesos answered. test/mesos/resources/RULES.md describes the cases.
import assert from "node:assert/strict";
import { Limits, Quantities, Ranges, ResourceError, Resources } from "../../src/index.js";
import { readLines } from "../support/checks.js";
import { describe } from "../support/suite.js";

const operand = (value) => (typeof value === "string" ? Resources.parse(value) : Resources.from(value));
const TAKES_RESOURCES = ["plus", "minus", "contains", "equals", "find"];

function callResources(op, args) {
  if (op === "parse" || op === "from") return Resources[op](...args);
  if (op === "getReservationAncestor") return Resources.getReservationAncestor(...args.map(operand));
  if (op === "size") return operand(args[0]).size;
  if (op === "validate") {
    const error = Resources.validate(args[0]);
    if (error) throw error;
    return true;
  }
  return operand(args[0])[op](...args.slice(1).map((arg) => (TAKES_RESOURCES.includes(op) ? operand(arg) : arg)));
}

function callRanges(op, [first, second]) {
  return op === "coalesce" ? Ranges.from(first) : Ranges.from(first)[op](Ranges.from(second));
}

function callQuantities(op, [first, second]) {
  const [kind, method] = op.split(".");
  const type = kind === "limits" ? Limits : Quantities;
  if (method === "fromResources") return Quantities.fromResources(operand(first));
  return method === "parse" ? type.from(first) : type.from(first)[method](second);
}

function plain(value) {
  if (value instanceof Ranges) return value.toArray();
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, plain(item)]));
  return value?.toJSON?.() ?? value ?? null;
}

/** Entries, set items and keys may come in any order. */
function unordered(value, key = "") {
  if (Array.isArray(value)) {
    const items = value.map((item) => unordered(item));
    const isSet = key === "item" || value[0]?.name !== undefined;
    return isSet ? items.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)) : items;
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((name) => [name, unordered(value[name], name)]),
  );
}

const FILES = {
  ranges: callRanges,
  quantities: callQuantities,
  parse: callResources,
  arithmetic: callResources,
  queries: callResources,
  operations: callResources,
  typed: callResources,
};

describe("recorded Mesos answers", (test) => {
  for (const [file, call] of Object.entries(FILES)) {
    test(file, () => {
      const cases = readLines(`test/mesos/resources/${file}.jsonl`);
      const wrong = cases.flatMap(({ op, args, want, error }) => {
        let got;
        try {
          got = JSON.stringify(unordered(plain(call(op, args))));
        } catch (thrown) {
          if (error && thrown instanceof ResourceError) return [];
          got = thrown.stack;
        }
        const wanted = error ? "an error" : JSON.stringify(unordered(want));
        return got === wanted ? [] : [`${op} ${JSON.stringify(args)}\n gave ${got}\n  not ${wanted}`];
      });
      assert.ok(cases.length > 0);
      assert.equal(wrong.length, 0, `${wrong.length} wrong:\n${wrong.slice(0, 5).join("\n")}`);
    });
  }

  test("in-place arithmetic gives the same answers", () => {
    for (const { op, args, want } of readLines("test/mesos/resources/arithmetic.jsonl")) {
      const method = { plus: "add", minus: "subtract" }[op];
      if (method) assert.deepEqual(unordered(operand(args[0])[method](operand(args[1])).toJSON()), unordered(want));
    }
  });
});
