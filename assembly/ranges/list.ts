// A list is a nonempty set of members, as pairs or as a bitmap. Either is passed as two addresses, `list` and `end`,
// and fills the memory from one word before the first to one word after the second. This file reads both forms.
import { PAIR_SIZE } from "../layout";
import { claim } from "../memory";
import {
  baseOf,
  bitmapStartOf,
  bitOf,
  firstMemberAt,
  isBitmap,
  offsetOf,
  pairBytesIn,
  wordsOf,
  writePairs,
} from "./bitmap";
import { countInPairs, firstOf, lastOf, search } from "./pairs";

/** What an operation may write beyond the room that its result needs. */
export const LIST_SLACK: usize = 64;

/** Scratch space for a list. */
export function claimList(bytes: usize): usize {
  return claim(bytes + LIST_SLACK) + 4;
}

/** Where the words that hold its members start, in the bitmap of all members. */
export function startOf(list: usize): usize {
  return isBitmap(list) ? bitmapStartOf(list) : offsetOf(firstOf(list));
}

export function stopOf(list: usize, end: usize): usize {
  return isBitmap(list) ? bitmapStartOf(list) + (end - list) : offsetOf(lastOf(end - PAIR_SIZE)) + 8;
}

// A change in place may leave a bitmap with empty words at either end.
export function lowestOf(list: usize): u32 {
  if (!isBitmap(list)) return firstOf(list);
  let word = wordsOf(list);
  while (!load<u64>(word)) word += 8;
  return firstMemberAt(word - baseOf(list)) + <u32>ctz(load<u64>(word));
}

export function highestOf(list: usize, end: usize): u32 {
  if (!isBitmap(list)) return lastOf(end - PAIR_SIZE);
  let word = wordsOf(end) - 8;
  while (!load<u64>(word)) word -= 8;
  return firstMemberAt(word - baseOf(list)) + 63 - <u32>clz(load<u64>(word));
}

export function listHas(list: usize, end: usize, member: u32): bool {
  if (!isBitmap(list)) {
    const pair = search(list, end, member);
    return pair < end && firstOf(pair) <= member;
  }
  const offset = offsetOf(member) - bitmapStartOf(list);
  return offset < end - list && ((load<u64>(wordsOf(list) + offset) >> bitOf(member)) & 1) != 0;
}

export function countMembers(list: usize, end: usize): i64 {
  if (!isBitmap(list)) return countInPairs(list, end);
  let count: i64 = 0;
  for (; list < end; list += 8) count += popcnt(load<i64>(wordsOf(list)));
  return count;
}

/** What the list takes as pairs. Counting may stop once that is `enough`. */
export function pairBytesOf(list: usize, end: usize, enough: usize = usize.MAX_VALUE): usize {
  return isBitmap(list) ? pairBytesIn(wordsOf(list), wordsOf(end), enough) : end - list;
}

/** The list as pairs, in scratch if it is a bitmap. `pairBytes` is what `pairBytesOf` says. */
export function asPairs(list: usize, end: usize, pairBytes: usize): usize {
  if (!isBitmap(list)) return list;
  const pairs = claimList(pairBytes);
  writePairs(wordsOf(list), wordsOf(end), bitmapStartOf(list), pairs);
  return pairs;
}
