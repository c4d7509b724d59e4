// The one walk over two lists. Union, difference and containment are this walk over gaps.
import { move } from "../memory";
import { firstOf, gallop, lastOf, search, storePair } from "./list";

/** From this ratio of lengths, searching the long list beats stepping through it. */
const SKEW: usize = 8;
/** From this many bytes in the shorter list, two stretches at once beat one. */
const INTERLEAVE_FROM: usize = 24 * 8;
const FOUND: usize = 1;

/** Writes the members common to both lists at `out`, and returns their end. Needs room for both inputs and 32 bytes. */
export function writeCommon(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  return Sweep.run(a, aEnd, b, bEnd, out, true);
}

export function anyCommon(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  return Sweep.run(a, aEnd, b, bEnd, 0, false) == FOUND;
}

/** Each method is compiled twice. When `writes` is false it stores nothing, and returns FOUND at the first overlap. */
class Sweep {
  @inline static run(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize, writes: bool): usize {
    const aIsShort = aEnd - a <= bEnd - b;
    const short = aIsShort ? a : b;
    const shortEnd = aIsShort ? aEnd : bEnd;
    const long = aIsShort ? b : a;
    const longEnd = aIsShort ? bEnd : aEnd;
    if (short == shortEnd) return out;
    if ((shortEnd - short) * SKEW <= longEnd - long) return Sweep.skewed(short, shortEnd, long, longEnd, out, writes);
    if (shortEnd - short < INTERLEAVE_FROM) return Sweep.single(short, shortEnd, long, longEnd, out, writes);
    return Sweep.interleaved(short, shortEnd, long, longEnd, out, writes);
  }

  /** Always stores the overlap of two pairs, and keeps it only if there is one: no branch to mispredict. */
  @inline static emit(a: usize, b: usize, aLast: u32, bLast: u32, out: usize, writes: bool): usize {
    const first = max(firstOf(a), firstOf(b));
    const last = min(aLast, bLast);
    if (!writes) return first <= last ? FOUND : out;
    storePair(out, first, last);
    return out + (usize(first <= last) << 3);
  }

  @inline static single(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize, writes: bool): usize {
    while (a < aEnd && b < bEnd) {
      const aLast = lastOf(a);
      const bLast = lastOf(b);
      out = Sweep.emit(a, b, aLast, bLast, out, writes);
      if (!writes && out == FOUND) break;
      a = select<usize>(a + 8, a, aLast <= bLast);
      b = select<usize>(b + 8, b, bLast <= aLast);
    }
    return out;
  }

  /** A step waits for the loads of the one before, so the lower and upper halves take turns to fill the wait. */
  @inline static interleaved(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize, writes: bool): usize {
    const aMiddle = a + (((aEnd - a) >> 4) << 3);
    let c = aMiddle;
    let d = search(b, bEnd, firstOf(aMiddle));
    const bMiddle = min(d + 8, bEnd);
    const upper = writes ? out + (aMiddle - a) + (bMiddle - b) + 8 : out;
    let upperOut = upper;
    while (a < aMiddle && b < bMiddle && c < aEnd && d < bEnd) {
      const aLast = lastOf(a);
      const bLast = lastOf(b);
      out = Sweep.emit(a, b, aLast, bLast, out, writes);
      a = select<usize>(a + 8, a, aLast <= bLast);
      b = select<usize>(b + 8, b, bLast <= aLast);
      const cLast = lastOf(c);
      const dLast = lastOf(d);
      upperOut = Sweep.emit(c, d, cLast, dLast, upperOut, writes);
      c = select<usize>(c + 8, c, cLast <= dLast);
      d = select<usize>(d + 8, d, dLast <= cLast);
      if (!writes && (out | upperOut) == FOUND) return FOUND;
    }
    out = Sweep.single(a, aMiddle, b, bMiddle, out, writes);
    upperOut = Sweep.single(c, aEnd, d, bEnd, upperOut, writes);
    if (!writes) return out | upperOut;
    move(out, upper, upperOut - upper);
    return out + (upperOut - upper);
  }

  /** Copies the run of long pairs under each short one, and trims the run's two ends. */
  @inline static skewed(short: usize, shortEnd: usize, long: usize, longEnd: usize, out: usize, writes: bool): usize {
    const stride = ((longEnd - long) / (shortEnd - short)) << 3;
    for (; short < shortEnd; short += 8) {
      const first = firstOf(short);
      const last = lastOf(short);
      const run = gallop(long, longEnd, first, stride);
      if (run == longEnd) break;
      long = run;
      if (firstOf(run) > last) continue;
      if (!writes) return FOUND;
      long = lastOf(run) >= last ? run : gallop(run, longEnd, last, stride);
      const runEnd = long < longEnd && firstOf(long) <= last ? long + 8 : long;
      move(out, run, runEnd - run);
      store<u32>(out, max(first, firstOf(run)));
      out += runEnd - run;
      store<u32>(out - 4, min(last, lastOf(runEnd - 8)) + 1);
    }
    return out;
  }
}
