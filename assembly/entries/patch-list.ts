// Changing one list of an arena block where it lies.
import { BLOCK_BYTES, ENTRY_SIZE, MAX_RANGES, PAIR_SIZE } from "../layout";
import { capacityOf, move } from "../memory";
import {
  baseOf,
  bitmapStartOf,
  breakEven,
  FEWEST_PAIR_BYTES,
  isBitmap,
  LARGEST_BITMAP,
  offsetOf,
  paintBetween,
  setBitmapStart,
  wordsOf,
} from "../ranges/bitmap";
import { highestOf, lowestOf, startOf, stopOf } from "../ranges/list";
import { firstOf, lastOf } from "../ranges/pairs";
import { splice } from "../ranges/splice";
import { anyCommonWords, INVERTED, writeCommonWords } from "../ranges/words";
import { bytesOf, entriesEndOf, listBytesOf, listEndOf, listOf, setList, shiftList } from "./block";

const WIDEST_MARGIN: usize = 16 * 8;

/** Adds or removes the list of entry `b` in that of `a`. Returns false, with nothing changed, if that takes a merge. */
export function patchList(target: usize, a: usize, b: usize, adding: usize): bool {
  const pairs = listOf(b);
  const pairsEnd = listEndOf(b);
  if (isBitmap(pairs)) return isBitmap(listOf(a)) && patchWords(target, a, b, adding != 0);
  const first = firstOf(pairs);
  const last = lastOf(pairsEnd - PAIR_SIZE);
  const list = listOf(a);
  const end = listEndOf(a);
  const mightEmpty = !adding && first <= inline.always(lowestOf(list)) && inline.always(highestOf(list, end)) <= last;
  if (mightEmpty) return false;
  if (isBitmap(list)) return patchBitmap(target, a, pairs, pairsEnd, adding != 0);

  if (pairsEnd - pairs != <usize>PAIR_SIZE) return false;
  if (first == 0) return false;
  if (last == u32.MAX_VALUE) return false;
  const bytes = bytesOf(target);
  if (bytes >= min(capacityOf(target), <usize>MAX_RANGES * PAIR_SIZE)) return false;
  if (end - list >= 2 * FEWEST_PAIR_BYTES && isCrowded(list, end)) return false;
  const growth = inline.always(splice(list, end, target + bytes, first, last, adding));
  inline.always(noteGrowth(target, a, growth));
  return true;
}

function patchBitmap(target: usize, a: usize, pairs: usize, pairsEnd: usize, adding: bool): bool {
  const bitmap = listOf(a);
  let start = bitmapStartOf(bitmap);
  let stop = start + listBytesOf(a);
  if (!adding && inline.always(hasWideMargin(bitmap, listEndOf(a)))) return false;
  if (adding) {
    start = min(start, offsetOf(firstOf(pairs)));
    stop = max(stop, offsetOf(lastOf(pairsEnd - PAIR_SIZE)) + 8);
    if (stop - start > listBytesOf(a) && !lengthen(target, a, start, stop)) return false;
  }
  paintBetween(baseOf(bitmap), start, stop, pairs, pairsEnd, adding);
  return true;
}

/** Finding the lowest or highest member means crossing the empty words at that end, which a merge cuts off. */
function hasWideMargin(bitmap: usize, end: usize): bool {
  if (load<u64>(wordsOf(bitmap)) && load<u64>(wordsOf(end) - 8)) return false;
  return end - bitmap > offsetOf(highestOf(bitmap, end)) - offsetOf(lowestOf(bitmap)) + WIDEST_MARGIN;
}

/** Both lists are bitmaps. */
function patchWords(target: usize, a: usize, b: usize, adding: bool): bool {
  const bitmap = listOf(a);
  let start = bitmapStartOf(listOf(b));
  let stop = start + listBytesOf(b);
  const ownStart = bitmapStartOf(bitmap);
  const ownStop = ownStart + listBytesOf(a);
  if (!adding) {
    start = max(start, ownStart);
    stop = max(start, min(stop, ownStop));
  } else if (start < ownStart || stop > ownStop) {
    if (!lengthen(target, a, min(start, ownStart), max(stop, ownStop))) return false;
  }
  const words = baseOf(bitmap) + start;
  const others = baseOf(listOf(b)) + start;
  // Unless a member is seen to stay, the entry might have to go.
  if (!adding && !inline.always(anyCommonWords(others, words, INVERTED, stop - start))) return false;
  const wordAfter = load<u64>(words + stop - start);
  if (adding) inline.always(writeCommonWords(words, others, INVERTED, INVERTED, stop - start, words));
  else inline.always(writeCommonWords(words, others, 0, INVERTED, stop - start, words));
  store<u64>(words + stop - start, wordAfter);
  return true;
}

/** Lengthens a bitmap into the block's spare room, so that adding members in order does not rebuild it each time. */
function lengthen(target: usize, entry: usize, start: usize, stop: usize): bool {
  const bitmap = listOf(entry);
  const bytes = listBytesOf(entry);
  const growth = stop - start - bytes;
  if (bytesOf(target) + growth > capacityOf(target) || stop - start > LARGEST_BITMAP) return false;
  const words = wordsOf(bitmap);
  const below = bitmapStartOf(bitmap) - start;
  move(words + bytes + growth, words + bytes, target + bytesOf(target) - (words + bytes));
  if (below) move(words + below, words, bytes);
  memory.fill(words, 0, below);
  memory.fill(words + below + bytes, 0, growth - below);
  setBitmapStart(bitmap, start);
  noteGrowth(target, entry, growth);
  return true;
}

/** The entry's list has grown or shrunk, and what follows it has been shifted. */
function noteGrowth(target: usize, entry: usize, growth: usize): void {
  setList(entry, listOf(entry), listEndOf(entry) + growth);
  store<usize>(target, bytesOf(target) + growth, BLOCK_BYTES);
  for (let later = entry + ENTRY_SIZE; later < entriesEndOf(target); later += ENTRY_SIZE) shiftList(later, growth);
}

/** Whether pairs should become a bitmap. The margin keeps a list on the border from being tried on every change. */
function isCrowded(list: usize, end: usize): bool {
  return (end - list) >> 1 >= breakEven(stopOf(list, end) - startOf(list));
}
