// What is kept of counts and filters, and what is let go.
import assert from "node:assert/strict";
import { Cluster, Demand } from "../../src/index.js";
import { describe } from "../support/suite.js";

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const ONE_A_HOST = [{ attribute: "hostname", maxPerValue: 1 }];

function clusterOf(count, total = "cpus:4") {
  const cluster = new Cluster();
  times(count, (i) => cluster.addAgent(`a${i}`, total, { attributes: { zone: i % 2 } }));
  return cluster;
}

describe("counts and filters over time", (test) => {
  test("a live group keeps its counts while empty ones are swept", () => {
    const cluster = clusterOf(2);
    const demand = new Demand("cpus:1", { constraints: ONE_A_HOST });
    cluster.place(demand);
    times(2100, (i) =>
      cluster.release(cluster.place(new Demand("cpus:1", { constraints: ONE_A_HOST, group: `${i}` }))),
    );
    assert.equal(cluster.place(demand).agentId, "a1");
  });

  test("a group that was swept while a trial had emptied it counts again after", () => {
    const cluster = clusterOf(2);
    const demand = new Demand("cpus:1", { constraints: ONE_A_HOST });
    const placement = cluster.place(demand);
    cluster.trial(() => {
      cluster.release(placement);
      times(1100, (i) => cluster.howMany(new Demand("cpus:1", { constraints: ONE_A_HOST, group: `${i}` })));
    });
    assert.equal(cluster.howMany(demand), 1);
  });

  test("a count above zero stays while zeros are forgotten", () => {
    const cluster = clusterOf(1200);
    const demand = new Demand("cpus:1", { constraints: ONE_A_HOST });
    const [, ...others] = times(1200, () => cluster.place(demand));
    for (const placement of others) cluster.release(placement);
    assert.deepEqual([cluster.explain(demand, "a0").size, cluster.howMany(demand)], [1, 1199]);
  });

  test("a group that is asked about ever new attributes keeps its counts, and does not grow", () => {
    const cluster = clusterOf(2);
    const spreading = (spreadBy) => new Demand("cpus:1", { group: "g", spreadBy });
    cluster.place(spreading("zone"));
    times(100, (i) => cluster.release(cluster.place(spreading(`name${i}`))));
    assert.deepEqual(
      times(2, () => cluster.place(spreading("zone")).agentId),
      ["a1", "a0"],
    );
    assert.equal(cluster.placer.leases.groups.of("g").tallies.length, 16);
  });

  test("where a take failed for one role, it is still tried for another", () => {
    for (const [amounts, options] of [
      [{}, { fixed: "ports:[80]" }],
      [{ ports: 2 }, { pick: { ports: { contiguous: true } } }],
    ]) {
      const cluster = clusterOf(60, "ports:[70,72];ports(db):[80-81]");
      cluster.updateAgent("a0", "ports:[70,72]");
      const place = (role) => cluster.place(new Demand(amounts, { role, ...options }))?.agentId;
      assert.deepEqual([place("web"), place("db")], [undefined, "a1"]);
    }
  });

  test("under two caps, howMany goes by the order that spreadBy gives", () => {
    const cluster = new Cluster();
    for (const [id, attributes] of Object.entries({
      a: "rack:1;zone:1",
      b: "rack:1;zone:2;pool:x",
      c: "rack:2;zone:1;pool:y",
    })) {
      cluster.addAgent(id, "cpus:4", { attributes });
    }
    const constraints = ["rack", "zone"].map((attribute) => ({ attribute, maxPerValue: 1 }));
    assert.deepEqual(
      [undefined, "pool"].map((spreadBy) => cluster.howMany(new Demand("cpus:1", { constraints, spreadBy }))),
      [1, 2],
    );
  });

  test("what was worked out for a group goes when the group is swept", () => {
    const cluster = clusterOf(2);
    times(3000, (i) =>
      cluster.release(cluster.place(new Demand("cpus:1", { constraints: ONE_A_HOST, group: `${i}` }))),
    );
    assert.ok(cluster.placer.index.filters.cache.byUse.toArray().length < 1100);
  });

  test("what is in use is kept, however large it is and whatever else is dropped", () => {
    const cluster = clusterOf(4);
    const { cache } = cluster.placer.index.filters;
    const long = (i, length) =>
      new Demand("cpus:1", { constraints: [{ attribute: "zone", in: [`${i}`.padEnd(length)] }] });
    const spreading = new Demand("cpus:1", { spreadBy: "zone" });
    cluster.release(cluster.place(spreading));
    const domains = cache.get("domain zone");
    times(12, (i) => [cluster.place(long(i, 1e6)), cluster.release(cluster.place(spreading))]);
    assert.equal(cache.get("domain zone"), domains);
    for (const demand of [long(0, 1e7), spreading]) cluster.place(demand);
    assert.ok(cache.bytes > 2e7);
  });

  test("a where function is let go of with its demand, and a new one is asked about few agents", async () => {
    const cluster = clusterOf(500);
    let asked = 0;
    const ask = (use) => {
      const where = (_, id) => ++asked && id !== "a0";
      use(new Demand("cpus:1", { constraints: [{ where }] }));
      return new WeakRef(where);
    };
    const placed = ask((demand) => cluster.release(cluster.place(demand)));
    assert.equal(asked, 2);
    const counted = ask((demand) => assert.equal(cluster.howMany(demand), 1996));
    cluster.place(new Demand("cpus:1"));
    const keptCount = () => [placed, counted].filter((reference) => reference.deref()).length;
    // The compiler holds on to a function while it works on it, on another thread.
    for (let tries = 0; tries < 100 && keptCount() > 0; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      globalThis.gc();
    }
    assert.equal(keptCount(), 0);
  });

  test("a where function that comes again is asked about each agent once more, and then not at all", () => {
    const cluster = clusterOf(10);
    let asked = 0;
    const demand = new Demand("cpus:1", { constraints: [{ where: (_, id) => ++asked && id === "a3" }] });
    const counts = times(3, () => ((asked = 0), cluster.place(demand), asked));
    assert.deepEqual(counts, [4, 12, 0]);
  });

  test("sets of slots that were dropped to save memory come back clean", () => {
    const cluster = clusterOf(4);
    const demand = new Demand("cpus:1", { constraints: [...ONE_A_HOST, { attribute: "zone", notIn: ["1"] }] });
    cluster.place(demand);
    const long = (i) => new Demand("cpus:1", { constraints: [{ attribute: "zone", in: ["1", `${i}`.padEnd(1e6)] }] });
    times(20, (i) => assert.equal(cluster.howMany(long(i)), 8));
    assert.ok(cluster.placer.index.filters.cache.bytes < 24 << 20);
    assert.deepEqual(
      times(2, () => cluster.place(demand)?.agentId),
      ["a2", undefined],
    );
  });
});
