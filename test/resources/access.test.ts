import assert from "node:assert/strict";
import { Cluster, Demand, FairScheduler, OfferPool, Resources } from "../../src/index.js";
import { mountDisk, ranges, reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const take = (pool, amounts, options) => Resources.from(pool).take(new Demand(amounts, options));
const shortfall = (pool, amounts, options) => Resources.from(pool).shortfall(new Demand(amounts, options));
const pathDisk = (root, size, profile) =>
  scalar("disk", size, { disk: { source: { type: "PATH", path: { root }, profile } } });
const REVOCABLE = { revocable: {} };

describe("what a take draws on", (test) => {
  test("a name is wholly revocable or wholly not", () => {
    const pool = [scalar("cpus", 4), scalar("cpus", 1, REVOCABLE), scalar("mem", 8), scalar("mem", 8, REVOCABLE)];
    same(take(pool, "cpus:2;mem:1", { revocable: true }), [scalar("cpus", 2), scalar("mem", 1, REVOCABLE)]);
    assert.equal(Resources.from(pool).howMany(new Demand("cpus:1.25", { revocable: true })), 3);
    assert.deepEqual(shortfall(pool, "cpus:4.5", { revocable: true }), [
      { name: "cpus", wanted: 4.5, available: 4, offLimits: 1 },
    ]);
    assert.equal(
      shortfall([scalar("cpus", 1), scalar("cpus", 2, REVOCABLE)], "cpus:3", { revocable: true })[0].available,
      2,
    );
  });

  test("a fixed port and a volume decide the side of their name too", () => {
    const ports = [ranges("ports", [[80, 81]]), ranges("ports", [[90, 99]], REVOCABLE)];
    same(take(ports, "ports:1", { revocable: true, fixed: "ports:[80]" }), "ports:[80-81]");
    const data = volume("v", 8, reservedFor("db"));
    const disks = [data, scalar("disk", 9), scalar("disk", 9, REVOCABLE)];
    same(take(disks, "disk:1", { revocable: true, role: "db", volumes: ["v"] }), [data, scalar("disk", 1)]);
  });

  test("reserved says which reservations are used", () => {
    const [free, bare, labelled] = [{}, reservedFor("eng"), reservedFor("eng", "db")].map(
      (more) => (cpus) => scalar("cpus", cpus, more),
    );
    const pool = [free(8), bare(1), labelled(2), scalar("cpus", 4, reservedFor("ops", "db"))];
    const takeAs = (reserved, cpus) => take(pool, { cpus }, { role: "eng", reserved });
    same(takeAs(undefined, 1.5), [bare(1), free(0.5)]);
    same(takeAs("any", 3.5), [bare(1), labelled(2), free(0.5)]);
    same(takeAs("never", 1.5), [free(1.5)]);
    same(takeAs("only", 1), [bare(1)]);
    same(takeAs({ labels: { id: "db" } }, 2), [labelled(2)]);
    assert.equal(takeAs("only", 1.5), undefined);
    assert.equal(takeAs({ labels: { id: "db" } }, 2.5), undefined);
    assert.equal(takeAs({ labels: { id: "db", other: "x" } }, 1), undefined);
  });

  test("an amount of disk comes from the root disk", () => {
    for (const other of [pathDisk("/a", 50), scalar("disk", 50, { disk: { source: { type: "RAW" } } })]) {
      assert.deepEqual(shortfall([scalar("disk", 50), other], "disk:100"), [
        { name: "disk", wanted: 100, available: 50, offLimits: 50 },
      ]);
    }
  });

  test("with disk, it comes from the smallest one that is large enough", () => {
    const paths = [pathDisk("/a", 90), pathDisk("/b", 60), pathDisk("/c", 40), pathDisk("/d", 70, "fast")];
    const pool = [scalar("disk", 500), ...paths, mountDisk("/m", 80), mountDisk("/n", 55)];
    same(take(pool, "disk:50", { disk: { type: "PATH" } }), [pathDisk("/b", 50)]);
    same(take(pool, "disk:50", { disk: { type: "PATH", root: "/a" } }), [pathDisk("/a", 50)]);
    same(take(pool, "disk:50", { disk: { type: "PATH", profile: "fast" } }), [pathDisk("/d", 50, "fast")]);
    same(take(pool, "disk:50", { disk: { type: "MOUNT" } }), [mountDisk("/n", 55)]);
    assert.equal(Resources.from(pool).howMany(new Demand("disk:20", { disk: { type: "MOUNT" } })), 2);
    assert.equal(shortfall(pool, "disk:100", { disk: { type: "PATH" } })[0].available, 90);
  });

  test("a demand with no profile leaves the disks that have one alone", () => {
    for (const type of ["MOUNT", "PATH"]) {
      const diskOf = (size, root, profile) =>
        scalar("disk", size, { disk: { source: { type, [type.toLowerCase()]: { root }, profile } } });
      const pool = [diskOf(100, "/a", "fast"), diskOf(200, "/b")];
      same(take(pool, "disk:50", { disk: { type } }), [diskOf(type === "MOUNT" ? 200 : 50, "/b")]);
      assert.equal(take(pool, "disk:50", { disk: { type, root: "/a" } }), undefined);
    }
  });

  test("empty labels, which would match every service's reservation, are refused wherever they would be taken", () => {
    const demand = new Demand("cpus:1", { role: "db", reserved: { labels: {} } });
    const total = Resources.from([scalar("cpus", 4, reservedFor("db", "theirs"))]);
    const [cluster, pool, scheduler] = [new Cluster(), new OfferPool(), new FairScheduler()];
    scheduler.addApp("app", "queue");
    for (const use of [
      () => total.take(demand),
      () => total.howMany(demand),
      () => total.shortfall(demand),
      () => cluster.place(demand),
      () => cluster.placeAll([demand]),
      () => pool.place(demand),
      () => pool.explain(demand),
      () => scheduler.request("app", demand, 1),
    ])
      refuses(use, "INVALID_ARGUMENT", /label/);
  });

  test("volumes are taken whole, whatever their labels, but only by their role", () => {
    const [own, foreign] = [volume("v", 8, reservedFor("db", "x")), volume("w", 8, reservedFor("ops"))];
    same(take([own, foreign], "", { role: "db", volumes: ["v"] }), [own]);
    assert.deepEqual(shortfall([own, foreign], "", { role: "db", volumes: ["v", "w", "x"] }), [
      { name: "volumes", wanted: 3, available: 1, offLimits: 1, missing: "{w, x}" },
    ]);
  });

  test("a shared volume is never used up", () => {
    const shared = volume("v", 8, { ...reservedFor("db"), shared: {} });
    const demand = new Demand("cpus:1", { role: "db", volumes: ["v"] });
    const pool = Resources.from([scalar("cpus", 3), shared]);
    const cluster = new Cluster();
    cluster.addAgent("a", pool);
    assert.equal(pool.howMany(demand), 3);
    for (let i = 0; i < 3; i++) same(pool.take(demand), [scalar("cpus", 1), shared]);
    same(pool, [shared]);

    const placements = [1, 2, 3].map(() => cluster.place(demand));
    cluster.release(placements[0]);
    same(cluster.available("a"), [scalar("cpus", 1), shared]);
    for (const placement of placements.slice(1)) cluster.release(placement);
    same(cluster.available("a"), cluster.total("a"));
  });

  test("thousands of allocations are each a pool of their own", () => {
    const pool = Resources.from(
      Array.from({ length: 5000 }, (_, i) => scalar("cpus", 1 + (i % 2), { allocation_info: { role: `r${i}` } })),
    );
    assert.equal(pool.howMany(new Demand("cpus:2")), 2500);
    same(take(pool, "cpus:2"), Resources.parse("cpus:2").allocate("r1"));
  });

  test("a take keeps to one allocation: its role's, or else the first by name that fits", () => {
    const allocated = (role, text) => Resources.parse(text).allocate(role);
    const pool = Resources.sum([
      allocated("prod", "cpus:3;mem:1"),
      allocated("dev", "cpus:1"),
      allocated("qa", "mem:9"),
    ]);
    same(take(pool, "cpus:1"), allocated("dev", "cpus:1"));
    same(take(pool, "cpus:1;mem:1"), allocated("prod", "cpus:1;mem:1"));
    same(take(pool, "cpus:1", { role: "prod" }), allocated("prod", "cpus:1"));
    assert.equal(take(pool, "cpus:1", { role: "prod/web" }), undefined);
    assert.deepEqual(shortfall(pool, "cpus:2;mem:2"), [{ name: "mem", wanted: 2, available: 1, offLimits: 9 }]);
    assert.equal(pool.howMany(new Demand("cpus:2")), 1);
  });
});
