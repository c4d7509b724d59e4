// Filters and totals, worked out on keys and flags.
import { ANY, NAMED, SCALAR } from "../../assembly/layout.js";
import type { Descriptor } from "../model/descriptor.js";
import { NO_ROLE, type RolePart } from "../model/parts.js";
import { compareText } from "../model/roles.js";
import { sortBy } from "../model/order.js";
import { addressOf, type Cell, copyOut, deliver, open, beginOperation } from "./arena.js";
import { countAt, descriptorAt, entryAt } from "./block.js";
import { type Address, type BinaryOperation, type Bit, views, wasm as core } from "./instance.js";
import { rowOf, rowOfStack } from "./keys.js";
import { readAmount, readWhole } from "./numbers.js";
import { queriesModule } from "./queries-module.js";

const wasm = queriesModule as {
  filter(block: Address, required: number, refused: number, relation: number, subject: number): Address;
  flagsIn(block: Address): number;
  hasItems(block: Address): Bit;
  copiesOf(block: Address, single: Address): number;
  splitByRole(block: Address, byAllocation: Bit): Address;
  haveSameScalars(left: Address, right: Address, name: number): Bit;
  names(block: Address): Address;
  times(block: Address, factor: number): Address;
  isWithinLimits(quantities: Address, used: Address, amounts: Address, mask: Address): Bit;
  capToLimits(quantities: Address, used: Address, amounts: Address, mask: Address): Address;
  readonly withKeysOf: BinaryOperation;
  quantities(block: Address, required: number, refused: number): Address;
  covers(block: Address, quantities: Address): Bit;
  members(block: Address): Address;
  unlimited(block: Address): Address;
  readonly withoutMembers: BinaryOperation;
  readonly shrink: BinaryOperation;
};

export { ALLOCATABLE_TO, ALLOCATED_UNDER, RESERVED_TO, RESERVED_UNDER } from "../../assembly/layout.js";

function filtered(cell: Cell, required: number, refused: number, relation: number, subject: number, into?: Cell): Cell {
  const block = addressOf(cell);
  const kept = wasm.filter(block, required, refused, relation, subject);
  return kept === block && into === undefined ? cell.clone() : deliver(kept, into);
}

/** The entries with all of these flags. */
export function withFlags(cell: Cell, flags: number, into?: Cell): Cell {
  beginOperation();
  return filtered(cell, flags, 0, ANY, 0, into);
}

/** The entries with none of these flags. */
export function withoutFlags(cell: Cell, flags: number, into?: Cell): Cell {
  beginOperation();
  return filtered(cell, 0, flags, ANY, 0, into);
}

/** The scalar entries with none of these flags. */
export function scalarsWithout(cell: Cell, flags: number, into?: Cell): Cell {
  beginOperation();
  return filtered(cell, SCALAR, flags, ANY, 0, into);
}

export function withName(cell: Cell, name: Descriptor, into?: Cell): Cell {
  beginOperation();
  return filtered(cell, 0, 0, NAMED, rowOf(name), into);
}

export function withRole(cell: Cell, relation: number, role: RolePart, refused = 0, into?: Cell): Cell {
  beginOperation();
  return filtered(cell, 0, refused, relation, rowOfStack(role), into);
}

/** The entries with an identity that `other` has too. */
export function withIdentitiesOf(cell: Cell, other: Cell): Cell {
  return copyOut(wasm.withKeysOf(open(cell), addressOf(other)));
}

/**
 * The entries by the role that they are reserved for, or else allocated to, in no particular order.
 * Undefined if the latter and one is allocated to none.
 */
export function splitByRole(cell: Cell, byAllocation: boolean): { role: string; cell: Cell }[] | undefined {
  const parts = [];
  const whole = open(cell);
  let count = 0;
  for (let at = wasm.splitByRole(whole, byAllocation ? 1 : 0) >> 2; views.words[at] !== 0; at++) {
    const block = views.words[at]!;
    const { allocation, stack } = descriptorAt(entryAt(block, 0));
    const role = byAllocation ? allocation! : stack!;
    if (role !== NO_ROLE) count += countAt(block);
    parts.push({ role: role.fields.role, cell: block === whole ? cell.clone() : copyOut(block) });
  }
  return byAllocation && count < countAt(whole) ? undefined : parts;
}

/** Sorted. */
export function namesIn(cell: Cell): string[] {
  const block = wasm.names(open(cell));
  const names = new Array<string>(countAt(block));
  for (let i = 0; i < names.length; i++) names[i] = descriptorAt(entryAt(block, i)).name;
  return sortBy(names, compareText);
}

export function hasItems(cell: Cell): boolean {
  return wasm.hasItems(open(cell)) !== 0;
}

/** How many copies there are of exactly the one entry of `single`. */
export function copiesOfEntry(cell: Cell, single: Cell): number {
  return wasm.copiesOf(open(cell), addressOf(single));
}

export function times(quantities: Cell, factor: number): Cell {
  return copyOut(wasm.times(open(quantities), factor));
}

/** Upper bounds by name. */
export interface LimitCells {
  /** The limits above zero. */
  readonly amounts: Cell;
  /** Every limited name, those at zero too. */
  readonly mask: Cell;
}

/** Whether the limits leave all of `quantities` after `used`. */
export function isWithin(quantities: Cell, used: Cell, { amounts, mask }: LimitCells): boolean {
  return wasm.isWithinLimits(open(quantities), addressOf(used), addressOf(amounts), addressOf(mask)) !== 0;
}

/** The quantities, lowered to what the limits leave after `used`. */
export function cappedTo(quantities: Cell, used: Cell, { amounts, mask }: LimitCells, into?: Cell): Cell {
  return deliver(wasm.capToLimits(open(quantities), addressOf(used), addressOf(amounts), addressOf(mask)), into);
}

/** Every flag that any entry has. */
export function flagsIn(cell: Cell): number {
  return wasm.flagsIn(open(cell));
}

/** Amounts by name. Ranges and sets count their members. */
export function quantitiesOf(cell: Cell, into?: Cell): Cell {
  return deliver(wasm.quantities(open(cell), 0, 0), into);
}

export function quantitiesWithout(cell: Cell, flags: number): Cell {
  return copyOut(wasm.quantities(open(cell), 0, flags));
}

/** The quantities of the scalars alone. */
export function scalarTotals(cell: Cell, into?: Cell): Cell {
  return scalarTotalsWithout(cell, 0, into);
}

export function scalarTotalsWithout(cell: Cell, flags: number, into?: Cell): Cell {
  return deliver(wasm.quantities(open(cell), SCALAR, flags), into);
}

/** Whether the cell has at least these quantities, whatever their metadata. */
export function covers(cell: Cell, quantities: Cell): boolean {
  return wasm.covers(open(cell), addressOf(quantities)) !== 0;
}

/** Throws if the entries of one name overflow when summed. */
export function checkCountable(cell: Cell): void {
  wasm.quantities(open(cell), 0, 0);
}

export function totalOf(cell: Cell, name: Descriptor, required = 0): number {
  beginOperation();
  return readAmount(core.total(addressOf(cell), rowOf(name), required));
}

/** Whether the scalars of this name add up to the same in both. */
export function haveSameScalars(left: Cell, right: Cell, name: Descriptor): boolean {
  return wasm.haveSameScalars(open(left), addressOf(right), rowOf(name)) !== 0;
}

/** The scalars of this name in whole units, rounded down, or undefined if there are none. */
export function wholeTotalOf(cell: Cell, name: Descriptor): number | undefined {
  beginOperation();
  const total = core.total(addressOf(cell), rowOf(name), SCALAR);
  return readAmount(total) === 0 ? undefined : readWhole(total);
}

/** The ranges and sets, merged by name and with no metadata. */
export function membersOf(cell: Cell, into?: Cell): Cell {
  return deliver(wasm.members(open(cell)), into);
}

/** Removes the result of `membersOf` from every entry, whatever its metadata. */
export function withoutMembers(cell: Cell, members: Cell): Cell {
  return deliver(wasm.withoutMembers(open(cell), addressOf(members)), undefined);
}

/** Intersecting with the result keeps just these names; subtracting it drops them. */
export function maskOf(quantities: Cell): Cell {
  return deliver(wasm.unlimited(open(quantities)), undefined);
}

/** The scalars, in canonical order, up to each quantity. An indivisible one is kept whole or left out. */
export function shrink(cell: Cell, quantities: Cell, into?: Cell): Cell {
  return deliver(wasm.shrink(open(cell), addressOf(quantities)), into);
}
