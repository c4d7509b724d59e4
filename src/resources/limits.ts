import { printAmounts, readAmounts, writeAmounts } from "../formats/quantities.js";
import { Cell, clone, contains, intersect, minus, NOTHING, subtract } from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import { maskOf } from "../kernel/queries.js";
import type { Entry } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import { fail, show } from "../model/error.js";
import { Quantities, quantitiesCell, type QuantitiesLike } from "./quantities.js";
import { checkCell, INSPECT } from "./value.js";

/** Text such as `"cpus:8;gpus:0"`, an object of numbers, or quantities. */
export type LimitsLike = Limits | QuantitiesLike;

const limitedPart = new Cell();
const allowance = new Cell();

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
    if (limits instanceof Quantities) return new Limits(clone(limits.cell), maskOf(limits.cell));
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

  /** @internal Whether these limits leave all of `quantities` after `used`. */
  leaveRoomFor(quantities: Cell, used: Cell): boolean {
    return contains(minus(this.amounts, used, allowance), intersect(quantities, this.mask, limitedPart));
  }

  /** @internal Lowers `quantities`, in place, to what these limits leave after `used`. */
  cap(quantities: Cell, used: Cell): void {
    intersect(quantities, this.mask, limitedPart);
    subtract(limitedPart, minus(this.amounts, used, allowance));
    subtract(quantities, limitedPart);
  }

  /** @internal */
  [INSPECT](): string {
    return `Limits ${this.toString()}`;
  }

  private entries(): Entry[] {
    const amounts = new Map(entriesOf(this.amounts).map(({ descriptor, amount }) => [descriptor.name, amount]));
    return entriesOf(this.mask).map(({ descriptor }) => amountEntry(descriptor, amounts.get(descriptor.name) ?? 0));
  }
}
