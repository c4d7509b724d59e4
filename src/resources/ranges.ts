import { writeRanges } from "../formats/output.js";
import { readAnyRanges } from "../formats/ranges.js";
import { checkRange, printRanges } from "../formats/values.js";
import * as kernel from "../kernel/arithmetic.js";
import type { Cell } from "../kernel/arithmetic.js";
import { entriesOf } from "../kernel/entries.js";
import * as list from "../kernel/ranges.js";
import { totalOf } from "../kernel/queries.js";
import { checkBoolean, checkCount, checkOptions, refuseArgument } from "../model/arguments.js";
import { quantityNamed, rangesNamed } from "../model/descriptor.js";
import { fail, markAsOwn } from "../model/error.js";
import type { RangesJSON } from "../model/json.js";
import { cellToChange, changeValue, checkCell, INSPECT } from "./value.js";

/** Text such as `"1-5, 80"`, a number, a list of numbers and ranges, or Mesos's `Value.Ranges`. */
export type RangesLike =
  | Ranges
  | string
  | number
  | Iterable<number | readonly [number, number] | { readonly begin: number; readonly end: number }>
  | RangesJSON;

/** How members are chosen. Default: the lowest. */
export interface Pick {
  /** Only from among these. */
  within?: RangesLike;
  /** As one unbroken run. */
  contiguous?: boolean;
  /** Evenly at random, which is not fit for secrets. */
  random?: boolean;
}

const PICK_OPTIONS = ["within", "contiguous", "random"];

/** @internal `within` may be the caller's own cell. */
export function readPick(pick: Pick): { how: number; within: Cell | undefined } {
  checkOptions(pick, PICK_OPTIONS, "a pick");
  const { within, contiguous = false, random = false } = pick;
  checkBoolean(contiguous, "contiguous");
  checkBoolean(random, "random");
  const how = (contiguous ? list.CONTIGUOUS : 0) | (random ? list.RANDOM : 0);
  return { how, within: within === undefined ? undefined : cellOf(within) };
}

/** @internal */
export function writePick({ how, within }: ReturnType<typeof readPick>): Pick {
  const pick = { contiguous: (how & list.CONTIGUOUS) !== 0, random: (how & list.RANDOM) !== 0 };
  return within === undefined ? pick : { ...pick, within: printRanges(boundsOf(within)) };
}

/** A `Ranges` is a value of one entry, under a name that no resource can have. */
export const NAMELESS = rangesNamed("");
const NAMELESS_COUNT = quantityNamed("");

function cellOf(ranges: RangesLike): Cell {
  return ranges instanceof Ranges ? ranges.cell : list.buildRanges(NAMELESS, readAnyRanges(ranges));
}

/** A call such as `minus(8000, 8999)` must not be answered for 8000 alone. An array's callback gets three arguments. */
function soleOperand(ranges: RangesLike, argumentCount: number): Cell {
  if (argumentCount !== 2 || typeof ranges !== "number") return cellOf(ranges);
  return fail("INVALID_ARGUMENT", "only add and subtract take two numbers; write the range as [[begin, end]]");
}

function change(value: Ranges, other: RangesLike, end: number | undefined, sign: 1 | -1): void {
  if (typeof other !== "number" && end === undefined) return changeValue(value, cellOf(other), sign);
  if (end === undefined) end = other as number;
  if (typeof other !== "number" || typeof end !== "number") refuseArgument("a range", "two numbers", [other, end]);
  checkRange(other, end);
  changeRange(value, other, end, sign);
}

function changeRange(value: Ranges, begin: number, end: number, sign: 1 | -1): void {
  const cell = cellToChange(value);
  list.changeRange(cell, NAMELESS, begin, end, sign);
  if (value.cell !== cell) value.cell = cell;
}

function isMember(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

/** Holds what `takeOne` picks, so that it need make no cell. */
const picked = new kernel.Cell();

function pickFrom(value: Ranges, count: number, pick: Pick, into?: Cell): Cell | undefined {
  const { how, within } = readPick(pick);
  if (count === 0) return new kernel.Cell();
  return list.pickMembers(within ? kernel.intersect(value.cell, within, into) : value.cell, count, how, into);
}

function boundsOf(cell: Cell): readonly number[] {
  return entriesOf(cell)[0]?.bounds ?? [];
}

function* membersIn(bounds: readonly number[]): Generator<number, void> {
  for (let i = 0; i < bounds.length; i += 2)
    for (let member = bounds[i]!; member <= bounds[i + 1]!; member++) yield member;
}

/** A set of integers from 0 to 4294967295, held as sorted ranges with both ends included. */
export class Ranges {
  /** @internal */
  cell: Cell;

  /** @internal */
  constructor(cell = new kernel.Cell()) {
    this.cell = checkCell(cell, "Ranges");
  }

  /** A new value. The ranges may come in any order, and may overlap. */
  static from(ranges: RangesLike = []): Ranges {
    return ranges instanceof Ranges ? ranges.clone() : new Ranges(soleOperand(ranges, arguments.length));
  }

  /** The union, as a new value. */
  plus(other: RangesLike): Ranges {
    return new Ranges(kernel.plus(this.cell, soleOperand(other, arguments.length)));
  }

  /** The difference, as a new value. */
  minus(other: RangesLike): Ranges {
    return new Ranges(kernel.minus(this.cell, soleOperand(other, arguments.length)));
  }

  /** The members that both have, as a new value. */
  intersect(other: RangesLike): Ranges {
    return new Ranges(kernel.intersect(this.cell, soleOperand(other, arguments.length)));
  }

  /** Adds in place. */
  add(other: RangesLike): this;
  /** Adds the range in place, with both its ends. */
  add(begin: number, end: number): this;
  add(other: RangesLike, end?: number): this {
    change(this, other, end, 1);
    return this;
  }

  /** Subtracts in place. */
  subtract(other: RangesLike): this;
  /** Subtracts the range in place, with both its ends. */
  subtract(begin: number, end: number): this;
  subtract(other: RangesLike, end?: number): this {
    change(this, other, end, -1);
    return this;
  }

  /** Removes this many members and returns them, or changes nothing and returns undefined. */
  take(count: number, pick: Pick = {}): Ranges | undefined {
    checkCount(count, 0, "the count");
    const taken = pickFrom(this, count, pick);
    if (taken && count > 0) changeValue(this, taken, -1);
    return taken && new Ranges(taken);
  }

  /** Removes one member and returns it, or returns undefined if there is none to pick. */
  takeOne(pick?: Pick): number | undefined {
    const among = pick === undefined ? this.cell : pickFrom(this, 1, pick, picked);
    const member = among && list.lowestMember(among);
    if (member !== undefined) changeRange(this, member, member, -1);
    return member;
  }

  /** The lowest member, or undefined if there are none. */
  min(): number | undefined {
    return list.lowestMember(this.cell);
  }

  /** The highest member, or undefined if there are none. */
  max(): number | undefined {
    return list.highestMember(this.cell);
  }

  /** Whether every member of `other` is here. */
  contains(other: RangesLike): boolean {
    if (isMember(other) && arguments.length === 1) return list.hasMember(this.cell, other);
    return kernel.contains(this.cell, soleOperand(other, arguments.length));
  }

  /** Whether any member of `other` is here. */
  overlaps(other: RangesLike): boolean {
    if (isMember(other) && arguments.length === 1) return list.hasMember(this.cell, other);
    return kernel.overlaps(this.cell, soleOperand(other, arguments.length));
  }

  /** Whether both have the same members. */
  equals(other: RangesLike): boolean {
    return kernel.equals(this.cell, soleOperand(other, arguments.length));
  }

  /** Whether this number is a member. */
  has(member: number): boolean {
    if (typeof member !== "number") refuseArgument("a member", "a number", member);
    return isMember(member) && list.hasMember(this.cell, member);
  }

  /** How many integers there are. */
  get size(): number {
    return totalOf(this.cell, NAMELESS_COUNT);
  }

  /** Whether there are no members. */
  isEmpty(): boolean {
    return kernel.isEmpty(this.cell);
  }

  /** An independent copy. */
  clone(): Ranges {
    return new Ranges(kernel.clone(this.cell));
  }

  /** The ranges as `[begin, end]`, lowest first. */
  toArray(): [number, number][] {
    const bounds = boundsOf(this.cell);
    const pairs: [number, number][] = [];
    for (let i = 0; i < bounds.length; i += 2) pairs.push([bounds[i]!, bounds[i + 1]!]);
    return pairs;
  }

  /** Each member, lowest first. Later changes do not show in it. */
  values(): IterableIterator<number> {
    return membersIn(boundsOf(this.cell));
  }

  /** As Mesos prints it: `[1-5, 80-80]`. */
  toString(): string {
    return printRanges(boundsOf(this.cell));
  }

  /** Mesos's `Value.Ranges`. */
  toJSON(): RangesJSON {
    return writeRanges(boundsOf(this.cell));
  }

  /** Iterates over the pairs of `toArray`. */
  [Symbol.iterator](): Iterator<[number, number]> {
    return this.toArray().values();
  }

  /** @internal */
  [INSPECT](): string {
    return `Ranges ${this.toString()}`;
  }
}

markAsOwn(Ranges, "Ranges");
