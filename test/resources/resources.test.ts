import assert from "node:assert/strict";
import { inspect } from "node:util";
import { Limits, Quantities, Resources } from "../../src/index.js";
import { reservedFor, scalar, volume } from "../support/builders.js";
import { refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

describe("Resources", (test) => {
  test("text means the same each time, whatever was done with its last reading", () => {
    for (let round = 0; round < 2; round++) {
      const copy = Resources.from().copyFrom("cpus:2").add("cpus:2");
      assert.equal(String(Resources.sum(["cpus:2"]).add(copy)), "cpus:6");
      assert.equal(String(Quantities.from("cpus:2").add("cpus:2")), "cpus:4");
      assert.ok(Resources.from("ports:[1-2]").containsQuantities("ports:2"));
      assert.ok(!Resources.from("ports:[1-2]").contains("ports:2"));
    }
  });

  test("scalars are exact thousandths", () => {
    const total = Resources.sum(Array(1000).fill("cpus:0.001")).add("cpus:0.118");
    assert.equal(total.cpus(), 1.118);
    same(Resources.parse("disk:9e15").add("disk:0.001").subtract("disk:9e15"), "disk:0.001");
    same(
      Resources.parse("disk:9.22e15").plus("disk:0.001").allocate("a").unallocate().minus("disk:9.22e15"),
      "disk:0.001",
    );
  });

  test("bad input is refused and changes nothing", () => {
    const value = Resources.parse("cpus:1;disk:9e15;mem:1;ports:[1-2]");
    refuses(() => value.add("mem:1;cpus:abc"), "SYNTAX", /cpus:abc/);
    refuses(() => value.add("cpus:-1"), "INVALID_RESOURCE", /-1/);
    refuses(() => value.subtract("ports:[9-1]"), "INVALID_RESOURCE", /9-1/);
    refuses(() => value.add({ cpus: NaN }), "INVALID_RESOURCE", /NaN/);
    refuses(() => value.add("cpus:1;disk:9e15;mem:1;ports:[3-4]"), "OVERFLOW", /"disk"/);
    refuses(() => value.add(value), "OVERFLOW");
    refuses(() => Resources.parse("disk:9e15;disk:9e15"), "OVERFLOW");
    for (const bad of [null, undefined, 4, new Map([["cpus", 1]]), Promise.resolve()])
      refuses(() => value.add(bad), "INVALID_ARGUMENT");
    same(value, "cpus:1;disk:9e15;mem:1;ports:[1-2]");
  });

  test("output order does not depend on which name was seen first", () => {
    Resources.parse("zzz-order:1");
    assert.equal(
      String(Resources.parse("zzz-order:1;aaa-order(b):1;aaa-order:1")),
      "aaa-order:1; aaa-order(reservations: [(STATIC,b)]):1; zzz-order:1",
    );
    assert.equal(String(Resources.parse("s:{b,a,10}")), "s:{10, a, b}");
  });

  test("a free choice goes by canonical order", () => {
    const pool = Resources.parse("choice(z):1").add("choice(a):1");
    same(pool.shrink("choice:1"), "choice(a):1");
    same(pool.find("choice:1"), "choice(a):1");
  });

  test("find does not give one port to two targets", () => {
    assert.equal(Resources.parse("ports:[80]").find("ports(a):[80];ports(b):[80]"), undefined);
    same(Resources.parse("ports:[80];ports(c):[80]").find("ports(a):[80];ports(b):[80]"), "ports:[80];ports(c):[80]");
  });

  test("each value gives back its own volume details", () => {
    const [data, logs] = [volume("v", 8, {}, "data"), volume("v", 8, {}, "logs")];
    assert.ok(Resources.from(data).equals(logs));
    assert.deepEqual(Resources.from(logs).toJSON(), [logs]);
    assert.deepEqual(Resources.from(logs).plus(data).toJSON(), [data, logs]);
  });

  test("it keeps nothing of the caller's, and hands out nothing of its own", () => {
    const json = volume("v", 8, reservedFor("eng", "label"));
    const before = structuredClone(json);
    const value = Resources.from(json);
    for (const entry of [json, ...value]) {
      entry.reservations[0].labels.labels[0].value = "changed";
      entry.disk.volume.mode = "RO";
    }
    assert.deepEqual(value.toJSON(), [before]);
    for (const copy of [
      value.clone(),
      Resources.from(value),
      value.unallocate(),
      Resources.sum([value]),
      value.apply([]),
    ])
      copy.add("cpus:1");
    assert.deepEqual(value.toJSON(), [before]);
  });

  test("a predicate that throws or changes the value corrupts nothing", () => {
    const value = Resources.parse("cpus:1;mem:2;zones:{a,b}");
    assert.throws(() => value.filter(() => assert.fail("stop")), /stop/);
    const kept = value.filter(({ name }) => value.subtract("mem:1") && name !== "cpus");
    same(kept, "mem:2;zones:{a,b}");
    same(value, "cpus:1;zones:{a,b}");
  });

  test("filter keeps the copies of a shared volume", () => {
    const shared = volume("v", 8, { shared: {} });
    assert.equal(
      Resources.from([shared, shared, scalar("cpus", 1)])
        .filter((entry) => entry.shared)
        .count(shared),
      2,
    );
  });

  test("a list of operations is all or nothing, and says which failed", () => {
    const reserve = { type: "RESERVE", reserve: { resources: [scalar("cpus", 2, reservedFor("eng"))] } };
    const value = Resources.parse("cpus:3");
    refuses(() => value.apply([reserve, reserve]), "INVALID_OPERATION", /operation 1: it needs cpus:2/);
    same(value, "cpus:3");
  });

  test("names such as __proto__ are ordinary", () => {
    const amounts = JSON.parse(`{ "__proto__": 1, "constructor": 2 }`);
    assert.deepEqual(Resources.from(amounts).names(), ["__proto__", "constructor"]);
    assert.deepEqual(Quantities.from(amounts).toJSON(), amounts);
    assert.deepEqual(Limits.from(amounts).toJSON(), amounts);
  });

  test("console.log shows values readably", () => {
    assert.equal(inspect(Resources.parse("cpus:1;ports:[1-2]")), "Resources cpus:1; ports:[1-2]");
    assert.equal(inspect(Quantities.from("cpus:1")), "Quantities cpus:1");
    assert.equal(inspect(Limits.from("gpus:0")), "Limits gpus:0");
  });

  test("quantities change in place", () => {
    const quantities = Quantities.from({ cpus: 1 });
    assert.ok(quantities.add("mem:2").subtract({ cpus: 5 }).equals("mem:2"));
    assert.deepEqual([quantities.get("mem"), quantities.get("cpus")], [2, 0]);
  });
});
