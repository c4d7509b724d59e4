import assert from "node:assert/strict";
import { Demand, FairScheduler } from "../../src/index.js";
import { addApps, setUp, winners } from "../support/scheduling.js";
import { describe } from "../support/suite.js";

/** H holds the whole agent, in 1-cpu containers, oldest first. */
function hogged(queues, options = {}) {
  const clock = { seconds: 0 };
  const scheduler = setUp("cpus:8", { H: ["hog", "cpus:1"] }, { queues, now: () => clock.seconds * 1000, ...options });
  return { scheduler, clock, running: scheduler.heartbeat("agent") };
}

function hold(scheduler, appId, agentId, ...all) {
  return all.map((resources) => scheduler.restore({ appId, agentId, resources }));
}

const places = (named, running) => named.map((container) => running.indexOf(container));
const OWED = { min: "cpus:4", minSeconds: 0 };

describe("FairScheduler.preempt", (test) => {
  test("by default it names nothing, and the clock is never read", () => {
    const { scheduler } = hogged({ a: { min: "cpus:4" } }, { now: () => assert.fail("the clock was read") });
    addApps(scheduler, { A: ["a", "cpus:1"] });
    assert.deepEqual(scheduler.preempt(), []);
  });

  test("a queue that asks for one container has one named, the newest, and only once", () => {
    const { scheduler, running } = hogged({ a: OWED });
    addApps(scheduler, { A: ["a", "cpus:1", 1] });
    assert.deepEqual(places(scheduler.preempt(), running), [7]);
    assert.deepEqual(scheduler.preempt(), []);
    assert.equal(scheduler.metrics().containers, 8);
  });

  test("the wait starts with the request, and starts again after a break", () => {
    const { scheduler, clock } = hogged({ a: { min: "cpus:2", minSeconds: 10 } });
    const demand = new Demand("cpus:1");
    const namedAt = (seconds) => ((clock.seconds = seconds), scheduler.preempt().length);
    scheduler.addApp("A", "a");
    assert.equal(namedAt(100), 0);
    scheduler.request("A", demand, 5);
    assert.equal(namedAt(109), 0);
    scheduler.request("A", demand, -5);
    scheduler.request("A", demand, 5);
    assert.deepEqual([namedAt(118.9), namedAt(119)], [0, 2]);
  });

  test("a queue is owed fairThreshold × its fair share, and subqueues inherit the settings", () => {
    const counts = [undefined, 0.75, 1, 0].map((fairThreshold) => {
      const { scheduler } = hogged({ a: { fairSeconds: 0, fairThreshold } });
      addApps(scheduler, { A: ["a/b", "cpus:1"] });
      return scheduler.preempt().length;
    });
    assert.deepEqual(counts, [2, 3, 4, 0]);
  });

  test("nothing is named while there is free room", () => {
    const { scheduler } = hogged({ a: OWED });
    scheduler.addAgent("other", "cpus:3");
    addApps(scheduler, { A: ["a", "cpus:1"] });
    assert.equal(scheduler.preempt().length, 1);
    assert.equal(winners(scheduler, "other"), "AAA");
  });

  test("nothing is named in a queue that is not preemptable, or for a request that it would not help", () => {
    const { scheduler } = hogged({ a: OWED, hog: { preemptable: false } });
    addApps(scheduler, { A: ["a", "cpus:1"] });
    assert.deepEqual(scheduler.preempt(), []);
    scheduler.setQueue("hog", {});
    scheduler.removeApp("A");
    addApps(scheduler, { Large: ["a", "cpus:5"], Gpu: ["a", "cpus:1;gpus:1"] });
    assert.deepEqual(scheduler.preempt(), []);
  });

  test("an app that cannot be served hides none behind it", () => {
    const { scheduler } = hogged({ a: OWED });
    addApps(scheduler, { Idle: ["a"], Large: ["a", "cpus:9"], A: ["a", "cpus:2", 1] });
    assert.equal(scheduler.preempt().length, 2);
    assert.equal(scheduler.reservedFor("agent").appId, "A");
  });

  test("the room is kept for its app, even without reservations and against a needier newcomer", () => {
    const { scheduler } = hogged({ b: OWED, a: { min: "cpus:1" } }, { reservation: false });
    addApps(scheduler, { B: ["b", "cpus:2", 1] });
    const named = scheduler.preempt();
    addApps(scheduler, { A: ["a", "cpus:1"] });
    assert.deepEqual(
      named.map((container) => (scheduler.release(container), winners(scheduler))),
      ["", "B"],
    );
  });

  test("room whose request is cancelled is free for others", () => {
    const { scheduler } = hogged({ a: OWED });
    addApps(scheduler, { A: ["a", "cpus:1", 1] });
    scheduler.release(scheduler.preempt()[0]);
    scheduler.request("A", new Demand("cpus:1"), -1);
    assert.equal(winners(scheduler), "H");
  });

  test("it picks the agent with the fewest victims, and of those the newest", () => {
    const scheduler = new FairScheduler({ queues: { a: OWED } });
    for (const id of ["x", "y", "z"]) scheduler.addAgent(id, "cpus:4");
    addApps(scheduler, { H: ["hog"], A: ["a", "cpus:2", 1] });
    const running = [
      ...hold(scheduler, "H", "x", "cpus:2", "cpus:2"),
      ...hold(scheduler, "H", "y", "cpus:2", "cpus:2"),
      ...hold(scheduler, "H", "z", "cpus:2", "cpus:1", "cpus:1"),
    ];
    assert.deepEqual(places(scheduler.preempt(), running), [3]);
  });

  test("a newer container stays if it is not in the way", () => {
    const web = new Demand("cpus:1", { fixed: "ports:[80]" });
    const scheduler = setUp("cpus:8;ports:[80-89]", { H: ["hog"], A: ["a", web, 1] }, { queues: { a: OWED } });
    const running = hold(scheduler, "H", "agent", "cpus:1;ports:[80]", ...Array(7).fill("cpus:1"));
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
  });

  test("a small container stays if a larger one makes room for all", () => {
    const scheduler = setUp("cpus:12", { H: ["hog"], A: ["a", "cpus:1", 3] }, { queues: { a: OWED } });
    const running = hold(scheduler, "H", "agent", "cpus:8", "cpus:3", "cpus:1");
    assert.deepEqual(places(scheduler.preempt(), running), [1]);
  });

  test("a sibling gives way when their parent is at its max", () => {
    const queues = { p: { max: "cpus:4" }, "p/a": { min: "cpus:1", minSeconds: 0 } };
    const scheduler = setUp("cpus:8", { H: ["p/hog", "cpus:1"] }, { queues });
    scheduler.heartbeat("agent");
    addApps(scheduler, { A: ["p/a", "cpus:1"] });
    const named = scheduler.preempt();
    assert.equal(named.length + winners(scheduler), "1");
    scheduler.release(named[0]);
    assert.equal(winners(scheduler), "A");
  });

  test("two queues do not preempt each other for ever", () => {
    const apps = { H: ["hog"], B: ["b"], Idle: ["b"], A: ["a", "cpus:1", 1] };
    const scheduler = setUp("cpus:12", apps, { queues: { a: OWED, b: OWED } });
    const running = [
      ...hold(scheduler, "H", "agent", "cpus:7", "cpus:1"),
      ...hold(scheduler, "B", "agent", "cpus:3", "cpus:1"),
    ];
    assert.deepEqual(places(scheduler.preempt(), running), [1]);
  });
});
