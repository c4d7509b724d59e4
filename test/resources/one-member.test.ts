import assert from "node:assert/strict";
import { Ranges, Resources } from "../../src/index.js";
import { refuses } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { forSeeds } from "../support/random.js";
import { combine, MAX } from "../support/slow-ranges.js";
import { describe } from "../support/suite.js";

const KEEPS = { add: (a, b) => a || b, subtract: (a, b) => a && !b };

const crowded = (first, count) => Array.from({ length: count }, (_, i) => [first + 5 * i, first + 5 * i + 2]);

describe("Ranges, by number", (test) => {
  test("numbers, pairs and takeOne agree with a slow twin, and leave clones alone", () => {
    forSeeds(60, (random) => {
      const span = random.pick([10, 200, 2000]);
      const base = random.pick([0, 31000, MAX - span]);
      const near = () => base + random.below(span + 1);
      let pairs = combine(
        [],
        Array.from({ length: random.pick([0, 3, 60]) }, near).map((m) => [m, m]),
        KEEPS.add,
      );
      const ranges = Ranges.from(pairs);
      for (let step = 0; step < 60; step++) {
        disturb(random);
        const [clone, before] = [random.chance(0.3) && ranges.clone(), pairs];
        const [begin, end] = [near(), near()].sort((a, b) => a - b);
        const method = random.pick(["add", "subtract"]);
        const form = random.pick(["number", "number", "pair", "takeOne"]);
        if (form === "takeOne") {
          assert.equal(ranges.takeOne(), pairs[0]?.[0]);
          if (pairs.length > 0) pairs = combine(pairs, [[pairs[0][0], pairs[0][0]]], KEEPS.subtract);
        } else {
          assert.equal(form === "pair" ? ranges[method](begin, end) : ranges[method](begin), ranges);
          pairs = combine(pairs, [[begin, form === "pair" ? end : begin]], KEEPS[method]);
        }
        assert.deepEqual(ranges.toArray(), pairs);
        assert.deepEqual([ranges.min(), ranges.max()], [pairs[0]?.[0], pairs.at(-1)?.[1]]);
        const isThere = pairs.some(([first, last]) => first <= end && end <= last);
        assert.deepEqual([ranges.contains(end), ranges.overlaps(end)], [isThere, isThere]);
        if (clone) assert.deepEqual(clone.toArray(), before);
      }
    });
  });

  test("a number is added however near the ends of a crowded list it lies", () => {
    const pairs = crowded(1000, 20);
    for (let member = 850; member < 1250; member++)
      assert.deepEqual(Ranges.from(pairs).add(member).toArray(), combine(pairs, [[member, member]], KEEPS.add));
  });

  test("takeOne empties a list of either form, lowest first", () => {
    for (const pairs of [crowded(31000, 900), [0, [1e6, 1e6 + 3], MAX]]) {
      const ranges = Ranges.from(pairs);
      for (const member of ranges.values()) assert.equal(ranges.takeOne(), member);
      assert.deepEqual([ranges.isEmpty(), ranges.takeOne(), ranges.min(), ranges.max()], [true, ...Array(3)]);
    }
  });

  test("takeOne follows a pick", () => {
    const ranges = Ranges.from("1-3, 80-89");
    assert.equal(ranges.takeOne({ within: "85-100" }), 85);
    assert.equal(ranges.takeOne({ within: 85 }), undefined);
    assert.equal(ranges.takeOne({}), 1);
    assert.equal(String(ranges), "[2-3, 80-84, 86-89]");

    const many = Ranges.from("0-999");
    const taken = Array.from({ length: 100 }, () => many.takeOne({ random: true, within: "500-599" }));
    assert.equal(String(many), "[0-499, 600-999]");
    assert.equal(String(Ranges.from(taken)), "[500-599]");
    assert.notDeepEqual(taken, [...Ranges.from(taken).values()]);
    refuses(() => many.takeOne({ lowest: true }), "INVALID_ARGUMENT", /lowest/);
  });

  test("a bad pair is refused and changes nothing", () => {
    const ranges = Ranges.from("1-5");
    for (const method of ["add", "subtract"]) {
      refuses(() => ranges[method](4, 2), "INVALID_RESOURCE", /4-2 ends before it starts/);
      for (const end of [MAX + 1, 2.5, NaN]) refuses(() => ranges[method](2, end), "INVALID_RESOURCE");
      refuses(() => ranges[method](-1, 2), "INVALID_RESOURCE");
      for (const end of ["9", null]) refuses(() => ranges[method](2, end), "INVALID_ARGUMENT", /two numbers/);
      refuses(() => ranges[method]("2", 9), "INVALID_ARGUMENT", /two numbers/);
    }
    for (const method of ["contains", "overlaps"]) refuses(() => ranges[method](1.5), "INVALID_RESOURCE");
    assert.equal(String(ranges), "[1-5]");
  });

  test("no other call drops the second of two numbers, and each still serves as a callback", () => {
    const ranges = Ranges.from("1-5");
    for (const method of ["plus", "minus", "intersect", "contains", "overlaps", "equals"])
      refuses(() => ranges[method](1, 9), "INVALID_ARGUMENT", /\[\[begin, end\]\]/);
    refuses(() => Ranges.from(1, 9), "INVALID_ARGUMENT");
    assert.equal([80, 443].map(Ranges.from).join(), "[80-80],[443-443]");
    assert.equal(Array.from(["1-2", "4"], Ranges.from).join(), "[1-2],[4-4]");
    assert.deepEqual([5, 6].filter(ranges.contains, ranges), [5]);
  });

  test("a frozen value refuses to change", () => {
    const ranges = Object.freeze(Ranges.from("1-5"));
    for (const call of [() => ranges.add(7), () => ranges.subtract(1, 2), () => ranges.takeOne()])
      refuses(call, "INVALID_OPERATION", /frozen/);
    assert.deepEqual([String(ranges), ranges.min(), String(ranges.take(0))], ["[1-5]", 1, "[]"]);
  });

  test("a value that shares its cell since a deep comparison changes alone", () => {
    const ranges = Ranges.from("1-5");
    assert.deepEqual(ranges, Ranges.from("1-5"));
    assert.equal(String(ranges.subtract(3)), "[1-2, 4-5]");
  });
});

describe("a crowded list, changed in place by another", (test) => {
  test("wherever the two lie, and whatever list follows it", () => {
    forSeeds(150, (random) => {
      const listAt = () => crowded(random.below(900), 4 + random.below(random.pick([10, 150])));
      const value = (pairs) => Resources.from({ ports: String(Ranges.from(pairs)) });
      let pairs = listAt();
      const others = Resources.parse("ids:[1-2];ephemeral_ports:[5-6]");
      const resources = value(pairs).add(others);
      for (let step = 0; step < 6; step++) {
        const [method, operand] = [random.pick(["add", "subtract"]), random.chance(0.2) ? pairs : listAt()];
        resources[method](value(operand));
        pairs = combine(pairs, operand, KEEPS[method]);
        assert.equal(String(resources), String(others.plus(value(pairs))));
      }
    });
  });
});
