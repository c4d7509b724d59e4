// From pairs in any order, overlaps allowed, to a list.
import { claimZeroed } from "../memory";
import { sortPairs } from "../sort";
import { firstOf, guard, lastOf, storePair } from "./list";

/** A bitmap beats sorting while painting and reading it touch at most this many words a pair. */
const BITMAP_WORDS_PER_PAIR: u64 = 4;

/** Writes a guarded list at `out` and returns its end. The input, at least one pair, is reordered unless it is sorted. */
export function coalesce(pairs: usize, end: usize, out: usize): usize {
  if (isSorted(pairs, end)) return guard(out, joinSorted(pairs, end, out));

  // Lanes hold first, last, first, last. The final pair is read twice if the count is odd, which does no harm.
  let least = i32x4.splat(-1);
  let greatest = i32x4.splat(0);
  let lengths = i32x4.splat(0);
  for (let pair = pairs; pair < end; pair += 16) {
    const edges = pair + 16 <= end ? v128.load(pair) : v128.load64_splat(pair);
    const members = i32x4.sub(edges, i32x4(0, 1, 0, 1));
    least = i32x4.min_u(least, members);
    greatest = i32x4.max_u(greatest, members);
    lengths = i64x2.add(lengths, i64x2.shr_u(i32x4.sub(members, i64x2.shl(members, 32)), 32));
  }
  const lowest = min<u32>(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 2));
  const highest = max<u32>(i32x4.extract_lane(greatest, 1), i32x4.extract_lane(greatest, 3));
  const painted = <u64>(i64x2.extract_lane(lengths, 0) + i64x2.extract_lane(lengths, 1));

  const count = (end - pairs) >> 3;
  const words = ((highest - lowest) >> 6) + 2;
  if (words + (painted >> 6) <= BITMAP_WORDS_PER_PAIR * count) {
    const bitmap = claimZeroed(words << 3);
    paint(pairs, end, lowest, bitmap);
    return guard(out, readEdges(bitmap, bitmap + (words << 3), lowest, out));
  }
  const sorted = sortPairs(pairs, count);
  return guard(out, joinSorted(sorted, sorted + (end - pairs), out));
}

function isSorted(pairs: usize, end: usize): bool {
  for (let pair = pairs + 8; pair < end; pair += 8) if (firstOf(pair) < firstOf(pair - 8)) return false;
  return true;
}

function joinSorted(pairs: usize, end: usize, out: usize): usize {
  let first = firstOf(pairs);
  let last = lastOf(pairs);
  for (let pair = pairs + 8; pair < end; pair += 8) {
    const next = firstOf(pair);
    const apart = <u64>next > <u64>last + 1;
    storePair(out, first, last);
    out += usize(apart) << 3;
    first = select<u32>(next, first, apart);
    last = max(last, lastOf(pair));
  }
  storePair(out, first, last);
  return out + 8;
}

function paint(pairs: usize, end: usize, origin: u32, bitmap: usize): void {
  for (let pair = pairs; pair < end; pair += 8) {
    const bit = firstOf(pair) - origin;
    const shift = <u64>(bit & 63);
    let word = bitmap + ((bit >> 6) << 3);
    let extra = lastOf(pair) - firstOf(pair);
    for (; extra >= 64; extra -= 64, word += 8) inline.always(paintWord(word, u64.MAX_VALUE, shift));
    inline.always(paintWord(word, u64.MAX_VALUE >> (<u64>(63 - extra)), shift));
  }
}

function paintWord(word: usize, bits: u64, shift: u64): void {
  store<u64>(word, load<u64>(word) | (bits << shift));
  store<u64>(word, load<u64>(word, 8) | ((bits >> 1) >> (63 - shift)), 8);
}

/** Each change from one bit to the next is one word of the list. */
function readEdges(bitmap: usize, end: usize, origin: u32, out: usize): usize {
  let carry: u64 = 0;
  for (let word = bitmap; word < end; word += 8, origin += 64) {
    const bits = load<u64>(word);
    for (let edges = bits ^ ((bits << 1) | carry); edges != 0; edges &= edges - 1, out += 4) {
      store<u32>(out, origin + <u32>ctz(edges));
    }
    carry = bits >> 63;
  }
  return out;
}
