import assert from "node:assert/strict";
import { Demand, FairScheduler } from "../../src/index.js";
import { mountDisk } from "../support/builders.js";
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

/** Agents by id, each with containers of these sizes for the app H. */
function farm(options, agents, apps) {
  const scheduler = new FairScheduler(options);
  addApps(scheduler, { H: ["p/hog"], ...apps });
  const running = Object.entries(agents).flatMap(([id, [total, ...held]]) => {
    scheduler.addAgent(id, total);
    return hold(scheduler, "H", id, ...held);
  });
  return { scheduler, running };
}

const appsOf = (containers) => containers.map(({ appId }) => appId).join("");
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
    addApps(scheduler, { Large: ["a", "cpus:9"], Gpu: ["a", "cpus:1;gpus:1"] });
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
    assert.equal(scheduler.explain("A").size, 0);
    assert.equal(winners(scheduler), "A");
  });

  test("under a max, victims come from any agent, and the room under it is kept", () => {
    const queues = { p: { max: "cpus:4" }, "p/a": { min: "cpus:3", minSeconds: 0 } };
    const agents = Object.fromEntries([..."wxyz"].map((id) => [id, ["cpus:2", "cpus:1"]]));
    const { scheduler, running } = farm({ queues }, { ...agents, big: ["cpus:3"] }, { A: ["p/a", "cpus:3", 1] });
    scheduler.request("H", new Demand("cpus:1"), 9);
    const named = scheduler.preempt();
    assert.deepEqual(places(named, running), [3, 2, 1]);
    const beat = () => ["w", "big"].map((id) => winners(scheduler, id)).join("");
    assert.deepEqual(
      named.map((container) => (scheduler.release(container), beat())),
      ["", "", "A"],
    );
  });

  test("under a max, nothing is named for a request that would still have no agent", () => {
    const queues = { p: { max: "cpus:2" }, "p/a": { min: "cpus:1", minSeconds: 0 }, "p/b": { fairSeconds: 0 } };
    const apps = { Gpu: ["p/a", "cpus:1;gpus:1"], B: ["p/b", "cpus:1", 1] };
    const { scheduler } = farm({ queues }, { x: ["cpus:4", "cpus:2"] }, apps);
    assert.deepEqual(scheduler.preempt(), []);
  });

  for (const settings of [OWED, { fairSeconds: 0, fairThreshold: 1 }]) {
    test(`for ${Object.keys(settings)[0]}, eight apps lose as much as one, beside agents that are no use`, () => {
      const apps = Object.fromEntries([..."12345678"].map((id) => [`H${id}`, ["hog", "cpus:1", 1]]));
      for (const scheduler of [setUp("cpus:8", apps), setUp("cpus:8", { H: ["hog", "cpus:1"] })]) {
        scheduler.heartbeat("agent");
        scheduler.addAgent("off", "cpus:8", { active: false });
        scheduler.addAgent("busy", "cpus:8", { used: "cpus:8" });
        scheduler.setQueue("a", settings);
        addApps(scheduler, { A: ["a", "cpus:1"] });
        assert.equal(scheduler.preempt().length, 4);
      }
    });
  }

  test("for a min, those above their share go first, then anyone, but not below a min of their own", () => {
    const named = (cpus, hog = {}) => {
      const queues = { a: { min: { cpus }, minSeconds: 0 }, b: { min: "cpus:2" }, hog };
      const scheduler = setUp(
        "cpus:12",
        { H: ["hog"], I: ["hog"], B: ["b"], C: ["c"], A: ["a", "cpus:1"] },
        { queues },
      );
      for (const app of "HHHHHICCCBBB") hold(scheduler, app, "agent", "cpus:1");
      return [...appsOf(scheduler.preempt())].sort().join("");
    };
    assert.deepEqual([named(3), named(3, { preemptable: false }), named(12)], ["HHH", "BCC", "BCCCHHHHHI"]);
  });

  test("a queue that is above its share goes before one that is just at it", () => {
    const scheduler = setUp(
      "cpus:9",
      { H: ["hog"], B: ["b"], A: ["a", "cpus:1", 1] },
      { queues: { a: { min: "cpus:1", minSeconds: 0 } } },
    );
    hold(scheduler, "H", "agent", "cpus:6");
    hold(scheduler, "B", "agent", "cpus:1", "cpus:2");
    assert.equal(appsOf(scheduler.preempt()), "H");
  });

  test("a min shields only what counts toward it, at any level", () => {
    const queues = { p: { min: "cpus:4" }, a: { min: "cpus:1;gpus:1", minSeconds: 0 } };
    const apps = { A: ["a", "cpus:1", 1], G: ["a", "gpus:1", 1] };
    const { scheduler, running } = farm({ queues }, { x: ["cpus:4;gpus:1", "gpus:1", "cpus:4"] }, apps);
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
  });

  test("it finds the containers that can go together without breaking a min", () => {
    const queues = { p: { min: "cpus:3" }, a: OWED };
    const agents = { x: ["cpus:7", "cpus:2", "cpus:2", "cpus:3"] };
    const { scheduler, running } = farm({ queues }, agents, { A: ["a", "cpus:4", 1] });
    assert.deepEqual(places(scheduler.preempt(), running), [1, 0]);
  });

  test("for a fair share, no queue is left below its own", () => {
    const queues = { a: { fairSeconds: 0, fairThreshold: 1 } };
    const agents = { x: ["cpus:8", "cpus:2", "cpus:3", "cpus:3"] };
    const { scheduler, running } = farm({ queues }, agents, { Idle: ["p/idle"], A: ["a", "cpus:2"] });
    assert.deepEqual(places(scheduler.preempt(), running), [2]);
  });

  test("one victim is enough where its agent has room for both containers", () => {
    const queues = { a: { min: "cpus:6", minSeconds: 0 } };
    const agents = { six: ["cpus:6", "cpus:4"], five: ["cpus:5", "cpus:4"] };
    const { scheduler, running } = farm({ queues }, agents, { A: ["a", "cpus:3", 2] });
    scheduler.request("H", new Demand("cpus:4"), 9);
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
    scheduler.release(running[0]);
    assert.deepEqual([winners(scheduler, "five"), winners(scheduler, "six")], ["", "AA"]);
  });

  test("a victim stays named if only some of its room can be had elsewhere", () => {
    const queues = { a: { min: "cpus:5", minSeconds: 0 } };
    const agents = { old: ["cpus:3", "cpus:3"], new: ["cpus:3", "cpus:3"] };
    const { scheduler, running } = farm({ queues }, agents, { A: ["a", "cpus:1"] });
    assert.equal(scheduler.preempt().length, 2);
    for (const container of running) scheduler.release(container);
    addApps(scheduler, { N: ["new", "cpus:1"] });
    assert.equal(winners(scheduler, "new") + winners(scheduler, "old"), "AAAAAN");
  });

  test("a promise holds back only what it needs, and takes the place of its request's reservation", () => {
    const { scheduler } = farm(
      { queues: { a: OWED } },
      { agent: ["cpus:4;mem:8", "cpus:3"] },
      { A: ["a", "cpus:2;mem:2", 1] },
    );
    scheduler.heartbeat("agent");
    const [victim] = scheduler.preempt();
    addApps(scheduler, { C: ["c", "cpus:1"], M: ["m", "mem:1"] });
    assert.equal(winners(scheduler) + winners(scheduler), "MMMMMM");
    assert.deepEqual([...scheduler.explain("C")], [["reserved", 1]]);
    scheduler.release(victim);
    assert.equal(winners(scheduler), "ACC");
  });

  test("promises outlast a heartbeat that may assign no more, and lapse once no victim is left to wait for", () => {
    const agents = { agent: ["cpus:4", "cpus:4"] };
    const { scheduler } = farm({ queues: { b: OWED }, maxAssign: 1, reservation: false }, agents, {
      B: ["b", "cpus:1", 3],
    });
    scheduler.release(scheduler.preempt()[0]);
    scheduler.setQueue("a", { min: "cpus:9" });
    addApps(scheduler, { A: ["a", "cpus:1"] });
    assert.equal(winners(scheduler) + winners(scheduler), "BB");
    scheduler.updateAgent("agent", "cpus:2.5");
    scheduler.heartbeat("agent");
    assert.equal(scheduler.reservedFor("agent"), undefined);
  });

  test("a request that is made again does not inherit the promise to one that was cancelled", () => {
    const demand = new Demand("cpus:1");
    const { scheduler } = hogged({ a: OWED });
    addApps(scheduler, { A: ["a", demand, 1] });
    scheduler.preempt();
    scheduler.request("A", demand, -1);
    scheduler.request("A", demand, 1);
    assert.equal(scheduler.reservedFor("agent"), undefined);
  });

  test("the wait for a fair share starts when an agent comes, however many come after it", () => {
    const { scheduler, clock } = hogged({ hog: { fairSeconds: 10, fairThreshold: 1 } });
    const other = new Demand("cpus:1");
    addApps(scheduler, { B: ["b", other, 20] });
    for (const id of ["x", "y", "z"]) {
      clock.seconds += 3;
      scheduler.addAgent(id, "cpus:10");
      for (let i = 0; i < 10; i++) hold(scheduler, "B", id, "cpus:1");
    }
    const namedAt = (seconds) => ((clock.seconds = seconds), scheduler.preempt().length);
    assert.deepEqual([namedAt(12.9), namedAt(13)], [0, 11]);
  });

  test("among many agents it finds the one with the fewest victims, or tries those that a request names", () => {
    const agents = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [i, ["cpus:2", "cpus:1", "cpus:1"]]));
    const { scheduler, running } = farm({ queues: { a: OWED } }, { ...agents, 0: ["cpus:2", "cpus:2"] }, {});
    let calls = 0;
    const constraints = [{ where: () => ++calls > 0 }, { attribute: "hostname", in: ["1"] }];
    addApps(scheduler, { A: ["a", "cpus:2", 1], B: ["a", new Demand("cpus:1", { constraints }), 1] });
    assert.deepEqual(places(scheduler.preempt(), running), [0, 2]);
    assert.ok(calls < 20, `${calls} calls`);
  });

  test("what a promise held back is assigned once its request is cancelled", () => {
    const options = { queues: { a: OWED }, reservation: false };
    const { scheduler } = farm(options, { agent: ["cpus:4", "cpus:3"] }, { A: ["a", "cpus:2", 1], C: ["c", "cpus:1"] });
    addApps(scheduler, { TooLarge: ["b", "cpus:9"] });
    scheduler.preempt();
    assert.equal(winners(scheduler) + winners(scheduler), "");
    scheduler.request("A", new Demand("cpus:2"), -1);
    assert.equal(winners(scheduler), "C");
  });

  test("of two victims that are not both needed, the older stays", () => {
    const agents = { x: ["cpus:5", "cpus:3", "cpus:1", "cpus:1"] };
    const { scheduler, running } = farm({ queues: { a: { ...OWED, min: "cpus:5" } } }, agents, {
      A: ["a", "cpus:1", 4],
    });
    assert.deepEqual(places(scheduler.preempt(), running).sort(), [0, 2]);
  });

  for (const [held, queue, expected] of [
    ["IIIHHH", "hog", "HI"],
    ["HHHIII", "hog", "IH"],
    ["HHHHII", "other", "HH"],
  ]) {
    test(`of ${held}, two victims for one container are ${expected}`, () => {
      const queues = { a: { min: "cpus:2", minSeconds: 0, weight: queue === "hog" ? 0 : 1 }, hog: { weight: 1.5 } };
      const scheduler = setUp("cpus:6", { H: ["hog"], I: [queue], A: ["a", "cpus:2", 1] }, { queues });
      for (const app of held) hold(scheduler, app, "agent", "cpus:1");
      assert.equal(appsOf(scheduler.preempt()), expected);
    });
  }

  test("a demand that found no room is promised what a later victim leaves over", () => {
    const queues = { a: { fairSeconds: 0 }, "b/m": { min: "cpus:1", minSeconds: 0 }, c: { fairSeconds: 0 } };
    const apps = { A: ["a", "cpus:2", 1], M: ["b/m", "cpus:1", 1], C: ["c", "cpus:2", 1] };
    const { scheduler } = farm({ queues }, { agent: ["cpus:3", "cpus:3"] }, apps);
    scheduler.release(scheduler.preempt()[0]);
    assert.equal(winners(scheduler), "MC");
  });

  test("a queue that finds no room does not speak for a sibling that could take its containers", () => {
    const owed = { min: "mem:5", minSeconds: 0 };
    const apps = { A: ["a", "mem:1;gpus:1"], B: ["b", "mem:1;gpus:1", 1] };
    const scheduler = setUp("gpus:1;mem:10", apps, { queues: { a: owed, b: owed } });
    scheduler.addAgent("other", "gpus:100");
    const running = [...hold(scheduler, "A", "agent", "gpus:1", "mem:1"), ...hold(scheduler, "B", "agent", "mem:2")];
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
  });

  test("a queue whose max has no room for a whole disk does not speak for a sibling", () => {
    const demand = new Demand("disk:10", { disk: { type: "MOUNT" } });
    const owed = { min: "disk:10", minSeconds: 0 };
    const queues = { a: { ...owed, max: "disk:20" }, b: owed };
    const disk = [mountDisk("/50", 50)];
    const { scheduler } = farm({ queues }, { agent: [disk, disk] }, { A: ["a", demand], B: ["b", demand] });
    assert.equal(scheduler.preempt().length, 1);
  });

  test("under a max, one victim serves for both the max and the room if two would be too many", () => {
    const queues = { p: { max: "cpus:2" }, "p/hog": { min: "cpus:1" }, "p/a": { min: "cpus:1", minSeconds: 0 } };
    const scheduler = setUp("cpus:1;mem:1", { H: ["p/hog"], A: ["p/a", "cpus:1;mem:1", 1] }, { queues });
    scheduler.addAgent("small", "cpus:1");
    const running = [...hold(scheduler, "H", "agent", "cpus:1"), ...hold(scheduler, "H", "small", "cpus:1")];
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
  });

  test("a request that cannot get under a max leaves the victims that it tried to the next", () => {
    const queues = { p: { max: "cpus:4" }, "p/hog": { min: "cpus:2" }, "p/a": { min: "cpus:3", minSeconds: 0 } };
    const scheduler = setUp("cpus:1;mem:1", { H: ["p/hog"], A: ["p/a", "cpus:3", 1] }, { queues });
    scheduler.request("A", new Demand("cpus:1;mem:1"));
    scheduler.addAgent("other", "cpus:2");
    const running = [...hold(scheduler, "H", "agent", "cpus:1"), ...hold(scheduler, "H", "other", "cpus:1", "cpus:1")];
    assert.deepEqual(places(scheduler.preempt(), running), [0]);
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
