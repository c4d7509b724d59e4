// Yes-or-no questions about blocks.
import { ENTRY_SIZE } from "../layout";
import { resetScratch } from "../memory";
import { listContains, listsEqual, listsOverlap } from "../ranges/algebra";
import { amountOf, countOf, entriesEndOf, entriesOf, isList, keyOf, listEndOf, listOf, lookUp, match } from "./block";

export function contains(left: usize, right: usize): bool {
  resetScratch();
  let a = entriesOf(left);
  const aEnd = entriesEndOf(left);
  for (let b = entriesOf(right), bEnd = entriesEndOf(right); b < bEnd; a += ENTRY_SIZE, b += ENTRY_SIZE) {
    const key = keyOf(b);
    a = inline.always(match(a, aEnd, key));
    if (!a) return false;
    if (!isList(key)) {
      if (amountOf(a) < amountOf(b)) return false;
    } else if (!inline.always(listContains(listOf(a), listEndOf(a), listOf(b), listEndOf(b)))) {
      return false;
    }
  }
  return true;
}

export function overlaps(left: usize, right: usize): bool {
  resetScratch();
  for (let b = entriesOf(right), bEnd = entriesEndOf(right); b < bEnd; b += ENTRY_SIZE) {
    const a = lookUp(left, keyOf(b));
    if (a && (!isList(keyOf(a)) || listsOverlap(listOf(a), listEndOf(a), listOf(b), listEndOf(b)))) return true;
  }
  return false;
}

export function equals(left: usize, right: usize): bool {
  resetScratch();
  if (countOf(left) != countOf(right)) return false;
  let b = entriesOf(right);
  for (let a = entriesOf(left), aEnd = entriesEndOf(left); a < aEnd; a += ENTRY_SIZE, b += ENTRY_SIZE) {
    if (keyOf(a) != keyOf(b)) return false;
    const same = isList(keyOf(a))
      ? listsEqual(listOf(a), listEndOf(a), listOf(b), listEndOf(b))
      : amountOf(a) == amountOf(b);
    if (!same) return false;
  }
  return true;
}
