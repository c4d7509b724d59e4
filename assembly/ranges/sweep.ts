// What two lists have in common, by the walk that suits their shape.
// Union, difference and containment are this same question, asked of gaps.
import { move } from "../memory";
import { anyCommonByFours, FOUR_PAIRS, writeCommonByFours } from "./four";
import { firstOf, gallop, lastOf, storePair } from "./pairs";

/** From this ratio of lengths, searching the long list beats going through it. */
const SKEW: usize = 12;
/** Up to this many bytes in both lists, stepping pair by pair beats starting the vector merge. */
const LONGEST_STEPPED: usize = 6 * 8;

/** Writes the members common to both lists at `out`, and returns their end. Needs room for both inputs and 32 bytes. */
export function writeCommon(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  if (aEnd - a + (bEnd - b) <= LONGEST_STEPPED) return inline.always(writeCommonByPairs(a, aEnd, b, bEnd, out));
  return writeCommonOfLong(a, aEnd, b, bEnd, out);
}

function writeCommonOfLong(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  if ((aEnd - a) * SKEW <= bEnd - b) return writeCommonBySearch(a, aEnd, b, bEnd, out);
  if ((bEnd - b) * SKEW <= aEnd - a) return writeCommonBySearch(b, bEnd, a, aEnd, out);
  return writeCommonByFours(a, aEnd, b, bEnd, out);
}

export function anyCommon(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  const shorter = min(aEnd - a, bEnd - b);
  if (shorter >= FOUR_PAIRS && shorter * SKEW > max(aEnd - a, bEnd - b)) return anyCommonByFours(a, aEnd, b, bEnd);
  return shorter == aEnd - a ? anyCommonBySearch(a, aEnd, b, bEnd) : anyCommonBySearch(b, bEnd, a, aEnd);
}

function writeCommonByPairs(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  while (a < aEnd && b < bEnd) {
    const aLast = lastOf(a);
    const bLast = lastOf(b);
    const first = max(firstOf(a), firstOf(b));
    const last = min(aLast, bLast);
    storePair(out, first, last);
    if (first <= last) out += 8;
    if (aLast <= bLast) a += 8;
    else b += 8;
  }
  return out;
}

/** How far apart the short list's pairs are expected to lie in the long one. */
function strideOf(shortBytes: usize, longBytes: usize): usize {
  return shortBytes <= 8 ? longBytes : (longBytes / shortBytes) << 3;
}

/** Copies the run of long pairs under each short one, and trims the run's two ends. */
function writeCommonBySearch(short: usize, shortEnd: usize, long: usize, longEnd: usize, out: usize): usize {
  for (const stride = strideOf(shortEnd - short, longEnd - long); short < shortEnd; short += 8) {
    const first = firstOf(short);
    const last = lastOf(short);
    const run = gallop(long, longEnd, first, stride);
    if (run == longEnd) break;
    long = lastOf(run) >= last ? run : gallop(run, longEnd, last, stride);
    if (firstOf(run) > last) continue;
    const runEnd = long < longEnd && firstOf(long) <= last ? long + 8 : long;
    move(out, run, runEnd - run);
    store<u32>(out, max(first, firstOf(run)));
    out += runEnd - run;
    store<u32>(out - 4, min(last, lastOf(runEnd - 8)) + 1);
  }
  return out;
}

function anyCommonBySearch(short: usize, shortEnd: usize, long: usize, longEnd: usize): bool {
  for (const stride = strideOf(shortEnd - short, longEnd - long); short < shortEnd; short += 8) {
    long = gallop(long, longEnd, firstOf(short), stride);
    if (long == longEnd) break;
    if (firstOf(long) <= lastOf(short)) return true;
  }
  return false;
}
