// Changing an arena block. Each function returns where the block is afterwards, since it may have to move.
import { BLOCK_BYTES, ENTRY_SIZE, KIND_UNIQUE, MAX_RANGES, PAIR_SIZE } from "../layout";
import { allocate, capacityOf, move } from "../memory";
import { firstOf, lastOf } from "../ranges/list";
import { splice } from "../ranges/splice";
import {
  amountOf,
  bytesOf,
  countOf,
  entriesEndOf,
  entriesOf,
  isList,
  keyOf,
  listBytesOf,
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

export function add(target: usize, operand: usize): usize {
  if (inline.always(patch(target, operand, 1))) return target;
  return assign(target, countOf(target) == 0 ? operand : plus(target, operand));
}

export function subtract(target: usize, operand: usize): usize {
  if (inline.always(patch(target, operand, -1))) return target;
  return assign(target, minus(target, operand));
}

/**
 * The usual case, a task against an agent: no entry comes or goes, and the operand has at most one range.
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
  if (listBytesOf(b) != <usize>PAIR_SIZE) return false;
  const first = firstOf(listOf(b));
  const last = lastOf(listOf(b));
  if (first == 0) return false;
  if (last == u32.MAX_VALUE) return false;
  const bytes = bytesOf(target);
  if (bytes >= min(capacityOf(target), <usize>MAX_RANGES * PAIR_SIZE)) return false;
  const list = listOf(a);
  const end = listEndOf(a);
  const emptiesList = (adding ^ 1) & usize(first <= firstOf(list)) & usize(lastOf(end - PAIR_SIZE) <= last);
  if (emptiesList) return false;

  const growth = inline.always(splice(list, end, target + bytes, first, last, adding));
  setList(a, list, end + growth);
  store<usize>(target, bytes + growth, BLOCK_BYTES);
  for (let later = a + ENTRY_SIZE; later < entriesEndOf(target); later += ENTRY_SIZE) shiftList(later, growth);
  return true;
}
