// What two lists have in common, as words of a bitmap. A mask may first invert either.
import { claimZeroed, move } from "../memory";
import { baseOf, bitmapStartOf, isBitmap, paintBetween } from "./bitmap";
import { startOf, stopOf } from "./list";

/** All ones, to take the gaps of a list. */
export const INVERTED: i32 = -1;

/** If `a` is inverted, so is the result. May write one word too many. */
export function writeCommonWords(a: usize, b: usize, aMask: i32, bMask: i32, bytes: usize, out: usize): void {
  const aLanes = i32x4.splat(aMask);
  const bLanes = i32x4.splat(bMask);
  for (let i: usize = 0; i < bytes; i += 16) {
    const common = v128.and(v128.xor(v128.load(a + i), aLanes), v128.xor(v128.load(b + i), bLanes));
    v128.store(out + i, v128.xor(common, aLanes));
  }
}

export function anyCommonWords(a: usize, b: usize, aMask: i32, bytes: usize): bool {
  const aLanes = i32x4.splat(aMask);
  if (bytes & 8 && (load<i64>(a) ^ aMask) & load<i64>(b)) return true;
  if (bytes & 16 && v128.any_true(commonAt(a, b, bytes & 8, aLanes))) return true;
  for (let i = bytes & 24; i < bytes; i += 32) {
    if (v128.any_true(v128.or(commonAt(a, b, i, aLanes), commonAt(a, b, i + 16, aLanes)))) return true;
  }
  return false;
}

function commonAt(a: usize, b: usize, offset: usize, aLanes: v128): v128 {
  return v128.and(v128.xor(v128.load(a + offset), aLanes), v128.load(b + offset));
}

/** The list's words from `start` to `stop`: its own if it has them all, and otherwise written in scratch. */
export function wordsBetween(list: usize, end: usize, start: usize, stop: usize): usize {
  if (isBitmap(list)) {
    const own = bitmapStartOf(list);
    if (i32(own <= start) & i32(stop - own <= end - list)) return baseOf(list) + start;
  }
  return render(list, end, start, stop);
}

function render(list: usize, end: usize, start: usize, stop: usize): usize {
  const words = claimZeroed(stop - start);
  const from = max(start, startOf(list));
  const to = min(stop, stopOf(list, end));
  if (from >= to) return words;
  if (isBitmap(list)) move(words + from - start, baseOf(list) + from, to - from);
  else paintBetween(words - start, from, to, list, end, true);
  return words;
}
