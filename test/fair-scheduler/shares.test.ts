import assert from "node:assert/strict";
import { Demand, FairScheduler, Limits, Quantities, Resources } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { setUp, winners } from "../support/scheduling.js";
import { describe } from "../support/suite.js";

const sharesOf = (scheduler, ...queues) => queues.map((queue) => String(scheduler.fairShare(queue)));

describe("FairScheduler: shares and queues", (test) => {
  test("a share is rounded once, not at each level", () => {
    const queues = { a: { weight: 2 }, "a/x": { weight: 3 }, "a/y": {}, b: {} };
    const scheduler = setUp("cpus:10", { X: ["a/x"], Y: ["a/y"], B: ["b"] }, { queues });
    assert.deepEqual(sharesOf(scheduler, "a", "a/x", "a/y", "b"), ["cpus:6.667", "cpus:5", "cpus:1.667", "cpus:3.333"]);
  });

  test("weights at either limit, and bytes by the hundred trillion, give exact shares", () => {
    const queues = { a: { weight: 1e100, max: "b:1" }, b: { weight: 1e-100 } };
    const scheduler = setUp("b:123456789012345", { A: ["a"], B: ["b"] }, { queues });
    assert.deepEqual(sharesOf(scheduler, "a", "b"), ["b:1", "b:123456789012344"]);
  });

  test("a max below min holds", () => {
    const scheduler = setUp(
      "cpus:8",
      { A: ["a", "cpus:1"], B: ["b"] },
      { queues: { a: { min: "cpus:6", max: "cpus:2" } } },
    );
    assert.deepEqual(sharesOf(scheduler, "a", "b"), ["cpus:2", "cpus:6"]);
    assert.equal(winners(scheduler), "AA");
  });

  test("metrics shows both shares, and changing a returned share changes nothing", () => {
    const scheduler = setUp("cpus:8", { A: ["a"] }, { queues: { b: {} } });
    scheduler.fairShare("a").subtract("cpus:1");
    const { a, b } = scheduler.metrics().queues;
    assert.deepEqual([a.fairShare, a.steadyShare, b.fairShare], [{ cpus: 8 }, { cpus: 4 }, {}]);
    scheduler.removeQueue("b");
    assert.equal(String(scheduler.steadyShare("a")), "cpus:8");
  });

  for (const policy of ["drf", "fair"]) {
    test(`under ${policy}, weight 0 gets its min and then only what is spare`, () => {
      const queues = { a: { weight: 0, min: "cpus:1;mem:1" }, b: { weight: 0 } };
      const task = "cpus:1;mem:1";
      const scheduler = setUp(
        "cpus:8;mem:8",
        { A: ["a", task], B: ["b", task], C: ["c", task, 3] },
        { policy, queues },
      );
      assert.equal(winners(scheduler), "ACCCBABA");
    });
  }

  test("under fair, a want of more than 2^32 thousandths counts in full, and is exact after a billion are cancelled", () => {
    const queues = { a: { min: "mem:4e7" }, b: { min: "mem:2e7" } };
    const apps = { A: ["a", "mem:5e6", 8], B: ["b", "mem:5e6", 4] };
    assert.equal(winners(setUp("mem:3e7", apps, { policy: "fair", queues })), "ABABAA");
    const small = { A: ["a", "mem:1", 2], B: ["b", "mem:1", 4] };
    assert.equal(winners(setUp("mem:4", small, { policy: "fair", queues })), "ABBA");

    const scheduler = setUp(
      "mem:0.003",
      { A: ["a", "mem:123456789.123"], B: ["b", "mem:0.001", 3] },
      { policy: "fair", queues },
    );
    scheduler.request("A", new Demand("mem:0.001"), 1);
    scheduler.request("A", new Demand("mem:123456789.123"), -1e9);
    assert.equal(winners(scheduler), "ABB");
  });

  test("YARN's dotted paths name the same queues", () => {
    const scheduler = setUp("cpus:8", { A: ["root.eng.web", "cpus:1"] }, { queues: { "root.eng": { max: "cpus:2" } } });
    assert.equal(winners(scheduler), "AA");
    assert.deepEqual(sharesOf(scheduler, "root.eng.web", "eng/web"), ["cpus:2", "cpus:2"]);
    scheduler.addApp("B", "v1.2");
    scheduler.setQueue("root.ops", {});
    assert.deepEqual(Object.keys(scheduler.metrics().queues), ["eng", "eng/web", "ops", "v1.2"]);
    scheduler.removeQueue("root.ops");
    refuses(() => scheduler.usage("ops"), "UNKNOWN_ID");
    refuses(() => scheduler.addApp("C", "root."), "INVALID_ROLE");
    refuses(() => scheduler.addApp("C", "root.a..b"), "INVALID_ROLE");
    refuses(() => new FairScheduler({ queues: { "root.a": {}, a: {} } }), "DUPLICATE_ID");
    refuses(() => new FairScheduler({ queues: { root: {}, "root.a": {} } }), "INVALID_ARGUMENT", /not its parent/);
  });

  test("min and max take every form of quantities, and keep none of the caller's values", () => {
    const [resources, quantities] = [Resources.parse("cpus(eng):1;cpus:1"), Quantities.from("cpus:2")];
    const forms = [
      "cpus:2",
      { cpus: 2 },
      { cpus: { value: 2 } },
      [["cpus", 2]],
      Resources.parse("cpus:2").toJSON(),
      resources,
      quantities,
    ];
    const schedulers = forms.map((form) => {
      const queues = { a: { weight: 0, min: form }, b: { max: form }, c: { max: Limits.from(form) } };
      return setUp("cpus:9", { A: ["a"], B: ["b"], C: ["c"] }, { queues });
    });
    resources.add("cpus:1");
    quantities.add("cpus:1");
    for (const scheduler of schedulers) assert.deepEqual(sharesOf(scheduler, "a", "b", "c"), Array(3).fill("cpus:2"));
  });

  test("bad options and settings are refused", () => {
    const scheduler = setUp("cpus:1", { A: ["a"] });
    const bad = [
      { maxResources: "cpus:1" },
      { minSeconds: -1 },
      { fairSeconds: "1" },
      { fairThreshold: 2 },
      { preemptable: 0 },
    ];
    for (const settings of bad) refuses(() => scheduler.setQueue("new", settings), "INVALID_ARGUMENT");
    for (const reservation of [true, null, { agents: 2 }, { agents: NaN }, { nodes: 1 }]) {
      refuses(() => new FairScheduler({ reservation }), "INVALID_ARGUMENT");
    }
    refuses(() => new FairScheduler({ now: 0 }), "INVALID_ARGUMENT");
    refuses(() => new FairScheduler({ preemption: true }), "INVALID_ARGUMENT");
    refuses(() => scheduler.addAgent("b", "cpus:1", { labels: {} }), "INVALID_ARGUMENT");
    refuses(() => scheduler.restore({ appId: "A", agentId: "agent", resources: "", queue: "a" }), "INVALID_ARGUMENT");
    refuses(() => scheduler.fairShare("new"), "UNKNOWN_ID");
    refuses(() => scheduler.steadyShare(undefined), "UNKNOWN_ID");
  });
});
