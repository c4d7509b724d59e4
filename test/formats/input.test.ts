import assert from "node:assert/strict";
import {
  Demand,
  Limits,
  OfferPool,
  Quantities,
  Ranges,
  readAgents,
  ResourceError,
  Resources,
} from "../../src/index.js";
import { offerOf, scalar } from "../support/builders.js";
import { readLines, refuses, same } from "../support/checks.js";
import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";

const ARGUMENTS = ["parse", "operations"]
  .flatMap((file) => readLines(`test/mesos/resources/${file}.jsonl`))
  .map(({ args }) => args);
const TEXTS = [...ARGUMENTS.map(([first]) => first).filter((first) => typeof first === "string"), "[1-5, 80]"];
const DOCUMENT = {
  slaves: [
    {
      id: "a",
      hostname: "h",
      resources: { cpus: 2, ports: "[1-9]" },
      reserved_resources: { eng: { cpus: 1 } },
      attributes: { a: 1 },
    },
  ],
  frameworks: [{ tasks: [{ slave_id: "a", state: "TASK_RUNNING", resources: { cpus: 1 } }] }],
};
const PIECES = [...'[]{}():;,-.*/e0 \n"\\', "\ud800", "__proto__", "1e400", "4294967296", "null"];
const ODD_VALUES = [
  null,
  undefined,
  "",
  "x",
  -1,
  0.5,
  NaN,
  1e30,
  2n,
  true,
  [],
  [null],
  new Array(2),
  {},
  { low: 1, high: -1 },
  Symbol(),
  () => 1,
  Object.create(null),
];

function mutateText(random, text) {
  const at = random.below(text.length + 1);
  return text.slice(0, at) + random.pick(["", random.pick(PIECES)]) + text.slice(at + random.below(3));
}

function mutateJSON(random, value) {
  if (typeof value !== "object" || value === null || random.chance(0.08)) return random.pick(ODD_VALUES);
  const key = random.pick(Object.keys(value)) ?? "extra";
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: mutateJSON(random, value[key]) });
}

/** Returns whether the input was read. Anything but a ResourceError fails the test. */
function isRead(read) {
  try {
    const value = read();
    if (value?.toJSON && value.constructor.from)
      assert.deepEqual(value.constructor.from(value.toJSON()).toJSON(), value.toJSON());
    return true;
  } catch (error) {
    if (!(error instanceof ResourceError)) throw error;
    return false;
  }
}

describe("input", (test) => {
  test("text and JSON as people save them give the clean result", () => {
    const json = JSON.stringify([scalar("cpus", 4), scalar("mem", 8)], null, 2);
    const texts = ["\ufeffcpus:4;mem:8", "cpus:4\r\n\r\nmem:8\r\n", " cpus : 4 ;\tmem:8; ", "cpus:4\rmem:8"];
    for (const text of [...texts, `\ufeff\r\n${json.replaceAll("\n", "\r\n")}\r\n\r\n`]) {
      same(Resources.parse(text), "cpus:4;mem:8");
      same(Resources.from(text), "cpus:4;mem:8");
    }
    for (const text of texts) assert.deepEqual(Quantities.from(text).toJSON(), { cpus: 4, mem: 8 });
    same(Resources.from(`\ufeff{ "cpus": "4" }`), "cpus:4");
  });

  test("ambiguous text gets an error with the place and what to write", () => {
    refuses(() => Resources.parse("mem:1;cpus:1,5"), "SYNTAX", /"cpus:1,5".*1\.5/);
    refuses(() => Resources.parse("cpus:1\nmem:4GB"), "SYNTAX", /line 2, "mem:4GB".*4096/);
    refuses(() => Resources.parse("ports:31000-32000"), "SYNTAX", /\[31000-32000\]/);
    refuses(() => Resources.parse("cpus:1,mem:2"), "SYNTAX", /";" between/);
    refuses(() => Resources.parse("zones:{a b}"), "SYNTAX", /"," between/);
    for (const text of ["--resources=cpus:4", "# cpus:4", "cpus\nmem:4", `"cpus:4"`])
      refuses(() => Resources.parse(text), "SYNTAX");
    refuses(
      () => Resources.from([scalar("cpus", 1), { name: "mem", type: "SCALAR" }]),
      "INVALID_RESOURCE",
      /resource 1 \("mem"\): scalar is missing/,
    );
  });

  test("a flat map may have resources called name and type", () => {
    same(Resources.from({ name: 1, type: "{a}" }, "eng"), "name(eng):1;type(eng):{a}");
  });

  test("mutated text either round-trips or is refused", () => {
    const readers = [
      Resources.parse,
      Resources.from,
      Ranges.from,
      Quantities.from,
      Limits.from,
      (text) => new Demand(text),
    ];
    let read = 0;
    forSeeds(6000, (random) => {
      const text = mutateText(random, mutateText(random, random.pick(TEXTS)));
      for (const reader of readers) read += isRead(() => reader(text));
    });
    assert.ok(read > 1000);
  });

  test("mutated objects either round-trip or are refused", () => {
    const offer = offerOf("o", "a", [scalar("cpus", 1)], { role: "eng", attributes: { rack: "1" } });
    let read = 0;
    forSeeds(6000, (random) => {
      const [first, second] = random.pick(ARGUMENTS.filter(([first, second]) => Array.isArray(first) || second?.type));
      read += isRead(() => Resources.from(mutateJSON(random, first)));
      read += isRead(() => Resources.from(first).apply(mutateJSON(random, second)));
      read += isRead(() => Ranges.from(mutateJSON(random, random.pick([[[1, 2]], { range: [{ begin: 1, end: 2 }] }]))));
      read += isRead(() => Limits.from(mutateJSON(random, { cpus: 1 })));
      read += isRead(() => readAgents(mutateJSON(random, DOCUMENT)));
      read += isRead(() => new OfferPool().add(mutateJSON(random, { type: "OFFERS", offers: [offer] })));
    });
    assert.ok(read > 1000);
  });

  test("input past a limit is refused, and the package still works", () => {
    function* endless() {
      for (let i = 0; ; i += 2) yield [i, i];
    }
    refuses(() => Resources.parse(" ".repeat(64_000_001)), "LIMIT_EXCEEDED", /characters/);
    refuses(() => Resources.from(new Array(250_001)), "LIMIT_EXCEEDED", /entries/);
    refuses(() => Ranges.from(endless()), "LIMIT_EXCEEDED", /ranges/);
    refuses(() => Resources.parse(`cpus(${"a/".repeat(1024)}a):1`), "LIMIT_EXCEEDED", /levels/);
    refuses(() => Resources.parse("disk:9.3e15"), "OVERFLOW");
    const deep = `${"a/".repeat(1023)}a`;
    assert.equal(Resources.parse("cpus(a):1").allocatableTo(deep).cpus(), 1);
  });

  test("text that would fill the heap is refused before it is read", () => {
    refuses(() => Resources.from(`[${"{},".repeat(500_000)}{}]`), "LIMIT_EXCEEDED", /in JSON text/);
    refuses(() => Resources.from(`p:[${"1\r".repeat(2_200_000)}];`.repeat(2)), "LIMIT_EXCEEDED", /line breaks/);
    const printed = `cpus(role, ${"p".repeat(60_000)}):1;`;
    assert.equal(Resources.from(printed.repeat(2)).cpus(), 2);
    refuses(() => Resources.from(printed.repeat(134)), "LIMIT_EXCEEDED", /before printed values/);
  });

  test("a map with too many names is refused as it is read", () => {
    const names = { ...Array(250_001).fill(1), last: "never read" };
    for (const type of [Resources, Quantities]) refuses(() => type.from(names), "LIMIT_EXCEEDED", /entries/);
  });

  test("a printed heading past its limit is too long, wherever its colons are", () => {
    const long = "p".repeat(70_000);
    for (const heading of [`cpus(reservations: [(DYNAMIC,r,${long})])`, `disk[v:${long}]`, `cpus(r, ${long})`])
      refuses(() => Resources.from(`${heading}:1`), "LIMIT_EXCEEDED", /before a value/);
    refuses(() => Resources.from(`cpus(r:1;${long}:1`), "SYNTAX");
  });
});
