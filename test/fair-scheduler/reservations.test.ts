import assert from "node:assert/strict";
import { Demand, FairScheduler, readAgents } from "../../src/index.js";
import { mountDisk } from "../support/builders.js";
import { addApps, setUp, winners } from "../support/scheduling.js";
import { describe } from "../support/suite.js";

describe("FairScheduler: agents and reservations", (test) => {
  test("a large request is served as small containers finish, unless reservations are off", () => {
    const served = [undefined, false].map((reservation) => {
      const scheduler = setUp("cpus:4", { S: ["s", "cpus:1"] }, { reservation });
      const running = scheduler.heartbeat("agent");
      addApps(scheduler, { L: ["l", "cpus:2", 1] });
      return running.map((container) => (scheduler.release(container), winners(scheduler)));
    });
    assert.deepEqual(served, [
      ["", "L", "S", "S"],
      ["S", "S", "S", "S"],
    ]);
  });

  test("an app reserves 3 of 60 agents, though 0.05 × 60 is above 3 in doubles", () => {
    const scheduler = new FairScheduler();
    const ids = Array.from({ length: 60 }, (_, i) => `agent${i}`);
    addApps(scheduler, { S: ["s"], L: ["l", "cpus:2"] });
    for (const agentId of ids) {
      scheduler.addAgent(agentId, "cpus:2");
      scheduler.restore({ appId: "S", agentId, resources: "cpus:1" });
    }
    for (const id of ids) scheduler.heartbeat(id);
    assert.equal(ids.filter((id) => scheduler.reservedFor(id)?.appId === "L").length, 3);
  });

  test("an app exactly at a share that is not whole thousandths is not short", () => {
    const scheduler = setUp("cpus:12;mem:8192", { A: ["a", "cpus:4"], B: ["b", "cpus:4"], C: ["c", "cpus:4"] });
    assert.equal(winners(scheduler), "ABC");
    assert.equal(scheduler.reservedFor("agent"), undefined);
  });

  test("an app that may not reserve goes on to its next request", () => {
    const scheduler = setUp("cpus:4", { A: ["a", "cpus:3"], B: ["b"] });
    scheduler.request("A", new Demand("cpus:1"));
    assert.equal(winners(scheduler), "AA");
  });

  test("an agent from readAgents keeps its hostname and usage, and is not reserved for what can never be free", () => {
    const state = { hostname: "node-1", resources: { cpus: 4 }, used_resources: { cpus: 2 } };
    const agents = readAgents({
      slaves: [
        { id: "on", ...state },
        { id: "off", ...state, active: false },
      ],
    });
    const scheduler = new FairScheduler();
    for (const agent of agents) scheduler.addAgent(agent.id, agent.total, agent);
    const pinned = new Demand("cpus:1", { constraints: [{ attribute: "hostname", in: ["node-1"] }] });
    addApps(scheduler, { L: ["a", "cpus:3"], P: ["b", pinned, 2] });
    assert.deepEqual([winners(scheduler, "off"), winners(scheduler, "on")], ["", "PP"]);
    assert.deepEqual([scheduler.reservedFor("off"), scheduler.reservedFor("on")], [undefined, undefined]);
    scheduler.updateAgent("on", "cpus:5");
    assert.equal(winners(scheduler, "on"), "");
    assert.equal(scheduler.reservedFor("on").appId, "L");
  });

  test("restore matches by name", () => {
    const scheduler = setUp("cpus:4", { A: ["a", "cpus:1"] });
    const container = scheduler.restore({ appId: "A", agentId: "agent", resources: "cpus(db):3" });
    assert.equal(winners(scheduler), "A");
    scheduler.release(container);
    assert.equal(winners(scheduler), "AAA");
  });

  test("a whole disk is charged in full, and never takes a queue past its max", () => {
    const demand = new Demand("disk:10", { disk: { type: "MOUNT" } });
    const scheduler = setUp(
      [mountDisk("/20", 20), mountDisk("/50", 50)],
      { A: ["a", demand] },
      { queues: { a: { max: "disk:60" } } },
    );
    assert.equal(winners(scheduler), "A");
    assert.equal(String(scheduler.usage("a")), "disk:20");
  });

  const once = new Demand("cpus:1", { constraints: [{ attribute: "rack", maxPerValue: 1 }], group: "g" });
  const RELEASES = {
    "on it": ["y", "cpus:4", {}],
    "in a group": ["x", once, {}],
    "under a max": ["x", "cpus:1", { a: { max: "cpus:1" } }],
  };
  for (const [where, [agentId, wish, queues]] of Object.entries(RELEASES)) {
    test(`an agent that found nothing looks at every request again after a release ${where}`, () => {
      const scheduler = new FairScheduler({ queues, reservation: false });
      for (const id of ["x", "y"]) scheduler.addAgent(id, "cpus:4", { attributes: { rack: "r" } });
      addApps(scheduler, { TooLarge: ["a/0", "cpus:9"], A: ["a/1", wish, 1], B: ["a/2", wish, 1] });
      const [container] = scheduler.heartbeat(agentId);
      assert.equal(winners(scheduler, "y") + winners(scheduler, "y"), "");
      scheduler.release(container);
      assert.equal(winners(scheduler, "y"), "B");
    });
  }

  test("an agent that found nothing is reserved once an app's share grows", () => {
    const scheduler = setUp("cpus:4", { A: ["a", "cpus:3"], B: ["a"] });
    assert.equal(winners(scheduler) + winners(scheduler), "A");
    assert.equal(scheduler.reservedFor("agent"), undefined);
    scheduler.removeApp("B");
    scheduler.heartbeat("agent");
    assert.equal(scheduler.reservedFor("agent").appId, "A");
  });

  test("a constraint that blocks many apps is judged a few times a heartbeat", () => {
    let calls = 0;
    const where = () => (calls++, false);
    const demandOf = (i) => new Demand({ cpus: 1 + (i % 40), mem: 40 - (i % 40) }, { constraints: [{ where }] });
    const apps = Array.from({ length: 400 }, (_, i) => [i, [`p${i % 2}/q${i % 20}`, demandOf(i)]]);
    assert.equal(winners(setUp("cpus:64;mem:64", Object.fromEntries(apps))), "");
    assert.ok(calls < 20, `${calls} calls`);
  });
});
