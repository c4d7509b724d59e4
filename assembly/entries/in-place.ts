// Changing an arena block. Each function returns where the block is afterwards, since it may have to move.
import { ENTRY_SIZE, KIND_UNIQUE, PAIR_SIZE } from "../layout";
import { allocate, arenaTop, capacityOf, move } from "../memory";
import { amountOf, bytesOf, countOf, entriesEndOf, entriesOf, isList, keyOf, match, setAmount } from "./block";
import { minus, plus } from "./merge";
import { patchList } from "./patch-list";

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
  assert(target + capacityOf(target) <= arenaTop(), "only an arena block changes in place");
  if (inline.always(patch(target, operand, sign))) return target;
  if (sign < 0) return assign(target, minus(target, operand));
  return assign(target, countOf(target) == 0 ? operand : plus(target, operand));
}

/**
 * The usual case, a task against an agent: no entry comes or goes, and at most one list changes, where it lies.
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
    if (key >= <u32>KIND_UNIQUE) break;
    // An overflow is negative too.
    const amount = amountOf(a) + sign * amountOf(b);
    if (amount <= 0) break;
    setAmount(a, amount);
  }
  if (b == bEnd) return true;
  if (a && b + ENTRY_SIZE == bEnd && isList(keyOf(b))) {
    if (inline.always(patchList(target, a, b, usize(sign > 0)))) return true;
  }
  undo(target, entriesOf(operand), b, sign);
  return false;
}

function undo(target: usize, b: usize, bEnd: usize, sign: i64): void {
  for (let a = entriesOf(target); b < bEnd; b += ENTRY_SIZE) {
    a = match(a, entriesEndOf(target), keyOf(b));
    setAmount(a, amountOf(a) - sign * amountOf(b));
  }
}
