import assert from "node:assert/strict";
import { Demand, Quantities, Resources } from "../../src/index.js";
import { mountDisk, ranges, reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const take = (pool, amounts, options) => Resources.from(pool).take(new Demand(amounts, options));

describe("take", (test) => {
  test("eighty tasks of 0.1 cpu fit in 8 cpus", () => {
    const pool = Resources.parse("cpus:8");
    const demand = new Demand("cpus:0.1");
    assert.equal(pool.howMany(demand), 80);
    for (let i = 0; i < 80; i++) same(pool.take(demand), "cpus:0.1");
    assert.ok(pool.isEmpty());
  });

  test("fixed ports are found when split over roles", () => {
    const taken = take("ports(eng):[79-80];ports:[81-90]", "", { fixed: "ports:[80-81]", role: "eng/web" });
    same(taken, "ports(eng):[80];ports:[81]");
  });

  test("a fixed port is not also handed out as an any-port", () => {
    same(take("ports:[80-82]", "ports:2", { fixed: "ports:[80]" }), "ports:[80-82]");
    assert.equal(take("ports:[80-81]", "ports:2", { fixed: "ports:[80]" }), undefined);
    assert.equal(take("ports:[80];ports(eng):[80]", "ports:1", { fixed: "ports:[80]", role: "eng" }), undefined);
  });

  test("another role's reservation, a volume, a whole disk and a revocable entry are not used", () => {
    const pool = [
      scalar("disk", 8, reservedFor("ops")),
      volume("v", 8),
      mountDisk("/m", 8),
      scalar("disk", 8, { revocable: {} }),
    ];
    assert.equal(take(pool, "disk:8", { role: "eng" }), undefined);
    assert.deepEqual(Resources.from(pool).shortfall(new Demand("disk:8")), [
      { name: "disk", wanted: 8, available: 0, offLimits: 32 },
    ]);
    assert.equal(take("cpus(eng/web):1;cpus(engx):1", "cpus:1", { role: "eng" }), undefined);
  });

  test("members go lowest first, across entries and in sets", () => {
    same(
      take("ports(a):[1,5];ports(a/b):[3,7];ports:[0]", "ports:3", { role: "a/b" }),
      "ports(a):[1,5];ports(a/b):[3]",
    );
    same(take("gpu:{z9,b,a}", "gpu:1", { fixed: "gpu:{a}" }), "gpu:{a,b}");
    same(take("ids:[0-4294967295]", "ids:4294967296"), "ids:[0-4294967295]");
  });

  test("what is taken keeps its role, reservation and allocation", () => {
    const metadata = { ...reservedFor("eng"), allocation_info: { role: "eng/web" } };
    const taken = take([scalar("cpus", 4, metadata), ranges("ports", [[5, 9]], metadata)], "cpus:1;ports:1");
    assert.deepEqual(taken.toJSON(), [scalar("cpus", 1, metadata), ranges("ports", [[5, 5]], metadata)]);
  });

  test("a failed take changes neither the pool nor reuse", () => {
    const [pool, reuse] = [Resources.parse("cpus:4;ports:[1]"), Resources.parse("mem:1")];
    assert.equal(pool.take(new Demand("cpus:1;ports:2"), reuse), undefined);
    same(pool, "cpus:4;ports:[1]");
    same(reuse, "mem:1");
    assert.equal(pool.take(new Demand("cpus:1"), reuse), reuse);
    same(reuse, "cpus:1");
    refuses(() => pool.take(new Demand("cpus:1"), pool), "INVALID_ARGUMENT");
  });

  test("howMany divides", () => {
    assert.equal(Resources.parse("mem:9e12").howMany(new Demand("mem:0.001")), 9e15);
    assert.equal(Resources.parse("cpus:1").howMany(new Demand("")), Infinity);
  });

  test("shortfall names a missing fixed port", () => {
    const demand = new Demand("cpus:1", { fixed: "ports:[80,443]" });
    assert.deepEqual(Resources.parse("cpus:1;ports:[80-100];ports(ops):[400-500]").shortfall(demand), [
      { name: "ports", wanted: 2, available: 1, offLimits: 1, missing: "ports:[443-443]" },
    ]);
  });

  test("a demand survives JSON", () => {
    const constraints = [
      { attribute: "os", in: ["b", "a"] },
      { attribute: "os", notIn: [1] },
      { attribute: "rack", maxPerValue: 2 },
    ];
    const demand = new Demand("cpus:1", { fixed: "ports:[80];gpu:{a}", role: "eng", constraints, group: "g" });
    const { amounts, options } = JSON.parse(JSON.stringify(demand));
    assert.deepEqual(new Demand(amounts, options).toJSON(), demand.toJSON());
    same(take("cpus(eng):2;ports:[79-81];gpu:{a,b}", amounts, options), "cpus(eng):1;ports:[80];gpu:{a}");
  });

  test("every option survives JSON, and no object of the caller's is kept", () => {
    const options = {
      revocable: true,
      reserved: { labels: { b: "1", a: "" } },
      disk: { type: "PATH", root: "/a", profile: "fast" },
      volumes: ["w", "v"],
      ports: { http: 0, admin: 81 },
      pick: { ports: { within: [[10, 20]], random: true } },
    };
    const demand = new Demand("disk:1;ports:1", options);
    const text = JSON.stringify(demand);
    for (const { reserved, disk, volumes, ports } of [options, demand.toJSON().options]) {
      reserved.labels.a = disk.root = volumes[0] = "changed";
      ports.http = 5;
    }
    assert.equal(JSON.stringify(demand), text);
    const { amounts, options: saved } = JSON.parse(text);
    assert.equal(JSON.stringify(new Demand(amounts, saved)), text);
    assert.deepEqual(amounts, { disk: 1, ports: 1 });
    assert.deepEqual(saved.pick, { ports: { contiguous: false, random: true, within: "[10-20]" } });
  });

  test("of a Resources, the scalars are amounts and the members are fixed", () => {
    const task = Resources.parse("cpus(eng):1;cpus:0.5;ports(eng):[81];gpu:{b}");
    same(take("cpus:4;ports:[80-90];gpu:{a,b}", task, { fixed: "ports:[85]" }), "cpus:1.5;ports:[81,85];gpu:{b}");
  });

  test("an amount that would vanish, or split a gpu or a port, is refused", () => {
    for (const tiny of ["cpus:0.0004;mem:1", { cpus: 1e-12 }, [["cpus", 0.0004]], [scalar("cpus", 0.0004)]]) {
      refuses(() => new Demand(tiny), "INVALID_RESOURCE", /rounds to nothing/);
    }
    for (const half of ["gpus:0.5", { gpus: 1.5 }, Quantities.from("gpus:0.5"), Resources.from("gpus:0.5")]) {
      refuses(() => take("gpus:4", half), "INVALID_ARGUMENT", /gpus must be whole/);
    }
    same(take("cpus:1;gpus:4", { cpus: 0, gpus: 0.1 * 3 * 10 }), "gpus:3");
  });

  test("an unknown option is refused", () => {
    for (const typo of ["roles", "Role", "constriants", "revokable", "name"]) {
      refuses(() => new Demand("cpus:1", { group: "g", [typo]: "x" }), "INVALID_ARGUMENT", new RegExp(typo));
    }
  });

  test("a bad demand is refused when it is made", () => {
    refuses(() => new Demand("ports:[80-80]"), "SYNTAX", /ports:2/);
    refuses(() => new Demand("cpus(eng):1"), "SYNTAX");
    refuses(() => new Demand("ports:1.5"), "INVALID_ARGUMENT", /whole/);
    refuses(() => new Demand("cpus:1", { role: "a b" }), "INVALID_ROLE");
    const constraints = [
      [{ attribute: "a" }],
      [{ attribute: "a", in: "x" }],
      [{ attribute: "a", maxPerValue: 0 }],
      [null],
    ];
    for (const options of [
      { fixed: "cpus:1" },
      { roles: ["a"] },
      ...["all", "toString", true, null, {}, { labels: [] }, { labels: { a: 1 } }].map((reserved) => ({ reserved })),
      ...["PATH", { type: "RAW" }, { type: "PATH", path: "/a" }].map((disk) => ({ disk })),
      ...["v", [1], ["v", "v"]].map((volumes) => ({ volumes })),
      ...[[80], { a: -1 }, { a: 1.5 }, { a: "80" }, { a: 65536 }].map((ports) => ({ ports })),
      ...[{ random: true }, { port: {} }, { ports: { random: 1 } }, { ports: { lowest: true } }].map((pick) => ({
        pick,
      })),
      null,
      ...constraints.map((list) => ({ constraints: list })),
    ]) {
      refuses(() => new Demand("disk:1;ports:1", options), "INVALID_ARGUMENT");
    }
    refuses(() => new Demand("cpus:1", { disk: { type: "MOUNT" } }), "INVALID_ARGUMENT", /disk:1024/);
    refuses(() => Resources.from().take("cpus:1"), "INVALID_ARGUMENT", /new Demand/);
  });
});
