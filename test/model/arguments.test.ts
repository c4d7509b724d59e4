// Every documented method, called with arguments of every wrong kind.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as library from "../../src/index.js";
import { offerOf, scalar } from "../support/builders.js";
import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";

const { Allocator, Cluster, Demand, FairScheduler, Limits, OfferPool, Quantities, Ranges, ResourceError, Resources } =
  library;
const TOTAL = "cpus:4;mem:64;ports:[1-9]";
const FIELDS =
  `roles capabilities suppressed used attributes frameworkId role agentId appId resources demand guarantees limits weight
  min max policy queues maxAssign strategy hosts now saveAttributes fixed constraints group minAllocatable seed`.split(
    /\s+/,
  );

function after(instance, prepare) {
  prepare(instance);
  return instance;
}

const INSTANCES = {
  Resources: () => Resources.parse(TOTAL),
  Ranges: () => Ranges.from("[1-9]"),
  Quantities: () => Quantities.from("cpus:4"),
  Limits: () => Limits.from("cpus:4"),
  Demand: () => new Demand("cpus:1"),
  Cluster: () => after(new Cluster(), (cluster) => cluster.addAgent("a", TOTAL)),
  OfferPool: () => after(new OfferPool(), (pool) => pool.add(offerOf("a", "a", [scalar("cpus", 4)]))),
  Allocator: () =>
    after(new Allocator(), (allocator) => {
      allocator.addFramework("a", { roles: ["a"] });
      allocator.addAgent("a", TOTAL);
      allocator.allocate();
    }),
  FairScheduler: () =>
    after(new FairScheduler(), (scheduler) => {
      scheduler.addAgent("a", TOTAL);
      scheduler.addApp("a", "a");
      scheduler.request("a", new Demand("cpus:1"), 2);
    }),
};

function oddValue(random, depth = 0) {
  const simple = [
    undefined,
    null,
    "a",
    "a",
    "a",
    "b",
    "",
    "cpus:1",
    -1,
    0,
    2,
    0.5,
    NaN,
    1n,
    true,
    Symbol(),
    () => 1,
    new Map(),
    Object.create(null),
  ];
  const choice = random.below(depth < 2 ? 10 : 6);
  if (choice < 5) return random.pick(simple);
  if (choice === 5) return random.pick(Object.values(INSTANCES).slice(0, 5))();
  if (choice === 6) return Array.from({ length: random.below(3) }, () => oddValue(random, depth + 1));
  const base = choice === 7 ? { frameworkId: "a", appId: "a", role: "a", agentId: "a", resources: "cpus:1" } : {};
  return { ...base, [random.pick(FIELDS)]: oddValue(random, depth + 1) };
}

function stateOf(instance) {
  return JSON.stringify(
    instance.toJSON?.() ?? instance.metrics?.() ?? instance.available?.("a") ?? instance.attributes("a"),
  );
}

describe("arguments", (test) => {
  for (const section of readFileSync("docs/reference.md", "utf8").split("\n### ")) {
    const [name] = section.split("\n");
    if (!INSTANCES[name]) continue;
    const methods = [...section.matchAll(/^- `(static )?(\w+)\(/gm)];
    test(`${name} either works, or throws ResourceError and changes nothing`, () => {
      let refused = 0;
      forSeeds(200 * methods.length, (random) => {
        const [, isStatic, method] = random.pick(methods);
        const instance = INSTANCES[name]();
        const before = stateOf(instance);
        const args = Array.from({ length: random.below(4) }, () => oddValue(random));
        try {
          if (method === "constructor") new library[name](...args);
          else (isStatic ? library[name] : instance)[method](...args);
        } catch (error) {
          assert.ok(error instanceof ResourceError, `${method}: ${error.stack}`);
          assert.equal(stateOf(instance), before, method);
          refused++;
        }
      });
      assert.ok(refused > 0);
    });
  }
});
