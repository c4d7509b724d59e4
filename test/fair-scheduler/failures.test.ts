// A call that fails midway changes nothing.
import assert from "node:assert/strict";
import { Demand } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { addApps, setUp, winners } from "../support/scheduling.js";
import { describe } from "../support/suite.js";

const stateOf = (scheduler) => [
  scheduler.metrics(),
  String(scheduler.available("agent")),
  scheduler.reservedFor("agent"),
];

function changesNothing(scheduler, action) {
  const before = stateOf(scheduler);
  action();
  assert.deepEqual(stateOf(scheduler), before);
}

describe("FairScheduler: calls that fail", (test) => {
  test("an overflow in a heartbeat's third container undoes the first two", () => {
    const scheduler = setUp("b:4e15", { A: ["a", "b:1e15", 1], B: ["b", "b:1e15", 3] });
    scheduler.addAgent("small", "b:1");
    const huge = scheduler.restore({ appId: "B", agentId: "small", resources: "b:7e15" });
    changesNothing(scheduler, () => refuses(() => scheduler.heartbeat("agent"), "OVERFLOW"));
    scheduler.release(huge);
    assert.equal(winners(scheduler), "ABBB");
  });

  test("an overflow in addAgent, updateAgent or restore", () => {
    const scheduler = setUp("b:1", { A: ["a"] });
    scheduler.addAgent("large", "b:9e15", { used: "b:9e15" });
    changesNothing(scheduler, () => {
      refuses(() => scheduler.addAgent("more", "b:1e15"), "OVERFLOW");
      refuses(() => scheduler.updateAgent("agent", "b:1e15"), "OVERFLOW");
      refuses(() => scheduler.restore({ appId: "A", agentId: "large", resources: "b:1e15" }), "OVERFLOW");
    });
  });

  test("an agent near the limit can be updated", () => {
    const scheduler = setUp("b:9e15", {});
    scheduler.updateAgent("agent", "b:8e15");
    assert.deepEqual(scheduler.metrics().total, { b: 8e15 });
  });

  for (const call of ["heartbeat", "preempt"]) {
    test(`a where constraint that throws, or calls back in, during ${call}`, () => {
      const queues = { a: { min: "cpus:4", minSeconds: 0 } };
      const scheduler = setUp("cpus:8", { H: ["hog", "cpus:1", call === "preempt" ? 8 : 4] }, { queues });
      scheduler.heartbeat("agent");
      let judge = () => assert.fail("mine");
      const judged = new Demand("cpus:1", { constraints: [{ where: () => judge() }] });
      addApps(scheduler, { A: ["a", "cpus:1", 1], B: ["a", judged, 1] });
      changesNothing(scheduler, () => assert.throws(() => scheduler[call]("agent"), /mine/));
      judge = () => scheduler.removeApp("A");
      changesNothing(scheduler, () => refuses(() => scheduler[call]("agent"), "INVALID_OPERATION"));
      judge = () => true;
      assert.equal(scheduler[call]("agent").length, 2);
    });
  }

  test("a heartbeat or preempt that fails keeps the promises made earlier", () => {
    const scheduler = setUp("cpus:8", { H: ["hog", "cpus:4", 2] }, { queues: { a: { min: "cpus:3", minSeconds: 0 } } });
    scheduler.heartbeat("agent");
    addApps(scheduler, { A: ["a", "cpus:1", 1], B: ["a", "cpus:1", 1] });
    scheduler.release(scheduler.preempt()[0]);
    addApps(scheduler, { C: ["a", new Demand("cpus:1", { constraints: [{ where: () => assert.fail("mine") }] })] });
    for (const call of ["heartbeat", "preempt"]) {
      changesNothing(scheduler, () => assert.throws(() => scheduler[call]("agent"), /mine/));
    }
  });

  test("a heartbeat that fails keeps the reservation", () => {
    const scheduler = setUp("cpus:2;mem:1", { A: ["a", "cpus:2", 1], B: ["b"] });
    scheduler.restore({ appId: "B", agentId: "agent", resources: "cpus:1" });
    scheduler.heartbeat("agent");
    scheduler.request("B", new Demand("mem:1", { constraints: [{ where: () => assert.fail("mine") }] }));
    changesNothing(scheduler, () => assert.throws(() => scheduler.heartbeat("agent"), /mine/));
    assert.equal(scheduler.reservedFor("agent").appId, "A");
  });

  test("a clock that throws, gives no number or calls back in", () => {
    let now = () => 0;
    const scheduler = setUp(
      "cpus:2",
      { A: ["a", "cpus:1", 1] },
      { queues: { a: { minSeconds: 1 } }, now: () => now() },
    );
    const [container] = scheduler.heartbeat("agent");
    now = () => assert.fail("mine");
    changesNothing(scheduler, () => assert.throws(() => scheduler.release(container), /mine/));
    now = () => NaN;
    changesNothing(scheduler, () => refuses(() => scheduler.setQueue("b", {}), "INVALID_ARGUMENT"));
    now = () => ((now = () => 0), scheduler.removeApp("A").length);
    refuses(() => scheduler.release(container), "NOT_HELD");
    assert.equal(scheduler.metrics().containers, 0);
  });

  test("a reuse array that cannot be written", () => {
    const scheduler = setUp("cpus:2", { A: ["a", "cpus:1"] });
    const reuse = Object.defineProperty([], "length", { writable: false });
    changesNothing(scheduler, () => assert.throws(() => scheduler.heartbeat("agent", reuse)));
  });
});
