// A cycle passes over an agent that nobody wanted last time. Each change that could alter that must bring it back.
import assert from "node:assert/strict";
import { setUp, summary } from "../support/allocators.js";
import { reservedFor, volume } from "../support/builders.js";
import { describe } from "../support/suite.js";

const refuse = (allocator) => allocator.decline(allocator.allocate()[0], 10);
const holder = { frameworkId: "f", role: "a", agentId: "other", resources: "cpus:1" };
const holdOther = (allocator) => allocator.addAgent("other", "mem:1", { used: [holder] });
const guarantee = (allocator) => allocator.setQuota("b", { guarantees: "cpus:1" });
const limit = (allocator) => allocator.setQuota("a", { limits: "cpus:1" });

/** What makes the agent unwanted, and what then changes. */
const CHANGES = {
  "a filter expires": [refuse, (_, clock) => (clock.now = 10_000)],
  "a filter is cleared": [refuse, (allocator) => allocator.revive("f")],
  "an offer is declined": [
    (allocator) => allocator.allocate(),
    (allocator) => allocator.decline({ ...holder, agentId: "a0" }, 0),
  ],
  "the total changes": [
    (allocator) => allocator.updateAgent("a0", "mem:1"),
    (allocator) => allocator.updateAgent("a0", "cpus:1"),
  ],
  "a framework comes": [refuse, (allocator) => allocator.addFramework("g", { roles: ["a"] })],
  "a framework lowers its minimum": [
    (allocator) => {
      const min_allocatable_resources = { quantities: [{ quantities: "cpus:2" }] };
      allocator.updateFramework("f", { roles: ["a"], offer_filters: { a: { min_allocatable_resources } } });
    },
    (allocator) => allocator.updateFramework("f", { roles: ["a"] }),
  ],
  "a guarantee is dropped": [guarantee, (allocator) => allocator.setQuota("b", {})],
  "a guarantee is met by a reservation": [guarantee, (allocator) => allocator.addAgent("other", "cpus(b):1")],
  "room appears elsewhere": [guarantee, (allocator) => allocator.addAgent("other", "cpus:1")],
  "a limited role lets go elsewhere": [
    (allocator) => (limit(allocator), holdOther(allocator), allocator.addFramework("g", { roles: ["a"] })),
    (allocator) => allocator.release(holder),
  ],
};

describe("Allocator, after idle cycles", (test) => {
  for (const [name, [block, change]] of Object.entries(CHANGES)) {
    test(`offers the agent when ${name}`, () => {
      const clock = { now: 0 };
      const allocator = setUp({ f: "a" }, ["cpus:1"], { now: () => clock.now });
      block(allocator);
      for (let i = 0; i < 3; i++) assert.deepEqual(allocator.allocate(), []);
      change(allocator, clock);
      assert.match(summary(allocator.allocate()).join(), /^[fg] a0 cpus:1$/);
    });
  }

  test("offers an agent that was held back for a guarantee which the same cycle went on to meet", () => {
    const allocator = setUp({ f: "a/x" }, ["cpus:1", "cpus:1"]);
    allocator.setQuota("a", { guarantees: "cpus:1" });
    assert.deepEqual([allocator.allocate(), allocator.allocate()].map(summary), [["f a0 cpus:1"], ["f a1 cpus:1"]]);
  });

  test("offers a shared volume again in each cycle", () => {
    const allocator = setUp({}, [[volume("v", 8, { ...reservedFor("a"), shared: {} })]], { minAllocatable: [] });
    allocator.addFramework("f", { roles: ["a"], capabilities: ["SHARED_RESOURCES"] });
    for (let i = 0; i < 3; i++) assert.equal(allocator.allocate().length, 1);
  });
});
