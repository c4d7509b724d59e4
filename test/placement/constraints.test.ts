import assert from "node:assert/strict";
import { Cluster, Demand, readAgents } from "../../src/index.js";
import { scalar } from "../support/builders.js";
import { refuses } from "../support/checks.js";
import { describe } from "../support/suite.js";

function clusterOf(...attributes) {
  const cluster = new Cluster();
  attributes.forEach((own, i) => cluster.addAgent(`a${i}`, "cpus:1", { attributes: own }));
  return cluster;
}

/** The agents that pass, by number. The index and the judging of one agent must agree on them. */
function passing(cluster, constraint) {
  const demand = new Demand("cpus:1", { constraints: [constraint] });
  const ids = cluster.agents().filter((id) => cluster.explain(demand, id).size === 0);
  const placed = cluster.clone().placeAll(Array(cluster.howMany(demand)).fill(demand));
  assert.deepEqual(
    placed.map(({ agentId }) => agentId),
    ids,
  );
  return ids.map((id) => id.slice(1)).join("");
}

const text = (name, value) => ({ name, type: "TEXT", text: { value } });

describe("constraints", (test) => {
  test("a missing attribute passes notIn and unlike, and a pattern matches the whole value", () => {
    const cluster = clusterOf("os:linux", "os:linux-arm", "os:bsd", "");
    const rules = [
      { like: "linux|bsd" },
      { like: "linux.*" },
      { unlike: "linux" },
      { notIn: ["bsd"] },
      { exists: true },
      { exists: false },
      { in: [] },
    ];
    assert.deepEqual(
      rules.map((rule) => passing(cluster, { attribute: "os", ...rule })),
      ["02", "01", "123", "013", "012", "3", ""],
    );
  });

  test("every value of a repeated attribute matches", () => {
    const cluster = clusterOf(
      "pool:red;pool:blue",
      [text("pool", "red"), text("pool", "blue")],
      { pool: ["red", "blue"] },
      "pool:red",
    );
    const rules = [{ in: ["red"] }, { in: ["blue"] }, { like: "b.*" }, { notIn: ["blue"] }, { unlike: "blue" }];
    assert.deepEqual(
      rules.map((rule) => passing(cluster, { attribute: "pool", ...rule })),
      ["0123", "012", "012", "3", "3"],
    );
  });

  test("a number matches as a number, and text as text", () => {
    const cluster = clusterOf("rack:01", [scalar("rack", 1)], { rack: 1 }, [text("rack", "01")], [text("rack", "1")]);
    const rules = [{ in: ["01"] }, { in: ["1"] }, { in: [1] }, { in: ["1.0"] }, { notIn: ["01"] }, { like: "1" }];
    assert.deepEqual(
      rules.map((rule) => passing(cluster, { attribute: "rack", ...rule })),
      ["0123", "0124", "0124", "012", "4", "0124"],
    );
  });

  test("a flag's sets and ranges match as an offer's do", () => {
    const ranges = {
      name: "x",
      type: "RANGES",
      ranges: {
        range: [
          { begin: 1, end: 2 },
          { begin: 4, end: 4 },
        ],
      },
    };
    const cluster = clusterOf("x:{a,b}", [{ name: "x", type: "SET", set: { item: ["a", "b"] } }], "x:[1-2,4]", [
      ranges,
    ]);
    const values = ["{a,b}", "{a, b}", "[1-2,4]", "[1-2, 4-4]", "[oops"];
    assert.deepEqual(
      values.map((value) => passing(cluster, { attribute: "x", in: [value] })),
      ["01", "01", "23", "23", ""],
    );
  });

  test("readAgents' attributes keep their numbers and repeats, unless they are changed", () => {
    const attributes = [scalar("rack", 1), text("pool", "red"), text("pool", "blue")];
    const [agent] = readAgents({ agents: [{ agent_info: { id: { value: "a" }, hostname: "h", attributes } }] });
    assert.deepEqual(agent.attributes, { rack: "1", pool: ["red", "blue"] });
    const passes = () =>
      [
        ["rack", "01"],
        ["pool", "blue"],
      ].map(([attribute, value]) => passing(clusterOf(agent.attributes), { attribute, in: [value] }));
    assert.deepEqual(passes(), ["0", "0"]);
    agent.attributes.pool = "green";
    assert.deepEqual(passes(), ["0", ""]);
  });

  test("where sees the attributes, the hostname and the id, and is asked once about each agent", () => {
    const cluster = clusterOf("gen:1", "gen:2;gen:3", "gen:4");
    const seen = [];
    const isNew = (attributes, id) => (seen.push([attributes, attributes.hostname, id]), attributes.gen > 3);
    const demand = () => new Demand("cpus:0.25", { constraints: [{ where: isNew }] });
    assert.deepEqual(cluster.explain(demand()), new Map([["isNew", 2]]));
    assert.deepEqual([cluster.place(demand()).agentId, cluster.howMany(demand())], ["a2", 3]);
    assert.deepEqual(
      seen,
      [1, 2, 4].map((gen, i) => [{ gen: `${gen}` }, `a${i}`, `a${i}`]),
    );
    refuses(() => demand().toJSON(), "INVALID_OPERATION", /where/);
  });

  test("a where that throws, calls back in or is async changes nothing", () => {
    const cluster = clusterOf("", "", "");
    const plain = new Demand("cpus:1");
    let fault;
    const demand = new Demand("cpus:1", {
      constraints: [{ where: (_, id) => (id === "a2" && fault ? fault() : id === "a2") }],
    });
    fault = () => assert.fail("mine");
    assert.throws(() => cluster.placeAll([plain, demand]), /mine/);
    for (fault of [() => cluster.place(plain), () => cluster.removeAgent("a0"), () => cluster.howMany(plain)]) {
      refuses(() => cluster.place(demand), "INVALID_OPERATION", /call back/);
    }
    fault = async () => false;
    refuses(() => cluster.howMany(demand), "INVALID_ARGUMENT", /promise/);
    fault = undefined;
    assert.deepEqual([cluster.howMany(plain), cluster.place(demand).agentId], [3, "a2"]);
  });

  test("a malformed constraint or attribute is refused", () => {
    const attribute = "rack";
    for (const constraint of [
      { attribute },
      { attribute, in: ["a"], notIn: ["b"] },
      { attribute, like: "a)(b" },
      { attribute, like: /a/ },
      { attribute, exists: "yes" },
      { attribute, in: [NaN] },
      { attribute, maxPerValue: 0 },
      { attribute, where: () => true },
      { attribute, equals: "a" },
      { in: ["a"] },
      { where: true },
    ]) {
      refuses(() => new Demand("cpus:1", { constraints: [constraint] }), "INVALID_ARGUMENT");
    }
    refuses(() => clusterOf("file:///etc/mesos/attributes"), "SYNTAX", /pass its contents/);
  });

  test("demands are deeply equal exactly when they ask for the same", () => {
    const [first, second] = [() => true, () => true];
    const [a, b] = ["a", "b"].map((attribute) => ({ attribute, exists: true }));
    const options = [
      {},
      { role: "eng" },
      { fixed: "ports:[80]" },
      { group: "a" },
      { group: "" },
      { spreadBy: "a" },
      ...[
        { in: ["1", "2"] },
        { in: ["1,2"] },
        { notIn: ["1", "2"] },
        { like: "1" },
        { unlike: "1" },
        { maxPerValue: 1 },
      ].map((rule) => ({ constraints: [{ attribute: "a", ...rule }] })),
      ...[[a], [b], [a, b], [{ where: first }], [{ where: second }]].map((constraints) => ({ constraints })),
    ];
    const make = () => [new Demand("cpus:2"), ...options.map((own) => new Demand("cpus:1", own))];
    const others = make();
    make().forEach((one, i) =>
      others.forEach((other, j) => (i === j ? assert.deepEqual : assert.notDeepEqual)(one, other)),
    );
    const written = new Demand("mem:2;cpus:1", {
      constraints: [b, a, { attribute: "c", in: [2, 1, 2] }],
      spreadBy: "zone",
    });
    assert.deepEqual(
      written,
      new Demand({ cpus: 1, mem: 2 }, { constraints: [{ attribute: "c", in: ["1", "2"] }, a, b], spreadBy: "zone" }),
    );
    const { amounts, options: read } = JSON.parse(JSON.stringify(written));
    assert.deepEqual(new Demand(amounts, read), written);
  });

  test("equal demands count together, unless each has a group", () => {
    const count = (groups) => {
      const cluster = clusterOf("");
      const constraints = [{ attribute: "hostname", maxPerValue: 1 }];
      return groups.filter((group) => cluster.place(new Demand("cpus:0.1", { constraints, group }))).length;
    };
    assert.deepEqual([count([undefined, undefined]), count(["web", "api"]), count(["web", "web"])], [1, 2, 1]);
  });
});
