import { pairsOf, printAmounts, readAmounts, writeAmounts } from "../formats/quantities.js";
import { Cell, contains, equals, minus, NOTHING, seal } from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import { isWithin, maskOf, totalOf } from "../kernel/queries.js";
import { checkString } from "../model/arguments.js";
import { type Entry, quantityNamed } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import { fail, markAsOwn, show } from "../model/error.js";
import { HoldsQuantities, HoldsResources, quantitiesCell } from "./operands.js";
import type { QuantitiesLike } from "./quantities.js";
import { checkCell, INSPECT } from "./value.js";

/** Text such as `"cpus:8;gpus:0"`, or any other form that quantities take. */
export type LimitsLike = Limits | QuantitiesLike;

/** Upper bounds by name, as Mesos's `ResourceLimits`. An absent name is unlimited. Never changes. */
export class Limits {
  /** @internal The limits above zero. */
  readonly amounts: Cell;
  /** @internal Every limited name, those at zero too. */
  readonly mask: Cell;

  /** @internal */
  constructor(amounts = new Cell(), mask = amounts) {
    this.amounts = checkCell(amounts, "Limits");
    this.mask = mask;
  }

  /** A new value. A repeated name is an error, and a zero is kept. */
  static from(limits: LimitsLike = ""): Limits {
    if (limits instanceof Limits) return new Limits(limits.amounts, limits.mask);
    if (limits instanceof HoldsQuantities || limits instanceof HoldsResources) {
      const amounts = seal(quantitiesCell(limits));
      return new Limits(amounts, maskOf(amounts));
    }
    const entries = readAmounts(limits, "limits");
    const names = new Set<string>();
    for (const { descriptor } of entries) {
      if (names.has(descriptor.name)) fail("INVALID_RESOURCE", `${show(descriptor.name)} has two limits; give it one`);
      names.add(descriptor.name);
    }
    return new Limits(build(entries), maskOf(build(entries.map(({ descriptor }) => amountEntry(descriptor, 1)))));
  }

  /** Whether no limit here is below that of `other`. */
  contains(other: LimitsLike): boolean {
    const { amounts, mask } = Limits.from(other);
    return contains(mask, this.mask) && this.leaveRoomFor(amounts, NOTHING);
  }

  /** Whether no quantity passes its limit. */
  containsQuantities(quantities: QuantitiesLike): boolean {
    return this.leaveRoomFor(quantitiesCell(quantities), NOTHING);
  }

  /** Whether both limit the same names, to the same amounts. */
  equals(other: LimitsLike): boolean {
    const { amounts, mask } = Limits.from(other);
    return equals(this.mask, mask) && equals(this.amounts, amounts);
  }

  /** The limit on this name, or undefined if it has none. */
  get(name: string): number | undefined {
    checkString(name, "a name");
    return totalOf(this.mask, quantityNamed(name)) === 0 ? undefined : totalOf(this.amounts, quantityNamed(name));
  }

  /** What is left of each limit, stopping at zero. */
  minus(quantities: QuantitiesLike): Limits {
    return new Limits(minus(this.amounts, quantitiesCell(quantities)), this.mask);
  }

  /** An object of the limits, zeros included. */
  toJSON(): Record<string, number> {
    return writeAmounts(this.entries());
  }

  /** Such as `cpus:8; gpus:0`. */
  toString(): string {
    return printAmounts(this.entries());
  }

  /** Iterates over `[name, amount]`, in order of name. */
  [Symbol.iterator](): Iterator<[name: string, amount: number]> {
    return pairsOf(this.entries()).values();
  }

  /** @internal Whether these limits leave all of `quantities` after `used`. */
  leaveRoomFor(quantities: Cell, used: Cell): boolean {
    return isWithin(quantities, used, this);
  }

  /** @internal */
  [INSPECT](): string {
    return `Limits ${this.toString()}`;
  }

  private entries(): Entry[] {
    const above = new Map(entriesOf(this.amounts).map((entry) => [entry.descriptor.name, entry]));
    return entriesOf(this.mask).map(({ descriptor }) => above.get(descriptor.name) ?? amountEntry(descriptor, 0));
  }
}

markAsOwn(Limits, "Limits");
