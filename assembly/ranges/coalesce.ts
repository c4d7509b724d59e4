// From raw pairs to a list. Raw pairs are (first, last), in any order, and may overlap.
import { zero } from "../memory";
import { sortPairs } from "../sort";
import { breakEven, FEWEST_PAIR_BYTES, finishWords, LARGEST_BITMAP, offsetOf, paintRange, wordsOf } from "./bitmap";
import { firstOf, guard, storePair } from "./pairs";

/** Painting beats sorting up to about four words a pair. */
const MEMBERS_PER_PAIR_BYTE: u64 = 32;

export function storeRaw(pair: usize, first: u32, last: u32): void {
  store<u32>(pair, first);
  store<u32>(pair, last, 4);
}

function rawLastOf(pair: usize): u32 {
  return load<u32>(pair, 4);
}

/** The room that the result may need, since a bitmap can be twice the size of its pairs. */
export function roomToCoalesce(bytes: usize): usize {
  return bytes + min(bytes, LARGEST_BITMAP) + 8;
}

/** Writes a list at `out` and returns its end. The input may be reordered. */
export function coalesce(pairs: usize, end: usize, out: usize): usize {
  const bytes = end - pairs;
  if (bytes == 0) return guard(out, out);
  const painted = bytes >= FEWEST_PAIR_BYTES ? paintIfClose(pairs, end, out) : 0;
  if (painted) return painted;
  if (!isSorted(pairs, end)) pairs = sortPairs(pairs, bytes >> 3);
  return guard(out, joinSorted(pairs, pairs + bytes, out));
}

/** Returns 0 if the pairs lie too far apart, or overlap so much that painting them would take long. */
function paintIfClose(pairs: usize, end: usize, out: usize): usize {
  // Lanes hold two pairs. If their count is odd the loop starts at the second, and the first is in the lanes already.
  let least = v128.load64_splat(pairs);
  let greatest = least;
  let lengths = i32x4.splat(0);
  for (let pair = pairs + ((end - pairs) & 8); pair < end; pair += 16) {
    const ends = v128.load(pair);
    least = i32x4.min_u(least, ends);
    greatest = i32x4.max_u(greatest, ends);
    lengths = i64x2.add(lengths, i64x2.shr_u(i32x4.sub(ends, i64x2.shl(ends, 32)), 32));
  }
  const lowest = min<u32>(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 2));
  const highest = max<u32>(i32x4.extract_lane(greatest, 1), i32x4.extract_lane(greatest, 3));
  const members = <u64>(i64x2.extract_lane(lengths, 0) + i64x2.extract_lane(lengths, 1));

  const start = offsetOf(lowest);
  const stop = offsetOf(highest) + 8;
  if (end - pairs < breakEven(stop - start) || members > <u64>(end - pairs) * MEMBERS_PER_PAIR_BYTE) return 0;
  zero(wordsOf(out), stop - start);
  const base = wordsOf(out) - start;
  for (let pair = pairs; pair < end; pair += 8) inline.always(paintRange(base, firstOf(pair), rawLastOf(pair), true));
  return finishWords(out, start, stop);
}

function isSorted(pairs: usize, end: usize): bool {
  for (let pair = pairs + 8; pair < end; pair += 8) if (firstOf(pair) < firstOf(pair - 8)) return false;
  return true;
}

function joinSorted(pairs: usize, end: usize, out: usize): usize {
  let first = firstOf(pairs);
  let last = rawLastOf(pairs);
  for (let pair = pairs + 8; pair < end; pair += 8) {
    const next = firstOf(pair);
    const apart = <u64>next > <u64>last + 1;
    storePair(out, first, last);
    out += usize(apart) << 3;
    first = select<u32>(next, first, apart);
    last = max(last, rawLastOf(pair));
  }
  storePair(out, first, last);
  return out + 8;
}
