import assert from "node:assert/strict";
import { Cluster, Demand, OfferPool } from "../../src/index.js";
import { scalar, volume } from "../support/builders.js";
import { refuses } from "../support/checks.js";
import { describe } from "../support/suite.js";

const TOGETHER = { together: true };

function clusterOf(totals, strategy = "first", attributesOf = () => ({})) {
  const cluster = new Cluster({ strategy });
  totals.forEach((total, i) => cluster.addAgent(`a${i}`, total, { attributes: attributesOf(i) }));
  return cluster;
}

function poolOf(totals) {
  const pool = new OfferPool();
  pool.add(totals.map((resources, i) => ({ id: `o${i}`, agent_id: `a${i}`, resources })));
  return pool;
}

const agentsOf = (placements) => placements?.map(({ agentId }) => agentId).join();

describe("several placements at once", (test) => {
  test("when the order given fails the hardest go first, and the results keep the order given", () => {
    for (const make of [clusterOf, poolOf]) {
      const demands = [new Demand("cpus:3"), new Demand("cpus:3;gpus:1")];
      const placements = make(["cpus:4;gpus:1", "cpus:4"]).placeAll(demands);
      assert.equal(agentsOf(placements), "a1,a0");
      placements.forEach(({ demand }, i) => assert.equal(demand, demands[i]));
    }
  });

  test("an agent lists them in the order given too", () => {
    const cluster = clusterOf(["cpus:4", "cpus:4"], "spread");
    const placements = cluster.placeAll([1, 2, 3.5].map((cpus) => new Demand({ cpus })));
    assert.deepEqual(cluster.placements("a1"), placements.slice(0, 2));
  });

  test("few agents make a demand harder than its size does, and size settles a tie", () => {
    const pinned = new Demand("cpus:2", { constraints: [{ attribute: "hostname", in: ["a0"] }] });
    assert.equal(agentsOf(clusterOf(["cpus:8", "cpus:8"]).placeAll([new Demand("cpus:7"), pinned])), "a1,a0");
    const demands = [1, 1, 3.5].map((cpus) => new Demand({ cpus }));
    assert.equal(agentsOf(clusterOf(["cpus:4", "cpus:4"], "spread").placeAll(demands)), "a1,a1,a0");
  });

  test("together, each name is wholly revocable or wholly not", () => {
    const revocable = new Demand("cpus:1;mem:1", { revocable: true });
    const taken = (total, demands) =>
      clusterOf([total])
        .placeAll(demands, TOGETHER)
        ?.map(({ resources }) => `${resources}`);
    assert.deepEqual(
      taken("cpus:4;cpus{REV}:1;mem:4;mem{REV}:2", [revocable, revocable]),
      Array(2).fill("cpus:1; mem{REV}:1"),
    );
    assert.deepEqual(taken("cpus:4;cpus{REV}:4;mem{REV}:1", [revocable, new Demand("cpus:1")]), [
      "cpus:1; mem{REV}:1",
      "cpus:1",
    ]);
    assert.equal(taken("cpus:1;cpus{REV}:1;mem:4", [revocable, revocable]), undefined);
  });

  test("together, tasks get no more copies of a shared volume than there are", () => {
    const shared = volume("v", 10, { shared: {}, reservations: [{ type: "DYNAMIC", role: "db" }] });
    const demand = new Demand("cpus:1", { role: "db", volumes: ["v"] });
    for (const make of [clusterOf, poolOf]) {
      const placer = make([
        [scalar("cpus", 4), shared],
        [scalar("cpus", 2), shared, shared],
      ]);
      assert.deepEqual(
        [1, 2].map(() => agentsOf(placer.placeAll([demand, demand], TOGETHER))),
        ["a1,a1", undefined],
      );
    }
  });

  test("together, each member counts toward the cap of those after it", () => {
    const cluster = clusterOf(Array(50).fill("cpus:8"));
    const demand = new Demand("cpus:1", { constraints: [{ attribute: "hostname", maxPerValue: 3 }] });
    for (let i = 0; i < 50; i++) assert.equal(agentsOf(cluster.placeAll([demand, demand], TOGETHER)), `a${i},a${i}`);
    assert.deepEqual([cluster.placeAll([demand, demand], TOGETHER), cluster.howMany(demand)], [undefined, 50]);
  });

  test("under two caps that cross, howMany follows the strategy", () => {
    const constraints = ["row", "column"].map((attribute) => ({ attribute, maxPerValue: 3 }));
    const places = [
      { row: 0, column: 0 },
      { row: 0, column: 1 },
      { row: 1, column: 0 },
    ];
    const demand = new Demand("cpus:1", { constraints });
    const counts = ["first", "pack"].map((strategy) => {
      const cluster = clusterOf(["cpus:9", "cpus:3", "cpus:3"], strategy, (i) => places[i]);
      for (const agentId of ["a1", "a2"]) cluster.restore({ agentId, resources: "cpus:0.5" });
      const count = cluster.howMany(demand);
      assert.deepEqual(
        cluster.agents().map((id) => cluster.available(id).cpus()),
        [9, 2.5, 2.5],
      );
      return count;
    });
    assert.deepEqual(counts, [3, 5]);
  });

  test("a cap for each host needs no placing, however large the count", () => {
    const constraints = [
      { attribute: "hostname", maxPerValue: 4e6 },
      { attribute: "zone", maxPerValue: 7e6 },
    ];
    const cluster = clusterOf(Array(3).fill("cpus:9000"), "pack", (i) => ({ zone: i >> 1 }));
    assert.equal(cluster.howMany(new Demand("cpus:0.001", { constraints })), 11e6);
  });

  test.if(!CHECKED, "counting by placing stops at its limit, and changes nothing", () => {
    const constraints = ["row", "column"].map((attribute) => ({ attribute, maxPerValue: 1e9 }));
    const cluster = clusterOf(["cpus:9000", "cpus:9000"], "pack", () => ({ row: 0, column: 0 }));
    refuses(() => cluster.howMany(new Demand("cpus:0.001", { constraints })), "LIMIT_EXCEEDED", /2000000/);
    assert.equal(cluster.howMany(new Demand("cpus:1")), 18000);
  });
});
