// Random arithmetic on a few long-lived values, mirrored on a slow twin of plain maps and sorted pairs.
import assert from "node:assert/strict";
import { Resources } from "../../src/index.js";
import { ranges, reservedFor, scalar, volume } from "../support/builders.js";
import { disturb } from "../support/disturb.js";
import { combine, randomPairs } from "../support/slow-ranges.js";

const either = (a, b) => a || b;
const onlyLeft = (a, b) => a && !b;

/** A twin maps an entry's JSON, less its value, to thousandths, copies or pairs. */
function twinOf(entries) {
  return entries.reduce((twin, { scalar, ranges, set, ...rest }) => {
    const metadata = JSON.stringify([
      rest.name,
      rest.reservations,
      rest.disk?.persistence,
      rest.shared,
      rest.revocable,
    ]);
    if (set) return merge(twin, new Map(set.item.map((item) => [metadata + item, [[0, 0]]])), 1);
    if (ranges) return merge(twin, new Map([[metadata, ranges.range.map(({ begin, end }) => [begin, end])]]), 1);
    const entry = rest.disk ? [metadata + scalar.value, 1] : [metadata, Math.round(scalar.value * 1000)];
    return merge(twin, new Map([entry]), 1);
  }, new Map());
}

function merge(left, right, sign) {
  const result = new Map(left);
  for (const [key, value] of right) {
    const merged = Array.isArray(value)
      ? combine(left.get(key) ?? [], value, sign > 0 ? either : onlyLeft)
      : Math.max(0, (left.get(key) ?? 0) + sign * value);
    if (merged === 0 || merged.length === 0) result.delete(key);
    else result.set(key, merged);
  }
  return result;
}

function randomEntry(random, era) {
  const metadata = random.pick([
    {},
    {},
    {},
    reservedFor("eng"),
    reservedFor("ops", `label${era + random.below(2)}`),
    { revocable: {} },
  ]);
  return random.pick([
    () => scalar(random.pick(["cpus", "mem", `name${era}`]), (1 + random.below(4000)) / 1000, metadata),
    () =>
      ranges(random.pick(["ports", "ids"]), combine([], randomPairs(random, random.pick([1, 1, 4])), either), metadata),
    () => ({ name: "zones", type: "SET", set: { item: random.some(["a", "b", "c"]) }, ...metadata }),
    () => volume(`volume${era + random.below(2)}`, random.pick([1, 2]), random.pick([{}, { shared: {} }])),
  ])();
}

export function simulateValues(random, steps) {
  const slots = Array.from({ length: 6 }, () => ({ value: Resources.from(), twin: new Map() }));
  const fresh = (era) => {
    const entries = Array.from({ length: random.below(4) }, () => randomEntry(random, era));
    return { value: Resources.from(entries), twin: twinOf(entries) };
  };
  for (let step = 0; step < steps; step++) {
    disturb(random);
    const target = random.pick(slots);
    const other = random.chance(0.7) ? fresh(step >> 6) : random.pick(slots);
    assert.equal(target.value.contains(other.value), merge(other.twin, target.twin, -1).size === 0);

    const isLarge =
      target.twin.size > 12 || [...target.twin.values()].some((amount) => amount > 20000 || amount.length > 20);
    const hasManyCopies = target.value.persistentVolumes().toJSON().length > 6;
    const op =
      isLarge || hasManyCopies
        ? "reset"
        : random.pick(["add", "add", "plus", "subtract", "minus", "copyFrom", "clone"]);
    if (op === "reset") {
      Object.assign(target, fresh(step >> 6));
    } else if (op === "copyFrom" || op === "clone") {
      target.value = op === "clone" ? other.value.clone() : target.value.copyFrom(other.value);
      target.twin = other.twin;
    } else {
      target.twin = merge(target.twin, other.twin, op === "add" || op === "plus" ? 1 : -1);
      target.value = target.value[op](other.value);
    }
    for (const { value, twin } of [target, random.pick(slots)]) assert.deepEqual(twinOf(value.toJSON()), twin);
  }
}
