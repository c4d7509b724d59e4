// Arithmetic on cells. Where there is an `into`, it may be an operand. Without it, or if it is sealed, the result is
// a new cell.
import { addressOf, beginOperation, type Cell, deliver, NOTHING, open } from "./arena.js";
import { countAt } from "./block.js";
import { wasm } from "./instance.js";

export { Cell, NOTHING } from "./arena.js";

export function clone(cell: Cell): Cell {
  return cell.clone();
}

/** From now on the cell never changes, so any number of holders can share it. Each writes through `writable`. */
export function seal(cell: Cell): Cell {
  return cell.seal();
}

/** The cell itself, or a clone to use in its place if it is sealed. This is the one copy before a first write. */
export function writable(cell: Cell): Cell {
  return cell.isSealed() ? cell.clone() : cell;
}

/** Adds the operand if `sign` is 1, and subtracts it if that is -1. */
export function change(target: Cell, operand: Cell, sign: 1 | -1): void {
  beginOperation();
  const before = target.writableAddress();
  const after = wasm.change(before, operand.address(), sign);
  if (CHECKED) wasm.validate(after);
  if (after !== before) target.moveTo(after);
}

export function add(target: Cell, operand: Cell): void {
  change(target, operand, 1);
}

export function subtract(target: Cell, operand: Cell): void {
  change(target, operand, -1);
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

export function entryCount(cell: Cell): number {
  return countAt(open(cell));
}

export function isEmpty(cell: Cell): boolean {
  return cell === NOTHING || entryCount(cell) === 0;
}
