import { pairsOf, printAmounts, writeAmounts } from "../formats/quantities.js";
import * as kernel from "../kernel/arithmetic.js";
import type { Cell } from "../kernel/arithmetic.js";
import { entriesOf } from "../kernel/entries.js";
import { quantitiesOf, times, totalOf } from "../kernel/queries.js";
import { checkString, refuseArgument } from "../model/arguments.js";
import { quantityNamed } from "../model/descriptor.js";
import type { DecodedResource, ResourceJSON } from "../model/json.js";
import { markAsOwn } from "../model/error.js";
import { cellOf, HoldsQuantities, quantitiesCell } from "./operands.js";
import type { Resources, ResourcesLike } from "./resources.js";
import { sumOfEach } from "./sum.js";
import { changeValue, checkCell, INSPECT } from "./value.js";

/**
 * Text such as `"cpus:1;mem:128"`, an object of numbers, `[name, amount]` pairs or a `Resources`. As in a quota, an
 * amount may be `{ value }`, and scalar `Resource` objects may stand for them all.
 */
export type QuantitiesLike =
  | Quantities
  | Resources
  | string
  | Readonly<Record<string, number | { readonly value: number }>>
  | readonly (readonly [string, number | { readonly value: number }])[]
  | readonly (ResourceJSON | DecodedResource)[];

/** Amounts by name, as Mesos's `ResourceQuantities`. An absent name is zero. */
export class Quantities extends HoldsQuantities {
  /** @internal */
  cell: Cell;

  /** @internal */
  constructor(cell = new kernel.Cell()) {
    super();
    this.cell = checkCell(cell, "Quantities");
  }

  /** A new value. Repeated names are summed. */
  static from(quantities: QuantitiesLike = ""): Quantities {
    return new Quantities(kernel.clone(quantitiesCell(quantities)));
  }

  /** The total under each name. Ranges and sets count their members, and a shared volume counts once. */
  static fromResources(resources: ResourcesLike): Quantities {
    return new Quantities(quantitiesOf(cellOf(resources)));
  }

  /** The sum of any number of values. */
  static sum(all: Iterable<QuantitiesLike>): Quantities {
    return new Quantities(sumOfEach(all, quantitiesCell));
  }

  /** The sum, as a new value. */
  plus(other: QuantitiesLike): Quantities {
    return new Quantities(kernel.plus(this.cell, quantitiesCell(other)));
  }

  /** The difference, stopping at zero, as a new value. */
  minus(other: QuantitiesLike): Quantities {
    return new Quantities(kernel.minus(this.cell, quantitiesCell(other)));
  }

  /** The greater amount of each name, as a new value. */
  max(other: QuantitiesLike): Quantities {
    const excess = kernel.minus(quantitiesCell(other), this.cell);
    return new Quantities(kernel.plus(this.cell, excess));
  }

  /** Every amount times a number from 0 up, to the nearest thousandth, as a new value. */
  times(factor: number): Quantities {
    if (!Number.isFinite(factor) || factor < 0) refuseArgument("a factor", "a finite number from 0 up", factor);
    return new Quantities(times(this.cell, factor));
  }

  /** Adds in place. */
  add(other: QuantitiesLike): this {
    changeValue(this, quantitiesCell(other), 1);
    return this;
  }

  /** Subtracts in place, stopping at zero. */
  subtract(other: QuantitiesLike): this {
    changeValue(this, quantitiesCell(other), -1);
    return this;
  }

  /** Whether there is at least as much of every name. */
  contains(other: QuantitiesLike): boolean {
    return kernel.contains(this.cell, quantitiesCell(other));
  }

  /** Whether every amount is the same. */
  equals(other: QuantitiesLike): boolean {
    return kernel.equals(this.cell, quantitiesCell(other));
  }

  /** The amount of this name, or 0. */
  get(name: string): number {
    checkString(name, "a name");
    return totalOf(this.cell, quantityNamed(name));
  }

  /** Whether every amount is zero. */
  isEmpty(): boolean {
    return kernel.isEmpty(this.cell);
  }

  /** An independent copy. */
  clone(): Quantities {
    return new Quantities(kernel.clone(this.cell));
  }

  /** An object of the amounts above zero. */
  toJSON(): Record<string, number> {
    return writeAmounts(entriesOf(this.cell));
  }

  /** Such as `cpus:1; mem:128`. */
  override toString(): string {
    return printAmounts(entriesOf(this.cell));
  }

  /** Iterates over `[name, amount]`, in order of name. */
  [Symbol.iterator](): Iterator<[name: string, amount: number]> {
    return pairsOf(entriesOf(this.cell)).values();
  }

  /** @internal */
  [INSPECT](): string {
    return `Quantities ${this.toString()}`;
  }
}

markAsOwn(Quantities, "Quantities");
