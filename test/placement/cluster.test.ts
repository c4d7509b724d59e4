import assert from "node:assert/strict";
import { Cluster, Demand, Resources } from "../../src/index.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const ONE_CPU = new Demand("cpus:1");

function clusterOf(totals, strategy = "first", attributesOf = () => undefined) {
  const cluster = new Cluster({ strategy });
  totals.forEach((total, i) => cluster.addAgent(`a${i}`, total, { attributes: attributesOf(i) }));
  return cluster;
}

describe("Cluster", (test) => {
  test("equal sums of fractions are a tie, however they round", () => {
    for (const strategy of ["pack", "spread"]) {
      for (const held of [
        ["cpus:9;mem:6", "cpus:8;mem:7"],
        ["cpus:9;mem:3", "cpus:4;mem:8"],
        ["cpus:4;mem:8", "cpus:9;mem:3"],
      ]) {
        const cluster = clusterOf(["cpus:10;mem:10", "cpus:10;mem:10"], strategy);
        held.forEach((resources, i) => cluster.restore({ agentId: `a${i}`, resources }));
        assert.equal(cluster.place(new Demand("cpus:1;mem:1")).agentId, "a0");
      }
    }
  });

  test("one task a host on thousands of hosts, with hosts and racks opening up again", () => {
    for (const strategy of ["first", "pack", "spread"]) {
      const cluster = clusterOf(Array(5000).fill("cpus:4"), strategy, (i) => `rack:${i >> 2}`);
      const constraints = [
        { attribute: "hostname", maxPerValue: 1 },
        { attribute: "rack", maxPerValue: 2 },
      ];
      const demand = new Demand("cpus:1", { constraints });
      const placements = Array.from({ length: 2500 }, (_, i) => {
        const placement = cluster.place(demand);
        assert.equal(placement.agentId, `a${4 * (i >> 1) + (i & 1)}`);
        return placement;
      });
      assert.equal(cluster.place(demand), undefined);
      cluster.removeAgent(placements[1000].agentId);
      cluster.release(placements[7]);
      assert.deepEqual(
        [1, 2, 3].map(() => cluster.place(demand)?.agentId),
        ["a13", "a2002", undefined],
      );
    }
  });

  test("attributes match as text, in each form", () => {
    const forms = ["os:bsd;rack:3", { rack: 3 }, [{ name: "rack", type: "SCALAR", scalar: { value: 3 } }], {}];
    const cluster = clusterOf(Array(4).fill("cpus:1"), "first", (i) => forms[i]);
    const countFor = (constraint) =>
      cluster.howMany(new Demand("cpus:1", { constraints: [{ attribute: "rack", ...constraint }] }));
    assert.deepEqual([{ in: ["3"] }, { in: [3] }, { notIn: ["3"] }, { maxPerValue: 2 }].map(countFor), [3, 3, 1, 2]);
  });

  test("explain counts each reason", () => {
    const cluster = clusterOf(["cpus:1;ports:[80]", "cpus(ops):4", "cpus:4;ports:[81]"], "first", (i) => ({ rack: i }));
    const demand = new Demand("cpus:2", { fixed: "ports:[80]", constraints: [{ attribute: "rack", in: ["0", "1"] }] });
    assert.deepEqual(
      [...cluster.explain(demand)],
      [
        ["cpus", 2],
        ["ports", 2],
        ["rack", 1],
      ],
    );
  });

  test("release takes the very placement, once, and gives back what was placed", () => {
    const cluster = clusterOf(["cpus:4"]);
    const placement = cluster.place(ONE_CPU);
    for (const other of [{ ...placement }, undefined, clusterOf(["cpus:4"]).place(ONE_CPU)])
      refuses(() => cluster.release(other), "NOT_HELD");
    placement.resources.add("cpus:2");
    placement.agentId = "elsewhere";
    cluster.release(placement);
    refuses(() => cluster.release(placement), "NOT_HELD", /already released/);
    same(cluster.available("a0"), "cpus:4");
  });

  test("a held placement is never overwritten, and a released one is reused", () => {
    const cluster = clusterOf(["cpus:1", "cpus:1"]);
    const held = cluster.place(ONE_CPU);
    const second = cluster.place(ONE_CPU, held);
    assert.deepEqual([held.agentId, second.agentId], ["a0", "a1"]);
    cluster.release(second);
    const { resources } = second;
    assert.equal(cluster.place(ONE_CPU, second), second);
    assert.equal(second.resources, resources);
  });

  test("free is never negative, and a port in use stays in use", () => {
    const cluster = clusterOf(["cpus:4;ports:[1-2]"]);
    const placement = cluster.place(new Demand("cpus:3;ports:1"));
    cluster.updateAgent("a0", "cpus:2;ports(eng):[1-2]");
    same(cluster.available("a0"), "ports(eng):[2]");
    cluster.release(placement);
    same(cluster.available("a0"), "cpus:2;ports(eng):[1-2]");
  });

  test("restore takes a task's own allocated resources, but not a port that is held", () => {
    const cluster = clusterOf(["cpus:4;ports:[1-2]"]);
    const task = { agentId: "a0", resources: Resources.parse("cpus:1;ports:[1]").allocate("eng").toJSON() };
    const placement = cluster.restore(task);
    refuses(() => cluster.restore(task), "ALREADY_HELD");
    refuses(() => cluster.restore({ ...task, agentId: "x" }), "UNKNOWN_ID");
    refuses(() => cluster.addAgent("a0", "cpus:1"), "DUPLICATE_ID");
    same(cluster.available("a0"), "cpus:3;ports:[2]");
    cluster.release(placement);
    same(cluster.available("a0"), cluster.total("a0"));
  });
});
