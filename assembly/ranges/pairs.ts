// The plain form of a list: sorted pairs (first, last + 1) of u32, wrapping at 2^32, between two zero words.
// Read one word earlier, the same memory is the pairs of its gaps, so a complement costs nothing.

export function firstOf(pair: usize): u32 {
  return load<u32>(pair);
}

export function lastOf(pair: usize): u32 {
  return load<u32>(pair, 4) - 1;
}

export function storePair(pair: usize, first: u32, last: u32): void {
  store<u32>(pair, first);
  store<u32>(pair, last + 1, 4);
}

export function lengthOf(pair: usize): i64 {
  return <i64>(lastOf(pair) - firstOf(pair)) + 1;
}

/** Writes the zero words around a list, and returns `end`. */
export function guard(list: usize, end: usize): usize {
  store<u32>(list - 4, 0);
  store<u32>(end, 0);
  return end;
}

/** Where a nonempty list's gaps start. There is no gap below 0. */
export function gapsOf(list: usize): usize {
  return firstOf(list) == 0 ? list + 4 : list - 4;
}

/** Where a nonempty list's gaps end. There is no gap above 4294967295. */
export function gapsEndOf(end: usize): usize {
  return load<u32>(end - 4) == 0 ? end - 4 : end + 4;
}

/** The first pair that ends at or after `member`, or `end`. */
export function search(list: usize, end: usize, member: u32): usize {
  let count = (end - list) >> 3;
  if (count == 0) return end;
  while (count > 1) {
    const half = count >> 1;
    const middle = list + (half << 3);
    list = select<usize>(middle, list, lastOf(middle - 8) < member);
    count -= half;
  }
  return list + (usize(lastOf(list) < member) << 3);
}

/** As `search`, for an answer expected about `stride` bytes in. */
export function gallop(list: usize, end: usize, member: u32, stride: usize): usize {
  while (stride < end - list && lastOf(list + stride) < member) {
    list += stride;
    stride <<= 1;
  }
  return search(list, list + min(stride, end - list), member);
}

export function countInPairs(list: usize, end: usize): i64 {
  // Wrapping sums are exact but for the one list that holds all 2^32 members.
  let lanes = i32x4.splat(0);
  let pair = list;
  for (; pair + 16 <= end; pair += 16) lanes = i32x4.add(lanes, v128.load(pair));
  let total: u32 =
    i32x4.extract_lane(lanes, 1) -
    i32x4.extract_lane(lanes, 0) +
    i32x4.extract_lane(lanes, 3) -
    i32x4.extract_lane(lanes, 2);
  if (pair < end) total += <u32>lengthOf(pair);
  return <i64>(total - 1) + 1;
}
