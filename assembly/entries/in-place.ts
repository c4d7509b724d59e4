// Changing an arena block. Each function returns where the block is afterwards, since it may have to move.
import { BLOCK_BYTES, ENTRY_SIZE, KIND_UNIQUE, MAX_RANGES, PAIR_SIZE } from "../layout";
import { allocate, capacityOf, move } from "../memory";
import { baseOf, breakEven, FEWEST_PAIR_BYTES, isBitmap, offsetOf, paint } from "../ranges/bitmap";
import { highestOf, lowestOf, startOf, stopOf } from "../ranges/list";
import { firstOf, lastOf } from "../ranges/pairs";
import { splice } from "../ranges/splice";
import {
  amountOf,
  bytesOf,
  countOf,
  entriesEndOf,
  entriesOf,
  isList,
  keyOf,
  listEndOf,
  listOf,
  match,
  setAmount,
  setList,
  shiftList,
} from "./block";
import { minus, plus } from "./merge";

/** Overwrites `target`, or a new block if that is 0 or too small. */
export function assign(target: usize, source: usize): usize {
  const bytes = bytesOf(source);
  if (!target) target = allocate(bytes + 2 * PAIR_SIZE);
  else if (capacityOf(target) < bytes) target = allocate(bytes + ((bytes >> 4) << 3));
  inline.always(move(target, source, bytes));
  return target;
}

/** Adds the operand if `sign` is 1, and subtracts it if that is -1. */
export function change(target: usize, operand: usize, sign: i32): usize {
  if (inline.always(patch(target, operand, sign))) return target;
  if (sign < 0) return assign(target, minus(target, operand));
  return assign(target, countOf(target) == 0 ? operand : plus(target, operand));
}

/**
 * The usual case, a task against an agent: no entry comes or goes, and at most one list changes, by a few pairs.
 * Returns false, with nothing changed, in any other case.
 */
function patch(target: usize, operand: usize, sign: i64): bool {
  if (target == operand) return false;
  let a = entriesOf(target);
  let b = entriesOf(operand);
  const aEnd = entriesEndOf(target);
  const bEnd = entriesEndOf(operand);
  for (; b < bEnd; a += ENTRY_SIZE, b += ENTRY_SIZE) {
    const key = keyOf(b);
    a = inline.always(match(a, aEnd, key));
    if (!a) break;
    if (key >= <u32>KIND_UNIQUE) {
      if (!isList(key) || b + ENTRY_SIZE < bEnd) break;
      if (inline.always(patchList(target, a, b, usize(sign > 0)))) return true;
      break;
    }
    // An overflow is negative too.
    const amount = amountOf(a) + sign * amountOf(b);
    if (amount <= 0) break;
    setAmount(a, amount);
  }
  if (b == bEnd) return true;
  undo(target, entriesOf(operand), b, sign);
  return false;
}

function undo(target: usize, b: usize, bEnd: usize, sign: i64): void {
  for (let a = entriesOf(target); b < bEnd; b += ENTRY_SIZE) {
    a = match(a, entriesEndOf(target), keyOf(b));
    setAmount(a, amountOf(a) - sign * amountOf(b));
  }
}

function patchList(target: usize, a: usize, b: usize, adding: usize): bool {
  const pairs = listOf(b);
  const pairsEnd = listEndOf(b);
  if (isBitmap(pairs)) return false;
  const first = firstOf(pairs);
  const last = lastOf(pairsEnd - PAIR_SIZE);
  const list = listOf(a);
  const end = listEndOf(a);
  // The list might be emptied.
  if (!adding)
    if (first <= inline.always(lowestOf(list))) if (inline.always(highestOf(list, end)) <= last) return false;
  if (isBitmap(list)) {
    if (offsetOf(first) < startOf(list)) return false;
    if (offsetOf(last) >= stopOf(list, end)) return false;
    paint(baseOf(list), pairs, pairsEnd, first, last, adding != 0);
    return true;
  }

  if (pairsEnd - pairs != <usize>PAIR_SIZE) return false;
  if (first == 0) return false;
  if (last == u32.MAX_VALUE) return false;
  const bytes = bytesOf(target);
  if (bytes >= min(capacityOf(target), <usize>MAX_RANGES * PAIR_SIZE)) return false;
  if (end - list >= 2 * FEWEST_PAIR_BYTES) if (isCrowded(list, end)) return false;
  const growth = inline.always(splice(list, end, target + bytes, first, last, adding));
  setList(a, list, end + growth);
  store<usize>(target, bytes + growth, BLOCK_BYTES);
  for (let later = a + ENTRY_SIZE; later < entriesEndOf(target); later += ENTRY_SIZE) shiftList(later, growth);
  return true;
}

/** Whether pairs should become a bitmap. The margin keeps a list on the border from being tried on every change. */
function isCrowded(list: usize, end: usize): bool {
  return (end - list) >> 1 >= breakEven(stopOf(list, end) - startOf(list));
}
