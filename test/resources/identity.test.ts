import assert from "node:assert/strict";
import { Resources } from "../../src/index.js";
import { ranges, reservedFor, scalar, volume } from "../support/builders.js";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { forSeeds } from "../support/random.js";
import { randomResource, randomResources } from "../support/random-resources.js";
import { describe } from "../support/suite.js";

const byText = (a, b) => (a === b ? 0 : a < b ? -1 : 1);

function tidy(labels) {
  const all = labels?.labels?.map(({ key, value }) => (value ? { key, value } : { key }));
  return all ? { labels: all.sort((a, b) => byText(a.key, b.key) || byText(a.value ?? "", b.value ?? "")) } : labels;
}

/** The slow definition of identity, and of canonical order. */
function textOf(json, withDetails = false) {
  const labelsOf = withDetails ? (labels) => labels : tidy;
  const { source, persistence, volume } = json.disk ?? {};
  const isWhole =
    persistence || ["MOUNT", "BLOCK"].includes(source?.type) || (source?.type === "RAW" && "id" in source);
  return JSON.stringify([
    json.name,
    json.type,
    json.reservations?.map((r) => [r.role, r.type, "principal" in r ? [r.principal] : 0, labelsOf(r.labels) ?? 0]) ?? 0,
    json.allocation_info ?? 0,
    json.disk
      ? [
          source ? { ...source, metadata: labelsOf(source.metadata) } : 0,
          (withDetails ? persistence : persistence && { id: persistence.id }) ?? 0,
          (withDetails && volume) || 0,
        ]
      : 0,
    json.provider_id ? [json.provider_id.value] : 0,
    json.revocable ? 1 : 0,
    json.shared ? 1 : 0,
    isWhole ? json.scalar.value : 0,
    0,
  ]);
}

function checkOrder(value) {
  const written = value.toJSON();
  const compare = (a, b) => byText(textOf(a), textOf(b)) || byText(textOf(a, true), textOf(b, true));
  assert.deepEqual(written, written.toSorted(compare));
}

/** Every way to change one string of an object, or to leave out one field. */
function* variantsOf(json) {
  for (const [field, value] of Object.entries(json)) {
    const replaced = (other) => Object.assign(Array.isArray(json) ? [...json] : { ...json }, { [field]: other });
    if (typeof value === "string") yield replaced(`${value}x`);
    if (typeof value === "object") for (const variant of variantsOf(value)) yield replaced(variant);
    if (!Array.isArray(json)) yield JSON.parse(JSON.stringify(replaced(undefined)));
  }
}

describe("identity", (test) => {
  test("each field is given back, and tells entries apart unless it is a detail", () => {
    let compared = 0;
    forSeeds(150, (random) => {
      const json = randomResource(random);
      const value = Resources.from(json);
      for (const variant of variantsOf(json)) {
        if (Resources.validate(variant) || JSON.stringify(variant).match(/"labels":\[\]|ranges":\{\}|set":\{\}/))
          continue;
        disturb(random);
        assert.deepEqual(Resources.from(variant).toJSON(), [variant]);
        const isSame = textOf(variant) === textOf(json) && String(variant.set?.item) === String(json.set?.item);
        assert.equal(value.equals(variant), isSame, JSON.stringify([json, variant]));
        compared++;
      }
    });
    assert.ok(compared > 500);
  });

  test("output is in the order of the entries' JSON", () => {
    forSeeds(200, (random) => {
      checkOrder(Resources.from(randomResources(random, random.pick([3, 40]))));
    });
  });

  test("that order holds, and nothing is lost, whatever was written before", () => {
    forSeeds(20, (random) => {
      const pool = randomResources(random, 80).filter(({ type, shared }) => type !== "SET" && !shared);
      const volumes = Array.from({ length: 4 }, () => volume("twin", 1));
      for (let step = 0; step < 10; step++) {
        disturb(random);
        const share = random.pick([0.1, 0.3, 1]);
        const value = Resources.from([...pool, ...volumes].filter(() => random.chance(share)));
        checkOrder(value);
        assert.ok(value.equals(value.toJSON()));
      }
    });
  });

  test("relabelling gives what reading the changed objects gives", () => {
    const pushed = { type: "DYNAMIC", role: "r/s/t/u", labels: { labels: [{ key: "b" }, { key: "a" }] } };
    forSeeds(150, (random) => {
      const value = Resources.from(randomResources(random, random.pick([2, 30]))).allocatableTo("r/s/t");
      const changed = (change) => value.toJSON().map((json) => ({ ...json, ...change(json) }));
      disturb(random);
      assert.ok(value.allocate("q").equals(changed(() => ({ allocation_info: { role: "q" } }))));
      assert.ok(value.unallocate().equals(changed(() => ({ allocation_info: null }))));
      assert.ok(value.toUnreserved().equals(changed(() => ({ reservations: [] }))));
      const refined = value.pushReservation(pushed);
      const expected = changed(({ reservations = [] }) => ({ reservations: [...reservations, pushed] }));
      assert.deepEqual(refined.toJSON(), Resources.from(expected).toJSON());
      disturb(random);
      assert.deepEqual(refined.popReservation().toJSON(), value.toJSON());
      for (const [role, part] of value.reservations()) same(part, value.reserved(role));
      assert.ok(Resources.sum(value.reservations().values()).equals(value.reserved()));
    });
  });

  test("of entries that merge, the same one keeps its label order whichever was seen first", () => {
    for (const [prefix, order] of [
      ["one", [0, 1]],
      ["two", [1, 0]],
    ]) {
      const labels = [{ key: `${prefix}A` }, { key: `${prefix}B` }];
      const entries = [labels, labels.toReversed()].map((labels, i) =>
        scalar("cpus", 1, {
          reservations: [{ type: "DYNAMIC", role: "r", labels: { labels } }],
          allocation_info: { role: `r/${i}` },
        }),
      );
      const [merged] = Resources.from(order.map((i) => entries[i])).unallocate();
      assert.deepEqual(merged.reservations[0].labels.labels, labels);
    }
  });

  test("what is found is part of the pool, and is the targets but for reservations", () => {
    forSeeds(300, (random) => {
      const pool = Resources.from(randomResources(random, 25));
      const part = pool.filter(() => random.chance(0.3)).toUnreserved();
      const targets = random.chance(0.5) ? part : part.pushReservation({ type: "STATIC", role: "r" });
      const found = pool.find(targets);
      assert.ok(pool.contains(found) && found.toUnreserved().equals(part));
      assert.equal(pool.find(pool.toUnreserved().plus("cpus:0.001")), undefined);
    });
  });

  test("two labels of one role that want the same port need it twice", () => {
    const targets = ["a", "b"].map((label) => ranges("ports", [[80, 80]], reservedFor("eng", label)));
    assert.equal(Resources.parse("ports(eng):[80-81]").find(targets), undefined);
    same(Resources.parse("ports(eng):[80-81];ports:[80]").find(targets), "ports(eng):[80];ports:[80]");
  });

  test("an operation cannot make a second copy of a port", () => {
    const reserve = {
      source: [scalar("cpus", 1)],
      resources: [scalar("cpus", 1), ranges("ports", [[1, 1]], reservedFor("a"))],
    };
    assert.throws(() => Resources.parse("cpus:1;ports:[1]").apply({ type: "RESERVE", reserve }), /how much ports/);
  });

  test("long lists of operations and of volumes apply in order", () => {
    const count = 300;
    const ids = Array.from({ length: count }, (_, i) => `volume${i}`);
    const reserve = (id) => ({ type: "RESERVE", reserve: { resources: [scalar("disk", 2, reservedFor("eng", id))] } });
    const volumes = ids.map((id) => volume(id, 2, reservedFor("eng", id)));
    const start = Resources.parse(`cpus:1;disk:${2 * count + 1}`);
    const created = start.apply([...ids.map(reserve), { type: "CREATE", create: { volumes } }]);
    same(created, [...volumes, scalar("cpus", 1), scalar("disk", 1)]);
    assert.throws(
      () => created.apply([...volumes, volumes[7]].map((one) => ({ type: "DESTROY", destroy: { volumes: [one] } }))),
      /operation 300: it needs .*volume7.*there is none/,
    );
  });
});
