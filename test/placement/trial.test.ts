import assert from "node:assert/strict";
import { Cluster, Demand } from "../../src/index.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const ONE_CPU = new Demand("cpus:1");

function clusterOf(...ids) {
  const cluster = new Cluster();
  for (const id of ids) cluster.addAgent(id, "cpus:4");
  return cluster;
}

describe("trial and setActive", (test) => {
  test("what a trial released is held again in its place, and what it made is released", () => {
    const cluster = clusterOf("a", "b");
    const held = cluster.placeAll([ONE_CPU, ONE_CPU, ONE_CPU]);
    const made = cluster.trial(() => {
      cluster.release(held[1]);
      return cluster.place(new Demand("cpus:3"), held[1]);
    });
    assert.notEqual(made, held[1]);
    cluster.placements("a").forEach((placement, i) => assert.equal(placement, held[i]));
    assert.equal(held[1].agentId, "a");
    refuses(() => cluster.release(made), "NOT_HELD");
    cluster.release(held[1]);
    assert.equal(cluster.place(ONE_CPU, held[1]), held[1]);
  });

  test("agents keep their order although the index starts over in the trial", () => {
    const ids = Array.from({ length: 200 }, (_, i) => `a${i}`);
    const cluster = clusterOf(...ids);
    cluster.trial(() => {
      for (const id of ids.slice(0, 190)) cluster.removeAgent(id);
      for (let i = 0; i < 300; i++) cluster.addAgent(i === 0 ? "a0" : `b${i}`, "cpus:1");
      assert.equal(cluster.place(ONE_CPU).agentId, "a190");
    });
    assert.deepEqual(cluster.agents(), ids);
    assert.deepEqual([cluster.howMany(ONE_CPU), cluster.place(ONE_CPU).agentId], [800, "a0"]);
    refuses(() => cluster.total("b1"), "UNKNOWN_ID");
  });

  test("a trial that has removed most agents does not index the rest anew for each search", () => {
    const cluster = clusterOf(...Array.from({ length: 100 }, (_, i) => `a${i}`));
    const { roster } = cluster.placer.index;
    cluster.trial(() => [
      cluster
        .agents()
        .slice(1)
        .map((id) => cluster.removeAgent(id)),
      cluster.place(ONE_CPU),
    ]);
    assert.ok(cluster.placer.index.roster === roster);
  });

  test("nothing is kept for undoing a batch that has been placed", () => {
    const cluster = clusterOf("a");
    cluster.placeAll([ONE_CPU, ONE_CPU]);
    assert.equal(cluster.placer.log.steps.length, 0);
  });

  test("work that would go on after the undoing is refused", () => {
    const cluster = clusterOf("a");
    let hasRun = false;
    refuses(() => cluster.trial(async () => (hasRun = true)), "INVALID_ARGUMENT", /promise/);
    refuses(() => cluster.trial(() => Promise.resolve(cluster.place(ONE_CPU))), "INVALID_ARGUMENT", /promise/);
    refuses(() => cluster.trial(), "INVALID_ARGUMENT", /function/);
    assert.equal(hasRun, false);
    same(cluster.available("a"), "cpus:4");
  });

  test("an inactive agent keeps what runs there, and takes nothing new", () => {
    const cluster = clusterOf("a", "b");
    const placement = cluster.place(ONE_CPU);
    cluster.setActive("a", false);
    assert.deepEqual([cluster.placements("a"), cluster.place(ONE_CPU).agentId], [[placement], "b"]);
    assert.deepEqual(cluster.explain(ONE_CPU), new Map([["inactive", 1]]));
    cluster.setActive("a", true);
    assert.equal(cluster.place(ONE_CPU).agentId, "a");
    refuses(() => cluster.setActive("a", "false"), "INVALID_ARGUMENT");
    refuses(() => cluster.setActive("x", true), "UNKNOWN_ID");
  });
});
