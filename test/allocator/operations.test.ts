import assert from "node:assert/strict";
import { Resources } from "../../src/index.js";
import { setUp } from "../support/allocators.js";
import { mountDisk, reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const DB = reservedFor("db");
const LABELLED = reservedFor("db", "x");
const LATER = /only in a later call: operation 1/;
const STATIC = { reservations: [{ type: "STATIC", role: "db" }] };
const LIVE = volume("live", 8, DB);
const SHARED = volume("shared", 8, { ...DB, shared: {} });
const withDisk = (entry, disk) => ({ ...entry, disk: { ...entry.disk, ...disk } });
const MOUNTED = withDisk(volume("mounted", 8, DB), mountDisk("/a", 8).disk);
const TOTAL = Resources.from("cpus:4;gpus:0;disk:100;mem(db):64").plus([
  scalar("cpus", 1, { revocable: {} }),
  scalar("cpus", 1, { provider_id: { value: "p" } }),
  scalar("disk", 100, DB),
  scalar("disk", 100, STATIC),
  LIVE,
  SHARED,
  MOUNTED,
]);

const reserve = (...resources) => ({ type: "RESERVE", reserve: { resources } });
const unreserve = (...resources) => ({ type: "UNRESERVE", unreserve: { resources } });
const create = (...volumes) => ({ type: "CREATE", create: { volumes } });
const destroy = (...volumes) => ({ type: "DESTROY", destroy: { volumes } });
const grow = (volume, addition) => ({ type: "GROW_VOLUME", grow_volume: { volume, addition } });
const shrink = (volume, value) => ({ type: "SHRINK_VOLUME", shrink_volume: { volume, subtract: { value } } });
const move = (from, to) => ({ type: "RESERVE", reserve: { source: [from].flat(), resources: [to].flat() } });

function offered(total = TOTAL, capabilities = ["SHARED_RESOURCES", "REVOCABLE_RESOURCES", "GPU_RESOURCES"]) {
  const allocator = setUp({}, [total]);
  allocator.addFramework("f", { roles: ["db"], capabilities });
  return [allocator, allocator.allocate()[0]];
}

const REFUSED = {
  "undoing a static reservation": [unreserve(scalar("mem", 1, STATIC)), /statically/],
  "the same, by number": [{ ...unreserve(scalar("mem", 1, STATIC)), type: 3 }, /statically/],
  "the same, through a source": [move(scalar("mem", 1, STATIC), scalar("mem", 1, DB)), /static reservation/],
  "unreserving under a live volume": [unreserve(LIVE), /destroy it/],
  "reserving for another role": [reserve(scalar("cpus", 1, reservedFor("web"))), /offer's role/],
  "reserving for a role below": [reserve(scalar("cpus", 1, reservedFor("db/x"))), /offer's role/],
  "reserving statically": [reserve(scalar("cpus", 1, STATIC)), /not a dynamic/],
  "reserving what is revocable": [reserve(scalar("cpus", 1, { ...DB, revocable: {} })), /revocable/],
  "reserving from two providers": [
    reserve(scalar("cpus", 1, DB), scalar("cpus", 1, { ...DB, provider_id: { value: "p" } })),
    /one provider/,
  ],
  "a source that is something else": [move(scalar("cpus", 1), scalar("fpgas", 1, DB)), /differ only/],
  "a source that mixes reservations": [
    move([scalar("cpus", 1), scalar("disk", 1, DB)], [scalar("cpus", 1, LABELLED), scalar("disk", 1, LABELLED)]),
    /mix reservations/,
  ],
  "a source for mixed reservations": [
    move([scalar("cpus", 1), scalar("disk", 1)], [scalar("cpus", 1, DB), scalar("disk", 1, LABELLED)]),
    /mix reservations/,
  ],
  "destroying what has just grown": [[grow(LIVE, scalar("disk", 2, DB)), destroy(volume("live", 10, DB))], LATER],
  "destroying what has just shrunk": [[shrink(LIVE, 2), destroy(volume("live", 6, DB))], LATER],
  "resizing twice": [[grow(LIVE, scalar("disk", 2, DB)), shrink(volume("live", 10, DB), 1)], LATER],
  "using the disk that a shrink has just freed": [[shrink(LIVE, 2), unreserve(scalar("disk", 101, DB))], LATER],
  "another role's allocation": [
    reserve(scalar("cpus", 1, { ...DB, allocation_info: { role: "web" } })),
    /not of an offer/,
  ],
  "a persistence id that is in use": [create(volume("live", 4, DB)), /already has a volume "live"/],
  "the very same volume again": [create(LIVE), /already has/],
  "the very same shared volume again": [create(SHARED), /how much disk/],
  "the id under another reservation of the role": [create(volume("live", 4, STATIC)), /already has/],
  "one id twice": [create(volume("new", 4, DB), volume("new", 2, DB)), /already has/],
  "one id in two operations": [[create(volume("new", 4, DB)), create(volume("new", 4, DB))], /already has/],
  "an id that repeats only for a while": [[create(volume("live", 4, DB)), destroy(LIVE)], /already has/],
  "a volume on unreserved disk": [create(volume("new", 4)), /reserved disk/],
  "a volume with no mount": [create(withDisk(volume("new", 4, DB), { volume: undefined })), /mode RW/],
  "a read-only volume": [
    create(withDisk(volume("new", 4, DB), { volume: { container_path: "d", mode: "RO" } })),
    /mode RW/,
  ],
  "an id with a slash": [create(volume("a/b", 4, DB)), /directory/],
  "growing by nothing": [grow(LIVE, scalar("disk", 0, DB)), /more than 0/],
  "growing from other disk": [grow(LIVE, scalar("disk", 1)), /not more of the disk/],
  "growing a shared volume": [grow(SHARED, scalar("disk", 1, DB)), /shared/],
  "shrinking by nothing": [shrink(LIVE, 0), /more than 0/],
  "shrinking to nothing": [shrink(LIVE, 8), /less than all/],
  "shrinking a MOUNT disk": [shrink(MOUNTED, 1), /MOUNT/],
};

describe("Allocator.apply", (test) => {
  for (const [name, [operations, message]] of Object.entries(REFUSED)) {
    test(`refuses ${name}`, () => {
      const [allocator, offer] = offered();
      refuses(() => allocator.apply(offer, operations), "INVALID_OPERATION", message);
      same(allocator.total("a0"), TOTAL);
      same(allocator.offered("f", "db", "a0"), TOTAL);
    });
  }

  test("refuses part of a gpu, and a shared volume without the capability", () => {
    const [allocator, offer] = offered([scalar("cpus", 1), scalar("gpus", 1), scalar("disk", 8, DB)], [3]);
    refuses(() => allocator.apply(offer, reserve(scalar("gpus", 0.5, DB))), "INVALID_OPERATION", /whole/);
    refuses(() => allocator.apply(offer, create(SHARED)), "INVALID_OPERATION", /SHARED_RESOURCES/);
  });

  test("refuses the id of a volume that a task is using, but not that of another role's", () => {
    const [allocator, offer] = offered(TOTAL.plus(volume("theirs", 8, reservedFor("web"))));
    allocator.accept({ ...offer, resources: [LIVE] });
    const rest = { ...offer, resources: offer.resources.minus([LIVE]) };
    refuses(() => allocator.apply(rest, create(volume("live", 4, DB))), "INVALID_OPERATION", /already has/);
    assert.ok(allocator.apply(rest, create(volume("theirs", 4, DB))).resources.contains(volume("theirs", 4, DB)));
  });

  test("moves a reservation, mixes them where there is no source, and goes on past a resize", () => {
    const [allocator, offer] = offered([scalar("cpus", 2), scalar("disk", 4, DB), LIVE]);
    const { resources } = allocator.apply(offer, [
      shrink(LIVE, 2),
      reserve(scalar("cpus", 1, DB), scalar("cpus", 1, LABELLED)),
      move([scalar("cpus", 1, DB), scalar("disk", 4, DB)], [scalar("cpus", 1, LABELLED), scalar("disk", 4, LABELLED)]),
    ]);
    const labelled = [scalar("cpus", 2, LABELLED), scalar("disk", 4, LABELLED)];
    same(resources, [...labelled, scalar("disk", 2, DB), volume("live", 6, DB)]);
  });

  test("refines a static reservation through a source", () => {
    const allocator = setUp({ f: "db/x" }, ["cpus(db):1"]);
    const refined = scalar("cpus", 1, { reservations: [...STATIC.reservations, ...reservedFor("db/x").reservations] });
    same(allocator.apply(allocator.allocate()[0], move(scalar("cpus", 1, STATIC), refined)).resources, [refined]);
  });

  test("takes a volume through its whole life, with allocation_info, without it, or with some of each", () => {
    const allocated = (entry) => ({ ...entry, allocation_info: { role: "db" } });
    const asIs = (entry) => entry;
    for (const [odd, even] of [
      [allocated, allocated],
      [asIs, asIs],
      [allocated, asIs],
    ]) {
      const [allocator, offer] = offered("cpus:1;disk:100");
      const grown = allocator.apply({ ...offer, resources: offer.resources.allocate("db") }, [
        reserve(odd(scalar("disk", 50, DB))),
        create(even(volume("v", 10, DB))),
        grow(odd(volume("v", 10, DB)), even(scalar("disk", 20, DB))),
      ]);
      const made = allocator.apply(grown, shrink(odd(volume("v", 30, DB)), 5));
      same(made.resources, [scalar("cpus", 1), scalar("disk", 50), scalar("disk", 25, DB), volume("v", 25, DB)]);
      same(allocator.total("a0"), made.resources);
      const again = [destroy(odd(volume("v", 25, DB))), create(even(volume("v", 5, DB)))];
      allocator.apply(made, [...again, destroy(odd(volume("v", 5, DB))), unreserve(even(scalar("disk", 50, DB)))]);
      same(allocator.total("a0"), "cpus:1;disk:100");
    }
  });
});
