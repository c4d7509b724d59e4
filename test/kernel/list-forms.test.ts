// A list is held as pairs or as a bitmap. Nothing that a caller sees may depend on which.
import assert from "node:assert/strict";
import { Demand, Ranges, Resources } from "../../src/index.js";
import { open, restart } from "../../src/kernel/arena.js";
import { views, wasm } from "../../src/kernel/instance.js";
import { ranges, reservedFor } from "../support/builders.js";
import { same } from "../support/checks.js";
import { disturb } from "../support/disturb.js";
import { forSeeds } from "../support/random.js";
import { MAX } from "../support/slow-ranges.js";
import { describe } from "../support/suite.js";

const blockBytes = (value) => views.words[open(value.cell) >> 2];
const sorted = (members) => [...members].sort((a, b) => a - b);
const singles = (members) => [...members].map((member) => [member, member]);
const steps = (first, step, count) => singles(Array.from({ length: count }, (_, i) => first + step * i));
const membersOf = (pairs) =>
  pairs.flatMap(([begin, end]) => Array.from({ length: end - begin + 1 }, (_, i) => begin + i));
const portsOf = (value) => membersOf(value.ports()?.toArray() ?? []);

function randomOperand(random, origin, span) {
  const width = random.pick([span, span, 70]);
  const low = origin + random.below(span - width + 1);
  const longest = random.pick([1, 1, 5, 200]);
  const pairs = Array.from({ length: random.pick([1, 1, 1, 2, 5, 40]) }, () => {
    const begin = low + random.below(width);
    return [begin, Math.min(origin + span - 1, begin + random.below(longest))];
  });
  return random.chance(0.03) ? [...pairs, [2 ** 31, 2 ** 31]] : pairs;
}

describe("the two forms of a list", (test) => {
  test("a bitmap that is emptied from either end sheds its empty words", () => {
    for (const end of ["min", "max"]) {
      const ports = Ranges.from(steps(0, 7, 3000));
      const before = blockBytes(ports);
      for (let i = 0; i < 2000; i++) ports.subtract(ports[end]());
      assert.ok(blockBytes(ports) < before / 2, end);
    }
  });

  test("ports that crowd and thin out again agree with a Set, and leave their neighbours alone", () => {
    forSeeds(30, (random) => {
      const span = random.pick([70, 400, 3000]);
      const origin = random.pick([0, 31000, MAX - span + 1]);
      const neighbours = Resources.from([ranges("ids", steps(5, 3, 9)), ranges("slots", steps(5, 900, 9))]);
      let value = neighbours.clone();
      let twin = new Set();
      for (let step = 0; step < 100; step++) {
        disturb(random);
        const pairs = randomOperand(random, origin, span);
        const members = new Set(membersOf(pairs));
        const operand = Resources.from(pairs.map((pair) => ranges("ports", [pair])));
        const common = [...members].filter((member) => twin.has(member));
        assert.equal(value.contains(operand), common.length === members.size);
        assert.equal(operand.plus(neighbours).contains(value), common.length === twin.size);
        const ports = value.ports() ?? Ranges.from();
        assert.equal(ports.overlaps(pairs), common.length > 0);
        assert.equal(ports.has(pairs[0][0]), twin.has(pairs[0][0]));
        assert.deepEqual(membersOf(ports.intersect(pairs).toArray()), sorted(common));

        const action = random.pick(["add", "add", "plus", "subtract", "subtract", "minus", "take"]);
        if (action === "take") {
          const fixed = random.chance(0.5) ? common : [];
          const others = sorted(twin).filter((member) => fixed.length === 0 || !members.has(member));
          const count = random.pick([1, 3, 70]);
          const taken = value.take(new Demand({ ports: count }, { fixed: [ranges("ports", singles(fixed))] }));
          const expected = others.length < count ? undefined : sorted([...fixed, ...others.slice(0, count)]);
          assert.deepEqual(taken && portsOf(taken), expected);
          for (const member of expected ?? []) twin.delete(member);
        } else {
          value = value[action](operand);
          const isAdded = action === "add" || action === "plus";
          twin = new Set(isAdded ? [...twin, ...members] : [...twin].filter((member) => !members.has(member)));
        }
        assert.deepEqual(portsOf(value), sorted(twin));
        assert.equal(ports.size, membersOf(ports.toArray()).length);
        assert.ok(value.equals(neighbours.plus(ranges("ports", singles(twin)))));
      }
    });
  });

  test("close ranges take a bit a member, whether they are read or come one by one", () => {
    const grown = Ranges.from([[0, 6200]]);
    for (const pair of steps(1, 2, 3000)) grown.subtract([pair]);
    for (const value of [grown, Ranges.from(grown.toArray())]) assert.ok(blockBytes(value) < 900);
    assert.equal(blockBytes(grown.plus([[0, 6200]])), blockBytes(Ranges.from([[0, 6200]])));
  });

  test("a bitmap grows in place at both ends, between its neighbours", () => {
    const neighbours = Resources.from(["ids", "slots", "zones"].map((name) => ranges(name, steps(5, 3, 9))));
    for (const name of ["ids", "slots", "zones"]) {
      const value = neighbours.minus(neighbours.get(name)).add(ranges(name, steps(9000, 2, 9)));
      const outward = steps(9040, 40, 200).flatMap((pair, i) => [pair, [8960 - 40 * i, 8960 - 40 * i]]);
      for (const pair of outward) value.add(ranges(name, [pair]));
      same(value.get(name), [ranges(name, [...steps(9000, 2, 9), ...outward])]);
      same(value.minus(value.get(name)), neighbours.minus(neighbours.get(name)));
    }
  });

  test("a bitmap of full words keeps to a plain array", () => {
    const value = Ranges.from([[0, 999]]).minus(steps(1, 2, 20));
    assert.ok(wasm.pack(open(value.cell)) >> 1 > 0);
    assert.equal(value.size, 980);
  });

  test("a bitmap that was filled in place equals the one range", () => {
    const value = Ranges.from(steps(100, 2, 50));
    value.add([[100, 198]]);
    assert.ok(value.equals("[100-198]") && Ranges.from("[100-198]").equals(value));
    assert.ok(value.subtract("[100-197]").equals("[198-198]"));
    assert.ok(value.subtract("[198-198]").isEmpty());
  });

  test("entries of both forms merge when they lose their reservations, and survive renumbering", () => {
    const parts = [steps(0, 4, 300), steps(2, 4, 300), steps(5000, 5000, 6)];
    const value = Resources.from(parts.map((pairs, i) => ranges("ports", pairs, reservedFor("eng", `part${i}`))));
    restart(true);
    Resources.from(ranges("ports", [[1, 1]], reservedFor("eng", "part2")));
    same(value.toUnreserved(), [ranges("ports", parts.flat())]);
    assert.equal(value.ports().size, 606);
  });
});
