// Set operations on nonempty lists. Each writes a guarded list at `out` and returns its end.
import { claim } from "../memory";
import { firstOf, gapsEndOf, gapsOf, guard, lastOf } from "./list";
import { anyCommon, writeCommon } from "./sweep";

/** What an operation may write beyond the combined size of its operands. */
export const LIST_SLACK: usize = 64;

/** Scratch space for the result of an operation. */
export function claimList(operandBytes: usize): usize {
  return claim(operandBytes + LIST_SLACK) + 4;
}

export function intersectLists(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  return guard(out, writeCommon(a, aEnd, b, bEnd, out));
}

export function subtractLists(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  return guard(out, inline.always(writeCommon(a, aEnd, gapsOf(b), gapsEndOf(bEnd), out)));
}

/** The gaps of a union are the gaps common to both. */
export function uniteLists(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  const holdsLowest = firstOf(a) == 0 || firstOf(b) == 0;
  const holdsHighest = lastOf(aEnd - 8) == u32.MAX_VALUE || lastOf(bEnd - 8) == u32.MAX_VALUE;
  store<u32>(out, 0);
  const gapsEnd = writeCommon(gapsOf(a), gapsEndOf(aEnd), gapsOf(b), gapsEndOf(bEnd), holdsLowest ? out + 4 : out - 4);
  store<u32>(gapsEnd, 0);
  return guard(out, holdsHighest ? gapsEnd + 4 : gapsEnd - 4);
}

export function listContains(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  if (aEnd - a == 8) return firstOf(a) <= firstOf(b) && lastOf(bEnd - 8) <= lastOf(a);
  return !anyCommon(gapsOf(a), gapsEndOf(aEnd), b, bEnd);
}

export function listsEqual(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  if (aEnd - a != bEnd - b) return false;
  for (; a + 16 <= aEnd; a += 16, b += 16) {
    if (v128.any_true(v128.xor(v128.load(a), v128.load(b)))) return false;
  }
  return a == aEnd || load<u64>(a) == load<u64>(b);
}
