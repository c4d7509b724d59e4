import assert from "node:assert/strict";
import { Demand, FairScheduler, readAgents } from "../../src/index.js";
import { mountDisk, reservedFor, volume } from "../support/builders.js";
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

  test("agents that are reserved for a gpu assign the cpus that it does not need", () => {
    const scheduler = new FairScheduler();
    const ids = Array.from({ length: 20 }, (_, i) => `agent${i}`);
    for (const id of ids) scheduler.addAgent(id, "cpus:64;gpus:1");
    for (let i = 0; i < 40; i++) addApps(scheduler, { [i]: ["gpu", "cpus:1;gpus:1", 1] });
    for (const id of [...ids, ...ids]) scheduler.heartbeat(id);
    addApps(scheduler, { C: ["cpu", "cpus:1"] });
    for (const id of ids) assert.deepEqual([winners(scheduler, id).length, !!scheduler.reservedFor(id)], [62, true]);
    const { appId } = scheduler.reservedFor("agent0");
    scheduler.release(scheduler.containers("agent0")[0]);
    assert.equal(winners(scheduler, "agent0"), appId);
  });

  test("a volume does not make a disk that is too small worth holding back", () => {
    const scheduler = new FairScheduler();
    const large = mountDisk("/large", 6);
    scheduler.addAgent("agent", [mountDisk("/small", 3), large, volume("v", 1, reservedFor("db"))]);
    const options = { role: "db", disk: { type: "MOUNT" } };
    scheduler.addApp("Old", "old");
    scheduler.restore({ appId: "Old", agentId: "agent", resources: [large] });
    addApps(scheduler, { L: ["l", new Demand("disk:4", { ...options, volumes: ["v"] }), 1] });
    assert.deepEqual([winners(scheduler), scheduler.reservedFor("agent").appId], ["", "L"]);
    addApps(scheduler, { S: ["s", new Demand("disk:3", options), 1] });
    assert.equal(winners(scheduler), "S");
  });

  const disk = (size) => new Demand({ disk: size }, { disk: { type: "MOUNT" } });
  /** A total, what runs, the demand that reserves, a smaller one, and how many of those start meanwhile. */
  const HELD = {
    "a fixed port": ["ports:[1-4]", "ports:[1]", new Demand("", { fixed: "ports:[1-2]" }), "ports:1", 2],
    "any ports": ["cpus:1;ports:[1-4]", "cpus:1;ports:[1]", "cpus:1;ports:2", "ports:1", 1],
    "a run of ports": [
      "ports:[1-3,5-5,7-7]",
      "ports:[2]",
      new Demand("ports:3", { pick: { ports: { contiguous: true } } }),
      "ports:1",
      2,
    ],
    "a large disk": [[mountDisk("/a", 20), mountDisk("/b", 50)], [mountDisk("/b", 50)], disk(30), disk(5), 1],
    "a role's cpus": [
      "cpus(a):2;cpus:2",
      "cpus(a):1",
      new Demand("cpus:2", { role: "a", reserved: "only" }),
      "cpus:1",
      2,
    ],
  };
  for (const [what, [total, resources, large, small, count]] of Object.entries(HELD)) {
    test(`a reservation for ${what} holds back just what it will use`, () => {
      const scheduler = setUp(total, { L: ["l", large, 1], S: ["s", small] });
      const running = scheduler.restore({ appId: "S", agentId: "agent", resources });
      assert.equal(winners(scheduler) + winners(scheduler), "S".repeat(count));
      scheduler.release(running);
      assert.equal(winners(scheduler), "L");
    });
  }

  test("a request that is made again does not inherit the reservation of one that was cancelled", () => {
    const demand = new Demand("cpus:2");
    const scheduler = setUp("cpus:2", { L: ["l", demand, 1], S: ["s"] });
    scheduler.restore({ appId: "S", agentId: "agent", resources: "cpus:1" });
    scheduler.heartbeat("agent");
    scheduler.request("L", demand, -1);
    scheduler.request("L", demand, 1);
    assert.equal(scheduler.reservedFor("agent"), undefined);
  });

  test("an inactive agent keeps its containers, loses its reservation and is given nothing", () => {
    const scheduler = setUp("cpus:4", { A: ["a", "cpus:1", 3], L: ["l"] });
    const running = scheduler.heartbeat("agent");
    scheduler.request("L", new Demand("cpus:2"));
    scheduler.heartbeat("agent");
    scheduler.setActive("agent", false);
    assert.equal(scheduler.reservedFor("agent"), undefined);
    assert.ok(scheduler.containers("agent").every((container, i) => container === running[i]));
    scheduler.release(running[0]);
    assert.deepEqual([winners(scheduler), String(scheduler.usage("a"))], ["", "cpus:2"]);
    scheduler.setActive("agent", true);
    assert.equal(winners(scheduler), "L");
  });

  test("an app reserves 7 of 100 agents, though 0.07 × 100 is above 7 in doubles", () => {
    const scheduler = new FairScheduler({ reservation: { agents: 0.07 } });
    const ids = Array.from({ length: 100 }, (_, i) => `agent${i}`);
    addApps(scheduler, { S: ["s"], L: ["l", "cpus:2"] });
    for (const agentId of ids) {
      scheduler.addAgent(agentId, "cpus:2");
      scheduler.restore({ appId: "S", agentId, resources: "cpus:1" });
    }
    for (const id of ids) scheduler.heartbeat(id);
    assert.equal(ids.filter((id) => scheduler.reservedFor(id)?.appId === "L").length, 7);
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
    scheduler.updateAgent("on", "cpus:4");
    scheduler.heartbeat("on");
    assert.equal(scheduler.reservedFor("on"), undefined);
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
    assert.deepEqual([...scheduler.explain("A")], [["max", 1]]);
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
