// Arithmetic on whole blocks. Results go to scratch, and keep the left side's descriptors.
import { ENTRY_SIZE } from "../layout";
import { resetScratch } from "../memory";
import { combine, Operation } from "../ranges/algebra";
import {
  addExact,
  amountOf,
  bytesOf,
  countOf,
  entriesEndOf,
  entriesOf,
  isList,
  isUnique,
  keyOf,
  listEndOf,
  listOf,
  match,
  rowOf,
} from "./block";
import { Builder } from "./builder";

export function plus(left: usize, right: usize): usize {
  resetScratch();
  let a = entriesOf(left);
  let b = entriesOf(right);
  const aEnd = entriesEndOf(left);
  const bEnd = entriesEndOf(right);
  Builder.begin(countMerged(a, aEnd, b, bEnd), bytesOf(left) + bytesOf(right));
  while (a < aEnd || b < bEnd) {
    const order = inline.always(mergeOrder(a, aEnd, b, bEnd));
    if (order != 0) {
      Builder.pushCopy(order < 0 ? a : b);
    } else if (isList(keyOf(a))) {
      Builder.pushList(
        a,
        inline.always(combine(Operation.Unite, listOf(a), listEndOf(a), listOf(b), listEndOf(b), Builder.nextList())),
      );
    } else {
      Builder.pushAmount(a, addExact(amountOf(a), amountOf(b), rowOf(a)));
    }
    if (order <= 0) a += ENTRY_SIZE;
    if (order >= 0) b += ENTRY_SIZE;
  }
  return Builder.finish();
}

/** Negative when `a` goes first, positive when `b` does, zero when they merge. */
function mergeOrder(a: usize, aEnd: usize, b: usize, bEnd: usize): i32 {
  if (a == aEnd) return 1;
  if (b == bEnd) return -1;
  const order = <i32>(keyOf(a) - keyOf(b));
  return order == 0 && isUnique(keyOf(a)) ? -1 : order;
}

/** Knowing the count puts the lists in their final place at once. */
function countMerged(a: usize, aEnd: usize, b: usize, bEnd: usize): usize {
  let count: usize = 0;
  for (; a < aEnd && b < bEnd; count++) {
    const order = inline.always(mergeOrder(a, aEnd, b, bEnd));
    if (order <= 0) a += ENTRY_SIZE;
    if (order >= 0) b += ENTRY_SIZE;
  }
  return count + (aEnd - a + bEnd - b) / ENTRY_SIZE;
}

export function minus(left: usize, right: usize): usize {
  return inline.always(reduce(left, right, true));
}

/** The lesser amount, or the common members, of each key that both have. */
export function intersect(left: usize, right: usize): usize {
  return inline.always(reduce(left, right, false));
}

function reduce(left: usize, right: usize, subtracting: bool): usize {
  resetScratch();
  Builder.begin(countOf(left), bytesOf(left) + bytesOf(right));
  let unmatched = entriesOf(right);
  const bEnd = entriesEndOf(right);
  for (let a = entriesOf(left), aEnd = entriesEndOf(left); a < aEnd; a += ENTRY_SIZE) {
    const key = keyOf(a);
    const b = inline.always(match(unmatched, bEnd, key));
    if (!b) {
      if (subtracting) Builder.pushCopy(a);
      continue;
    }
    unmatched = b + ENTRY_SIZE;
    if (!isList(key)) {
      Builder.pushAmount(a, subtracting ? amountOf(a) - amountOf(b) : min(amountOf(a), amountOf(b)));
      continue;
    }
    const out = Builder.nextList();
    const end = subtracting
      ? inline.always(combine(Operation.Subtract, listOf(a), listEndOf(a), listOf(b), listEndOf(b), out))
      : combine(Operation.Intersect, listOf(a), listEndOf(a), listOf(b), listEndOf(b), out);
    Builder.pushList(a, end);
  }
  return Builder.finish();
}
