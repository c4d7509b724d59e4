import assert from "node:assert/strict";
import { Demand, FairScheduler } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { forSeeds } from "../support/random.js";
import { addApps, setUp, winners } from "../support/scheduling.js";
import { describe } from "../support/suite.js";

describe("FairScheduler", (test) => {
  test("the DRF paper's example gives 3 and 2 tasks", () => {
    const scheduler = setUp("cpus:9;mem:18432", { A: ["q", "cpus:1;mem:4096"], B: ["q", "cpus:3;mem:1024"] });
    assert.equal([...winners(scheduler)].sort().join(""), "AAABB");
  });

  test("a name with a cluster total of zero is left out of shares", () => {
    const scheduler = setUp("cpus:4;gpus:0", { A: ["a", "cpus:1"], B: ["b", "cpus:1"] });
    scheduler.restore({ appId: "A", agentId: "agent", resources: "gpus:2" });
    assert.equal(winners(scheduler), "ABAB");
  });

  test("the order is total and transitive: it does not depend on the order in which queues came", () => {
    forSeeds(60, (random) => {
      const queues = [..."abcdefgh"].map((name) => ({
        name,
        settings: { weight: random.pick([1, 2]), min: random.pick(["", "cpus:2", "mem:3", "gpus:1"]) },
        amounts: `cpus:${1 + random.below(2)};mem:${random.below(3)}`,
      }));
      const policy = random.pick(["drf", "fair"]);
      const [first, second] = [queues, random.shuffled(queues)].map((list) => {
        const settings = Object.fromEntries(list.map(({ name, settings }) => [name, settings]));
        return winners(
          setUp("cpus:40;mem:40", Object.fromEntries(list.map(({ name, amounts }) => [name, [name, amounts]])), {
            policy,
            queues: settings,
          }),
        );
      });
      assert.ok(first.length >= 20);
      assert.equal(first, second);
    });
  });

  test("a max is never passed, at any depth", () => {
    const queues = { a: { max: "cpus:5" }, "a/b/c": { max: "cpus:2;gpus:0" } };
    const scheduler = setUp(
      "cpus:100;gpus:4",
      { A: ["a/b/c/d", "cpus:1"], B: ["a/e", "cpus:2"], G: ["a/b/c/d", "gpus:1"] },
      { queues },
    );
    assert.equal(winners(scheduler), "ABA");
    assert.deepEqual(scheduler.usage("a").toJSON(), { cpus: 4 });
  });

  test("a queue that is past its max gets nothing more", () => {
    const scheduler = setUp("cpus:4;mem:4", { A: ["a", "mem:1"] }, { queues: { a: { max: "cpus:1" } } });
    const container = scheduler.restore({ appId: "A", agentId: "agent", resources: "cpus:2" });
    assert.equal(winners(scheduler), "");
    scheduler.release(container);
    assert.equal(winners(scheduler), "AAAA");
  });

  test("fifo as the default orders the apps of leaves", () => {
    assert.equal(
      winners(setUp("cpus:4", { A: ["p", "cpus:1"], B: ["p", "cpus:1"], C: ["q", "cpus:1"] }, { policy: "fifo" })),
      "ACAC",
    );
  });

  test("a request is cancelled by an equal demand, and no further than zero", () => {
    const scheduler = setUp("cpus:4", { A: ["q", "cpus:1"] });
    scheduler.request("A", new Demand({ cpus: 1 }), 1 - 1e9);
    scheduler.request("A", new Demand("cpus:2"), -1);
    assert.equal(scheduler.metrics().pending, 1);
    scheduler.request("A", new Demand("cpus:1"), -5);
    assert.equal(winners(scheduler), "");
  });

  test("what the very demand lacks of a cancellation comes from equal ones", () => {
    const scheduler = setUp("cpus:4", { A: ["q", "cpus:1", 5] });
    const demand = new Demand("cpus:1");
    scheduler.request("A", demand);
    scheduler.request("A", demand, -3);
    assert.equal(scheduler.metrics().pending, 3);
  });

  test("the very demand is cancelled before an equal one that is newer", () => {
    const scheduler = setUp("cpus:4", { A: ["q"] });
    const demands = [new Demand("cpus:1"), new Demand("cpus:1")];
    for (const demand of demands) scheduler.request("A", demand);
    scheduler.request("A", demands[0], -1);
    assert.deepEqual(
      scheduler.heartbeat("agent").map(({ demand }) => demands.indexOf(demand)),
      [1],
    );
  });

  test("maxPerValue with no group counts each app's own containers, restored ones too", () => {
    const constraints = [{ attribute: "hostname", maxPerValue: 1 }];
    const demand = new Demand("cpus:1", { constraints });
    const scheduler = setUp("cpus:8", { A: ["q", demand], B: ["q", demand], C: ["q", demand] });
    const restored = scheduler.restore({ appId: "C", agentId: "agent", resources: "cpus:1", demand });
    assert.equal(winners(scheduler), "AB");
    assert.ok(scheduler.containers("agent").every((container) => container.demand === demand));
    scheduler.request("A", new Demand("cpus:2", { constraints }));
    scheduler.request("B", new Demand("cpus:1", { constraints }));
    scheduler.release(restored);
    assert.equal(winners(scheduler), "CA");
    const shared = new Demand("cpus:1", { constraints, group: "g" });
    assert.equal(winners(setUp("cpus:8", { A: ["q", shared], B: ["q", shared] })), "A");
  });

  test("a demand that no agent is ever too full for cannot be asked for without end", () => {
    const scheduler = setUp("cpus:1", { A: ["q"] });
    const empty = new Demand("cpus:0");
    refuses(() => scheduler.request("A", empty, 1e9), "LIMIT_EXCEEDED", /no amounts/);
    scheduler.request("A", empty, 2);
    refuses(() => scheduler.request("A", empty, 99_999), "LIMIT_EXCEEDED");
    scheduler.request("A", new Demand("", { constraints: [{ attribute: "hostname", maxPerValue: 1 }] }), 1e9);
    assert.equal(winners(scheduler), "AAA");
  });

  test("explain gives Cluster's reasons, max and reserved, for the oldest request", () => {
    const scheduler = setUp("cpus:4;gpus:1", { Idle: ["q"] }, { queues: { capped: { max: "cpus:1" } } });
    scheduler.addAgent("off", "cpus:2", { active: false, attributes: { os: "bsd" } });
    scheduler.restore({ appId: "Idle", agentId: "agent", resources: "gpus:1" });
    const bsd = new Demand("cpus:1", { constraints: [{ attribute: "os", in: ["bsd"] }] });
    addApps(scheduler, { Gpu: ["gpu", "cpus:3;gpus:1"] });
    scheduler.heartbeat("agent");
    addApps(scheduler, { Typo: ["q", "cpu:1"], Bsd: ["q", bsd], Capped: ["capped", "cpus:2"], Fits: ["q", "cpus:1"] });
    scheduler.request("Typo", new Demand("cpus:1"));
    const reasons = ["Idle", "Typo", "Bsd", "Gpu", "Capped", "Fits"].map((id) => [...scheduler.explain(id)].join(" "));
    assert.deepEqual(reasons, [
      "",
      "cpu,2 inactive,1",
      "inactive,1 os,1",
      "cpus,1 gpus,2 inactive,1",
      "inactive,1 max,2 reserved,1",
      "inactive,1",
    ]);
  });

  for (const attribute of ["hostname", "slot"]) {
    test(`a request that names its ${attribute} is judged on that agent alone, and keeps its turn`, () => {
      let calls = 0;
      const where = () => ++calls > 0;
      const on = (...values) => new Demand("cpus:1", { constraints: [{ where }, { attribute, in: values }] });
      const scheduler = new FairScheduler({ reservation: false });
      const ids = Array.from({ length: 100 }, (_, i) => String(i));
      const add = (id) => scheduler.addAgent(id, "cpus:3", { attributes: { slot: Number(id) } });
      ids.slice(1).forEach(add);
      addApps(scheduler, { P: ["p"], Q: ["q/r"] });
      for (const id of ids) for (const app of "QPP") scheduler.request(app, on(id, "elsewhere"));
      scheduler.removeAgent("1");
      ["0", "1"].forEach(add);
      assert.equal(winners(scheduler, "99"), "PQP");
      assert.ok(ids.slice(0, 99).every((id) => winners(scheduler, id).length === 3));
      assert.ok(calls < 1500, `${calls} calls`);
    });
  }

  test("an app's requests are served oldest first, whether or not they name a host", () => {
    const here = new Demand("cpus:1", { constraints: [{ attribute: "hostname", in: ["here"] }] });
    const anywhere = new Demand("cpus:1");
    const scheduler = setUp("", { A: ["q"] });
    const demands = [anywhere, here, anywhere, here];
    for (const demand of demands) scheduler.request("A", demand);
    scheduler.addAgent("here", "cpus:4");
    assert.deepEqual(
      scheduler.heartbeat("here").map(({ demand }) => demand),
      demands,
    );
  });

  test("reuse overwrites only released containers", () => {
    const scheduler = setUp("cpus:2", { A: ["q", "cpus:1"] });
    const containers = scheduler.heartbeat("agent");
    const [held, released] = containers;
    scheduler.release(released);
    assert.equal(scheduler.heartbeat("agent", containers), containers);
    assert.equal(containers.length, 1);
    assert.notEqual(containers[0], held);
    assert.deepEqual(new Set(scheduler.removeApp("A")), new Set([held, containers[0]]));
  });

  test("bad calls throw and change nothing", () => {
    const scheduler = setUp("cpus:1", { A: ["a/b", "cpus:1"] }, { queues: { f: { policy: "fifo" } } });
    const [container] = scheduler.heartbeat("agent");
    scheduler.release(container);
    const before = scheduler.metrics();
    refuses(() => scheduler.release(container), "NOT_HELD");
    refuses(() => scheduler.heartbeat("x"), "UNKNOWN_ID");
    refuses(() => scheduler.request("x", container.demand), "UNKNOWN_ID");
    refuses(() => scheduler.request("A", container.demand, 1.5), "INVALID_ARGUMENT");
    refuses(() => scheduler.addApp("A", "new"), "DUPLICATE_ID");
    refuses(() => scheduler.addApp("B", "a"), "INVALID_ARGUMENT", /leaves/);
    refuses(() => scheduler.addApp("B", "a/b/c/d"), "INVALID_ARGUMENT", /has apps/);
    refuses(() => scheduler.addApp("B", "f/g"), "INVALID_ARGUMENT", /fifo/);
    refuses(() => scheduler.addApp("B", "new//x"), "INVALID_ROLE");
    refuses(() => scheduler.setQueue("a", { policy: "fifo" }), "INVALID_ARGUMENT");
    refuses(() => scheduler.setQueue("new", { weight: -1 }), "INVALID_ARGUMENT");
    refuses(() => scheduler.setActive("agent", "no"), "INVALID_ARGUMENT");
    for (const call of ["setActive", "containers", "explain"]) refuses(() => scheduler[call]("x", true), "UNKNOWN_ID");
    refuses(() => scheduler.removeQueue("a/b"), "INVALID_ARGUMENT");
    assert.deepEqual(scheduler.metrics(), before);
  });

  test("a queue whose last subqueue is removed is a leaf again", () => {
    const scheduler = setUp("cpus:1", {}, { queues: { "a/b": {} } });
    scheduler.removeQueue("a/b");
    scheduler.addApp("A", "a");
    scheduler.request("A", new Demand("cpus:1"));
    assert.equal(winners(scheduler), "A");
    refuses(() => scheduler.usage("a/b"), "UNKNOWN_ID");
  });
});
