import assert from "node:assert/strict";
import { Demand, FairScheduler, Limits, Quantities, Resources } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { addApps, setUp, winners } from "../support/scheduling.js";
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

  test("a dot is a slash in every path, with or without the root", () => {
    const spellings = ["root.eng.web", "eng.web", "eng/web", "root/eng/web", "root.eng/web"];
    for (const path of spellings) {
      for (const other of spellings) {
        const scheduler = setUp("cpus:8", { A: [other, "cpus:1"] }, { queues: { [path]: { max: "cpus:2" } } });
        assert.equal(winners(scheduler), "AA");
        assert.deepEqual(sharesOf(scheduler, path, other), ["cpus:2", "cpus:2"]);
      }
    }
    const scheduler = setUp("cpus:8", { A: ["v1.2"], B: ["root.root.x"], C: ["rooted"] }, { queues: { ops: {} } });
    scheduler.removeQueue("root.ops");
    assert.deepEqual(Object.keys(scheduler.metrics().queues), ["root/root", "root/root/x", "rooted", "v1", "v1/2"]);
    for (const path of ["", "root.", "root.a..b", ".a"]) refuses(() => scheduler.addApp("D", path), "INVALID_ROLE");
    refuses(() => new FairScheduler({ queues: { "root.a.b": {}, "a.b": {} } }), "DUPLICATE_ID");
  });

  test("root is the root: it takes a policy and what queues inherit, and nothing else", () => {
    const queues = { root: { policy: "fair", minSeconds: 0 }, b: { min: "mem:1" } };
    const scheduler = setUp("cpus:4;mem:4", { A: ["a", "mem:1"] }, { queues });
    scheduler.heartbeat("agent");
    addApps(scheduler, { B: ["b", "mem:1"] });
    assert.deepEqual(sharesOf(scheduler, "root", "a"), ["cpus:4; mem:4", "mem:2"]);
    assert.equal(String(scheduler.usage("root")), "mem:4");
    assert.equal(scheduler.preempt().length, 1);
    for (const settings of [{ weight: 2 }, { min: "cpus:1" }, { max: "cpus:1" }, { policy: "fifo" }]) {
      refuses(() => scheduler.setQueue("root", settings), "INVALID_ARGUMENT", /root/);
    }
    refuses(() => scheduler.addApp("C", "root"), "INVALID_ARGUMENT", /leaves/);
    refuses(() => new FairScheduler().removeQueue("root"), "INVALID_ARGUMENT", /root/);
  });

  test("fair is refused where no agent has mem, at whatever level it is set", () => {
    for (const options of [{ policy: "fair" }, { queues: { a: { policy: "fair" } } }]) {
      const scheduler = setUp("cpus:4", { A: ["a", "cpus:1"], B: ["b", "cpus:1"] }, options);
      refuses(() => scheduler.heartbeat("agent"), "INVALID_OPERATION", /"fair".* no agent has mem/);
      refuses(() => scheduler.preempt(), "INVALID_OPERATION", /mem/);
      scheduler.addAgent("other", "mem:1");
      assert.equal(winners(scheduler), "ABAB", "containers with no mem are shared too");
    }
    assert.equal(winners(setUp("cpus:1", { A: ["a", "cpus:1"] }, { queues: { unused: { policy: "fair" } } })), "A");
  });

  test("inactive agents, and what is used outside, are no part of any share", () => {
    const scheduler = setUp("cpus:8", { A: ["a"], B: ["b"] });
    scheduler.addAgent("off", "cpus:100", { active: false });
    scheduler.addAgent("busy", "cpus:10", { used: "cpus:8" });
    const shares = () => [scheduler.fairShare("a"), scheduler.steadyShare("a")].map((share) => share.get("cpus"));
    assert.deepEqual(shares(), [5, 5]);
    scheduler.updateAgent("busy", "cpus:12");
    scheduler.updateAgent("off", "cpus:20");
    assert.deepEqual(shares(), [6, 6]);
    scheduler.setActive("off", true);
    scheduler.removeAgent("busy");
    assert.deepEqual(shares(), [14, 14]);
    scheduler.setActive("agent", false);
    assert.deepEqual([shares(), scheduler.metrics().total], [[10, 10], { cpus: 28 }]);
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
