import assert from "node:assert/strict";
import { Allocator, Demand, OfferPool, Resources } from "../../src/index.js";
import { mountDisk, offerOf, reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { checkTask } from "../support/master.js";
import { forSeeds } from "../support/random.js";
import { describe } from "../support/suite.js";

const AGENT = "cpus:4;disk:100;ports:[1-9]";
const labels = { instance: "db-0" };
const withVolume = (id) => ({ labels, volume: { id, containerPath: "data" } });
const DISK = new Demand("disk:10");

/** Each offer is an agent's id, its resources and its role. The offer's id is its position. */
function poolOf(...offers) {
  const pool = new OfferPool();
  offers.forEach(([agentId, total = AGENT, role = "db"], i) => {
    const resources = role ? Resources.from(total).allocate(role) : Resources.from(total);
    pool.add(offerOf(`${i}`, agentId, resources.toJSON(), { role }));
  });
  return pool;
}

describe("OfferPool.reserve", (test) => {
  test("gives a task's resources as they will be, and the operations that make them so", () => {
    const pool = poolOf(["a"]);
    const demand = new Demand("cpus:1;disk:10");
    const placement = pool.reserve(demand, { ...withVolume("v"), principal: "ops" });
    const plain = pool.place(demand);
    const reservation = { type: "DYNAMIC", role: "db", principal: "ops" };
    const own = {
      reservations: [{ ...reservation, labels: { labels: [{ key: "instance", value: "db-0" }] } }],
      allocation_info: { role: "db" },
    };
    const disk = { persistence: { id: "v", principal: "ops" }, volume: { container_path: "data", mode: "RW" } };
    const [cpus, made] = [scalar("cpus", 1, own), scalar("disk", 10, { ...own, disk })];
    assert.deepEqual(placement.resources.toJSON(), [cpus, made]);
    assert.equal(placement.demand, demand);
    const operations = [
      { type: "RESERVE", reserve: { resources: [cpus, scalar("disk", 10, own)] } },
      { type: "CREATE", create: { volumes: [made] } },
    ];
    assert.deepEqual(pool.settle().accept, [
      { agentId: "a", role: "db", offerIds: ["0"], placements: [placement, plain], operations },
    ]);
  });

  test("takes only what is unreserved and not revocable, whatever the demand may use", () => {
    const pool = poolOf(["a", { cpus_revocable: 4 }], ["b", "cpus(db):4"], ["c", "cpus:3;cpus(db):4"]);
    for (const options of [{}, { revocable: true }, { reserved: { labels } }])
      assert.equal(pool.reserve(new Demand("cpus:1", options), { labels }).agentId, "c");
    assert.equal(pool.reserve(new Demand("cpus:1"), { labels }), undefined);
  });

  test("rescind, clear and release take a reservation back", () => {
    const demand = new Demand("cpus:4;disk:10");
    for (const undo of [
      (pool, placement) => assert.deepEqual(pool.rescind("1"), [placement]),
      (pool, placement) => pool.release(placement),
      (pool, placement) => {
        assert.deepEqual(pool.clear(), [placement]);
        pool.add(offerOf("new", "a", Resources.from(AGENT).allocate("db").toJSON(), { role: "db" }));
      },
    ]) {
      const pool = poolOf(["a"], ["a", "mem:1"]);
      const placement = pool.reserve(demand, withVolume("v"));
      assert.equal(pool.place(demand), undefined);
      undo(pool, placement);
      same(pool.place(demand, placement).resources.unallocate(), "cpus:4;disk:10");
      assert.deepEqual(pool.settle().accept[0].operations, []);
    }
  });

  test("counts in the same group as place does", () => {
    const pool = poolOf(["a"], ["b"], ["c"]);
    const demand = new Demand("cpus:1", { constraints: [{ attribute: "hostname", maxPerValue: 1 }] });
    const placed = [pool.place(demand), pool.reserve(demand, { labels }), pool.place(demand)];
    assert.deepEqual([...placed.map(({ agentId }) => agentId), pool.howMany(demand)], ["a", "b", "c", 0]);
  });

  test("passes over offers that have no role to reserve for, and leaves them open", () => {
    const pool = poolOf(["any", AGENT, "*"], ["old", AGENT, null], ["b", "disk:10"]);
    assert.equal(pool.reserve(DISK, { labels }).agentId, "b");
    refuses(() => pool.reserve(DISK, { labels }), "INVALID_ARGUMENT", /no role to reserve for/);
    const { agentId, resources } = pool.reserve(new Demand("disk:100", { role: "web" }), { labels });
    assert.deepEqual([agentId, resources.reserved("web").disk()], ["old", 100]);
    assert.equal(pool.reserve(DISK, { labels }), undefined);
    assert.equal(pool.place(DISK).agentId, "any");
  });

  test("passes over an agent where the volume's id is taken, or the disk would be two entries", () => {
    const having = (role) => Resources.from(AGENT).plus(volume("v", 1, reservedFor(role)));
    const split = [scalar("disk", 5), scalar("disk", 5, { provider_id: { value: "p" } })];
    const pool = poolOf(["a", having("db")], ["b", split], ["c", having("db"), "db/x"], ["c"], ["d"]);
    const agents = ["v", "v", "v", "w"].map((id) => pool.reserve(DISK, withVolume(id))?.agentId);
    assert.deepEqual(agents, ["c", "d", undefined, "a"]);
    assert.deepEqual(
      pool.settle().accept.map(({ role }) => role),
      ["db", "db/x", "db"],
    );
  });

  test("refuses what a master would drop, and places nothing", () => {
    const pool = poolOf(["a"]);
    const cases = [
      [DISK, undefined, /options of reserve/],
      [DISK, {}, /labels must be/],
      [DISK, { labels: {} }, /needs a label/],
      [DISK, { labels: { a: 1 } }, /label "a"/],
      [DISK, { labels, principal: 1 }, /principal/],
      [DISK, { labels, role: "db" }, /"role" is no part/],
      [DISK, { labels, volume: { id: "v", container_path: "d" } }, /"container_path" is no part/],
      ...["", undefined].map((containerPath) => [DISK, { labels, volume: { id: "v", containerPath } }, /a path/]),
      ...["a/b", "..", "", "v".repeat(256), 1].map((id) => [DISK, withVolume(id), /directory/]),
      [new Demand("cpus:1"), withVolume("v"), /ask for some/],
      [new Demand("cpus:1", { volumes: ["v"] }), { labels }, /reserved already/],
      [new Demand(""), { labels }, /nothing to reserve/],
      [new Demand("gpus:0.5"), { labels }, /whole/],
      ["cpus:1", { labels }, /a Demand/],
    ];
    for (const [demand, options, message] of cases)
      refuses(() => pool.reserve(demand, options), "INVALID_ARGUMENT", message);
    refuses(() => pool.reserve(new Demand("cpus:1", { role: "*" }), { labels }), "INVALID_ROLE");
    assert.deepEqual(pool.settle(), { accept: [], decline: ["0"] });
  });

  test("an Allocator takes every operation and launch that settle gives, round after round", () => {
    const path = scalar("disk", 50, { disk: { source: { type: "PATH", path: { root: "/p" } } } });
    const provided = { ...mountDisk("/csi", 30), provider_id: { value: "csi" } };
    const usual = Resources.from("cpus:6;cpus(db):1;gpus:2;disk:60;ports:[1-9];zones:{a,b,c}");
    const kinds = new Set();
    forSeeds(60, (random) => {
      const master = new Allocator();
      master.addFramework("f", { roles: ["db", "db/x", "*"], capabilities: ["GPU_RESOURCES"] });
      for (const id of "abcd") master.addAgent(id, usual.plus(random.some([path, provided, mountDisk("/m", 40)])));
      const pool = new OfferPool({ strategy: random.pick(["first", "pack", "spread"]) });
      for (let round = 0; round < 3; round++) {
        const offers = master.allocate();
        offers.forEach(({ agentId, role, resources }, i) =>
          pool.add(offerOf(`${i}`, agentId, resources.allocate(role).toJSON(), { role })),
        );
        for (let i = 0; i < 6; i++) {
          const amounts = ["disk:20", ...random.some(["cpus:0.7", "gpus:1", "ports:2", "zones:1"])].join(";");
          const demand = new Demand(amounts, { disk: random.pick([undefined, { type: "PATH" }, { type: "MOUNT" }]) });
          if (random.chance(0.25)) pool.place(demand);
          else pool.reserve(demand, random.chance(0.7) ? withVolume(`v${random.below(3)}`) : { labels });
        }
        for (const { offerIds, operations, placements } of pool.settle().accept) {
          const offer = master.apply(offers[offerIds[0]], JSON.parse(JSON.stringify(operations)));
          const left = offer.resources.allocate(offer.role);
          for (const { resources } of placements) {
            checkTask(resources, left);
            left.subtract(resources);
          }
          kinds.add(operations.map(({ type }) => type).join());
        }
        for (const offer of offers)
          master.decline({ ...offer, resources: master.offered("f", offer.role, offer.agentId) }, 0);
      }
    });
    for (const kind of ["", "RESERVE", "RESERVE,CREATE", "RESERVE,RESERVE,CREATE"]) assert.ok(kinds.has(kind), kind);
  });
});
