// Blocks of at most one list, against numbers that the caller has not made a block of.
import { BLOCK_BYTES, BLOCK_COUNT, ENTRY_KEY, ENTRY_ROW, ENTRY_SIZE, HEADER_SIZE, ONE_RANGE } from "../layout";
import { bitmapStartOf, bitOf, isBitmap, offsetOf, wordsOf } from "../ranges/bitmap";
import { highestOf, listHas, lowestOf } from "../ranges/list";
import { guard, storePair } from "../ranges/pairs";
import { countOf, entriesOf, listBytesOf, listEndOf, listOf, setList } from "./block";
import { change } from "./in-place";
import { keyAt } from "./key-table";

export function has(block: usize, member: u32): bool {
  if (countOf(block) == 0) return false;
  const entry = entriesOf(block);
  return listHas(listOf(entry), listEndOf(entry), member);
}

export function lowest(block: usize): u32 {
  assert(countOf(block) == 1, "only a list has a lowest member");
  return inline.always(lowestOf(listOf(entriesOf(block))));
}

export function highest(block: usize): u32 {
  assert(countOf(block) == 1, "only a list has a highest member");
  return highestOf(listOf(entriesOf(block)), listEndOf(entriesOf(block)));
}

/** As `change`, by the members from `first` to `last` under the descriptor in `row`. */
export function changeRange(target: usize, row: u32, first: u32, last: u32, sign: i32): usize {
  if (first == last && inline.always(flipBit(target, first, sign))) return target;
  return change(target, oneRange(row, first, last), sign);
}

/**
 * Returns false, with nothing changed, unless the member's word is there and keeps a member, so that the list stays.
 */
function flipBit(target: usize, member: u32, sign: i32): bool {
  if (countOf(target) == 0) return false;
  const entry = entriesOf(target);
  const list = listOf(entry);
  if (!isBitmap(list)) return false;
  const offset = offsetOf(member) - bitmapStartOf(list);
  if (offset >= listBytesOf(entry)) return false;
  const word = wordsOf(list) + offset;
  const bit = (<u64>1) << bitOf(member);
  const bits = sign > 0 ? load<u64>(word) | bit : load<u64>(word) & ~bit;
  if (!bits) return false;
  store<u64>(word, bits);
  return true;
}

function oneRange(row: u32, first: u32, last: u32): usize {
  const entry = entriesOf(ONE_RANGE);
  const list = entry + ENTRY_SIZE + 4;
  store<usize>(ONE_RANGE, HEADER_SIZE + ENTRY_SIZE + 16, BLOCK_BYTES);
  store<usize>(ONE_RANGE, 1, BLOCK_COUNT);
  store<u32>(entry, keyAt(row), ENTRY_KEY);
  store<u32>(entry, row, ENTRY_ROW);
  storePair(list, first, last);
  setList(entry, list, guard(list, list + 8));
  return ONE_RANGE;
}
