import assert from "node:assert/strict";
import { Allocator, Resources } from "../../src/index.js";
import { setUp, summary, winners } from "../support/allocators.js";
import { reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

describe("Allocator, where it does better than Mesos", (test) => {
  test("a sub-role cannot pass its parent's limit", () => {
    const allocator = setUp({ f: "a/x" }, ["cpus:4", "cpus:3"]);
    allocator.setQuota("a", { limits: "cpus:1" });
    assert.deepEqual(summary(allocator.allocate()), ["f a0 cpus:1"]);
  });

  test("a new weight on a parent with no framework of its own applies", () => {
    const allocator = setUp({ f: "a/x", g: "b" }, Array(4).fill("cpus:1"));
    allocator.setWeight("a", 3);
    assert.equal(winners(allocator.allocate()), "f g f f");
  });

  test("an agent shrunk below its usage does not lower the room on others", () => {
    const allocator = setUp({ f: "b" }, []);
    allocator.addAgent("shrunk", "cpus:8", { used: [{ frameworkId: "f", role: "b", resources: "cpus:8" }] });
    allocator.addAgent("other", "cpus:4");
    allocator.updateAgent("shrunk", "cpus:1");
    allocator.setQuota("a", { guarantees: "cpus:1" });
    assert.deepEqual(summary(allocator.allocate()), ["f other cpus:3"]);
  });

  test("reviving a deactivated framework does not activate it", () => {
    const allocator = setUp({ f: "a" }, ["cpus:1"]);
    allocator.deactivateFramework("f");
    allocator.revive("f");
    assert.deepEqual(allocator.allocate(), []);
  });

  test("quota on a nested role is refused", () => {
    refuses(() => new Allocator().setQuota("a/b", { limits: "cpus:1" }), "INVALID_ROLE", /top-level/);
  });
});

describe("Allocator", (test) => {
  test("a role that was alone keeps its own usage when others join it", () => {
    const allocator = setUp({ f: "a/x" }, ["cpus:4"]);
    allocator.allocate();
    allocator.addFramework("g", { roles: ["a/y"] });
    allocator.addFramework("h", { roles: ["b"] });
    for (const id of ["one", "two"]) allocator.addAgent(id, "cpus:1");
    assert.equal(winners(allocator.allocate()), "h h");
    const held = Object.entries(allocator.metrics().roles).map(([role, { held }]) => `${role} ${held.cpus ?? 0}`);
    assert.deepEqual(held, ["a 4", "a/x 4", "a/y 0", "b 2"]);
  });

  test("an offer is a plain object, and matches by what it says and not by where it came from", () => {
    const [one, other] = [setUp({ f: "a" }, ["cpus:1", "cpus:1"]), setUp({ f: "a" }, ["cpus:1", "cpus:1"])];
    const [first, second] = one.allocate();
    other.allocate();
    assert.deepEqual(first, { ...first });
    other.decline(first, 0);
    one.decline(Object.assign(first, { agentId: "a1" }), 0);
    const offered = (allocator) => ["a0", "a1"].map((id) => String(allocator.offered("f", "a", id)));
    assert.deepEqual(
      [offered(one), offered(other)],
      [
        ["cpus:1", "{}"],
        ["{}", "cpus:1"],
      ],
    );
    other.removeAgent("a1");
    refuses(() => other.decline(second, 0), "UNKNOWN_ID");
  });

  test("a reservation reaches its role after a sibling has found nothing", () => {
    const allocator = setUp({ f: "a/x", g: "a/y", h: "a/z" }, ["cpus:1;cpus(a/z):2"]);
    assert.deepEqual(summary(allocator.allocate()), ["f a0 cpus:1", "h a0 cpus(reservations: [(STATIC,a/z)]):2"]);
  });

  test("usage of a framework that is not back is never offered, and counts once it is", () => {
    const allocator = setUp({ z: "*" }, []);
    const resources = Resources.parse("cpus:3;ports:[1-2]").allocate("*");
    allocator.addAgent("a", "cpus:4;ports:[1-3]", { used: [{ frameworkId: "late", role: "*", resources }] });
    assert.equal(allocator.metrics().frameworks, 1);
    allocator.addFramework("late", { roles: ["*"] });
    assert.deepEqual(summary(allocator.allocate()), ["z a cpus:1; ports:[3-3]"]);
    allocator.release({ frameworkId: "late", role: "*", agentId: "a", resources });
    same(allocator.available("a"), "cpus:3;ports:[1-2]");
  });

  test("a framework that never comes back can be removed", () => {
    const allocator = new Allocator();
    allocator.addAgent("a", "cpus:4", { used: [{ frameworkId: "gone", role: "eng", resources: "cpus:4" }] });
    allocator.removeFramework("gone");
    same(allocator.available("a"), "cpus:4");
    assert.deepEqual(allocator.metrics().roles, {});
  });

  test("bad calls throw and change nothing", () => {
    const allocator = setUp({ f: "a" }, ["cpus:4;ports:[1-2];disk:9e15"]);
    const [offer] = allocator.allocate();
    const before = JSON.stringify(allocator.metrics());
    const twice = { frameworkId: "new", role: "b", resources: "ports:[1]" };
    refuses(() => allocator.addAgent("a0", "cpus:1"), "DUPLICATE_ID");
    refuses(() => allocator.addAgent("x", "disk:9e15"), "OVERFLOW");
    refuses(() => allocator.addAgent("x", "ports:[1]", { used: [twice, twice] }), "ALREADY_HELD");
    refuses(() => allocator.addFramework("f", { roles: ["a"] }), "DUPLICATE_ID");
    refuses(() => allocator.addFramework("g", { roles: ["b", "-c"] }), "INVALID_ROLE");
    refuses(() => allocator.addFramework("g", { roles: ["b"], capabilities: ["GPU"] }), "INVALID_ARGUMENT");
    refuses(() => allocator.suppress("f", ["a", "b"]), "INVALID_ROLE");
    refuses(() => allocator.removeAgent("x"), "UNKNOWN_ID");
    refuses(() => allocator.accept({ ...offer, frameworkId: "g" }), "UNKNOWN_ID");
    refuses(() => allocator.accept({ ...offer, resources: "cpus:4.001" }), "NOT_HELD", /cpus:4.001 is not offered/);
    refuses(() => allocator.decline({ ...offer, role: "b" }), "NOT_HELD");
    refuses(() => allocator.decline(offer, -1), "INVALID_ARGUMENT");
    refuses(() => allocator.release(offer), "NOT_HELD");
    refuses(() => allocator.setWeight("a", 0), "INVALID_ARGUMENT");
    refuses(() => allocator.setQuota("a", { guarantees: "cpus:2", limits: "cpus:1" }), "INVALID_ARGUMENT");
    refuses(
      () => allocator.apply(offer, { type: "RESERVE", reserve: { resources: [scalar("cpus", 5, reservedFor("a"))] } }),
      "INVALID_OPERATION",
    );
    assert.equal(JSON.stringify(allocator.metrics()), before);
    same(allocator.offered("f", "a", "a0"), offer.resources);
  });

  test("a shared volume cannot be destroyed while another holds it", () => {
    const shared = volume("v", 8, { shared: {}, ...reservedFor("a") });
    const allocator = setUp({ f: "a", g: "a" }, [[shared]], { minAllocatable: [] });
    const [first, second] = allocator.allocate();
    const destroy = { type: "DESTROY", destroy: { volumes: [shared] } };
    refuses(() => allocator.apply(first, destroy), "INVALID_OPERATION", /elsewhere/);
    allocator.decline(second, 0);
    same(allocator.apply(first, destroy).resources, scalar("disk", 8, reservedFor("a")));
  });

  test("offers and totals are the caller's to change", () => {
    const total = Resources.parse("cpus:4");
    const allocator = setUp({ f: "a" }, [total]);
    total.subtract("cpus:1");
    const [offer] = allocator.allocate();
    offer.resources.subtract("cpus:1");
    allocator.decline(offer, 0);
    same(allocator.offered("f", "a", "a0"), "cpus:1");
    same(offer.resources, "cpus:3");
  });

  test("agents added with the very same values are independent", () => {
    const allocator = new Allocator();
    const total = Resources.parse("cpus:4");
    const usage = { frameworkId: "f", role: "*", resources: Resources.parse("cpus:2") };
    for (const id of "abc") allocator.addAgent(id, total, { used: [usage] });
    usage.resources.subtract("cpus:1");
    for (const id of "de") allocator.addAgent(id, total.add("cpus:1"), { used: [usage, usage, usage] });
    allocator.release({ ...usage, agentId: "a" });
    assert.deepEqual(
      [..."abcde"].map((id) => allocator.available(id).cpus()),
      [3, 2, 2, 2, 3],
    );
    assert.deepEqual(
      [..."abcde"].map((id) => allocator.allocated("f", "*", id).cpus()),
      [1, 2, 2, 3, 3],
    );
  });

  test("reuse overwrites the array and its offers", () => {
    const allocator = setUp({ f: "a" }, ["cpus:1", "cpus:2"]);
    const offers = allocator.allocate();
    const [first, second] = offers;
    allocator.decline(second, 0);
    assert.equal(allocator.allocate(offers), offers);
    assert.deepEqual(summary(offers), ["f a1 cpus:2"]);
    assert.equal(offers[0], first);
    for (const agentId of ["a0", "a1"]) allocator.decline({ ...first, agentId, resources: "cpus:1" }, 0);
    assert.equal(allocator.allocate(offers)[1], second);
  });

  test("without filterGpus, an agent's gpus and all else go to a framework that lacks the capability", () => {
    const total = [{ cpus: 1, gpus: 1, mem_revocable: 64 }];
    assert.deepEqual(setUp({ f: "a" }, total).allocate(), []);
    assert.deepEqual(summary(setUp({ f: "a" }, total, { filterGpus: false }).allocate()), ["f a0 cpus:1; gpus:1"]);
    refuses(() => setUp({}, [], { filterGpus: "false" }), "INVALID_ARGUMENT", /filterGpus/);
  });

  test("the random order is decided by the seed", () => {
    const orderFor = (seed) =>
      summary(setUp({ f: "a" }, Array(12).fill("cpus:1"), { agentOrder: "random", seed }).allocate());
    assert.deepEqual(orderFor(7), orderFor(7));
    assert.notDeepEqual(orderFor(7), orderFor(8));
    assert.deepEqual(orderFor(0).sort(), orderFor(8).sort());
  });

  test("a clock that throws or calls back in corrupts nothing", () => {
    let onTick = () => assert.fail("broken clock");
    const allocator = setUp({ f: "a" }, ["cpus:1"], { now: () => (onTick(), 0) });
    const [offer] = allocator.allocate();
    assert.throws(() => allocator.decline(offer), /broken clock/);
    onTick = () => allocator.accept(offer);
    refuses(() => allocator.decline(offer), "NOT_HELD");
    same(allocator.allocated("f", "a", "a0"), "cpus:1");
  });

  test("metrics show the backlog, shares, quota and cycle times, and nothing once all has gone", () => {
    let clock = 0;
    const allocator = setUp({ f: "__proto__" }, ["cpus:4", "cpus:4"], { now: () => clock });
    allocator.setQuota("__proto__", { limits: "cpus:6" });
    assert.equal(allocator.metrics().changedAgents, 2);
    allocator.decline(allocator.allocate()[1], 10);
    const { cycles, roles, ...counts } = JSON.parse(JSON.stringify(allocator.metrics()));
    assert.deepEqual(counts, { agents: 2, frameworks: 1, offers: 1, filters: 1, changedAgents: 1 });
    const quota = { guarantees: {}, limits: { cpus: 6 }, consumed: { cpus: 4 } };
    assert.deepEqual(Object.entries(roles), [["__proto__", { share: 0.5, weight: 1, held: { cpus: 4 }, quota }]]);
    assert.ok(
      cycles.count === 1 && cycles.lastMs > 0 && cycles.lastMs === cycles.medianMs && cycles.lastMs === cycles.p99Ms,
    );
    clock = 10_000;
    assert.deepEqual(summary(allocator.removeFramework("f")), ["f a0 cpus:4"]);
    allocator.setQuota("__proto__", {});
    assert.deepEqual([allocator.metrics().filters, allocator.metrics().roles], [0, {}]);
  });
});
