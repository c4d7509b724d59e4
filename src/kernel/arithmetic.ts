// Arithmetic on cells. Where there is an `into`, it may be an operand; without it the result is a new cell.
import { addressOf, clone, deliver, moveTo, open, openToWrite } from "./arena.js";
import { type Cell, NOTHING } from "./cell.js";
import { countAt } from "./homes.js";
import { wasm } from "./instance.js";

export { clone, snapshotOf } from "./arena.js";
export { Cell, NOTHING } from "./cell.js";

export function add(target: Cell, operand: Cell): void {
  const before = openToWrite(target);
  const after = wasm.change(before, addressOf(operand), 1);
  if (after !== before) moveTo(target, after);
}

/** The cell itself, or a clone to use in its place if it is a snapshot. */
export function changeable(cell: Cell): Cell {
  return cell.snapshot === cell ? clone(cell) : cell;
}

/** Adds in place and returns the target, or what to use in its place if that is `NOTHING` or a snapshot. */
export function accumulate(target: Cell, operand: Cell): Cell {
  if (target === NOTHING) return clone(operand);
  const sum = changeable(target);
  add(sum, operand);
  return sum;
}

export function subtract(target: Cell, operand: Cell): void {
  const before = openToWrite(target);
  const after = wasm.change(before, addressOf(operand), -1);
  if (after !== before) moveTo(target, after);
}

export function copy(source: Cell, into: Cell): Cell {
  return deliver(open(source), into);
}

export function plus(left: Cell, right: Cell, into?: Cell): Cell {
  return deliver(wasm.plus(open(left), addressOf(right)), into);
}

export function minus(left: Cell, right: Cell, into?: Cell): Cell {
  return deliver(wasm.minus(open(left), addressOf(right)), into);
}

/** The lesser amount, or the common members, of what both have. */
export function intersect(left: Cell, right: Cell, into?: Cell): Cell {
  return deliver(wasm.intersect(open(left), addressOf(right)), into);
}

export function contains(left: Cell, right: Cell): boolean {
  return wasm.contains(open(left), addressOf(right)) !== 0;
}

export function overlaps(left: Cell, right: Cell): boolean {
  return wasm.overlaps(open(left), addressOf(right)) !== 0;
}

export function equals(left: Cell, right: Cell): boolean {
  return wasm.equals(open(left), addressOf(right)) !== 0;
}

export function hasMember(ranges: Cell, member: number): boolean {
  return wasm.has(open(ranges), member) !== 0;
}

export function entryCount(cell: Cell): number {
  return countAt(open(cell));
}

export function isEmpty(cell: Cell): boolean {
  return cell === NOTHING || entryCount(cell) === 0;
}
