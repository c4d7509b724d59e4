// Walks over two lists of like length, four pairs at a time and with no branch that depends on the data.
import { firstOf, lastOf } from "./pairs";

export const FOUR_PAIRS: usize = 32;

/**
 * Merges the firsts of both lists into one sorted run, and the lasts into another. Two ranges overlap exactly where
 * a first comes no later than the last before it, and those two numbers are the overlap.
 */
export function writeCommonByFours(a: usize, aEnd: usize, b: usize, bEnd: usize, out: usize): usize {
  let remaining = i32((aEnd - a + (bEnd - b)) >> 3);
  let carriedFirsts = v128.or(Four.firsts(a), Four.padding(a, aEnd));
  let carriedLasts = v128.or(Four.lasts(a), Four.padding(a, aEnd));
  let earlierLasts = i32x4.splat(0);
  let validLanes = 0b1110;
  let next = b;
  let nextEnd = bEnd;
  a += FOUR_PAIRS;
  b += FOUR_PAIRS;
  for (; remaining > 0; remaining -= 4, validLanes = 0b1111) {
    const newFirsts = v128.or(Four.firsts(next), Four.padding(next, nextEnd));
    const newLasts = v128.or(Four.lasts(next), Four.padding(next, nextEnd));
    const takesA = i32(b >= bEnd) | (i32(a < aEnd) & i32(firstOf(a) <= firstOf(b)));
    next = select<usize>(a, b, takesA);
    nextEnd = select<usize>(aEnd, bEnd, takesA);
    a += usize(takesA) * FOUR_PAIRS;
    b += usize(takesA ^ 1) * FOUR_PAIRS;

    const firsts = Four.merge(carriedFirsts, newFirsts, false);
    const lasts = Four.merge(carriedLasts, newLasts, false);
    carriedFirsts = Four.merge(carriedFirsts, newFirsts, true);
    carriedLasts = Four.merge(carriedLasts, newLasts, true);
    const lastsBefore = v128.shuffle<u32>(earlierLasts, lasts, 3, 4, 5, 6);
    earlierLasts = lasts;

    if (remaining < 4) validLanes &= (1 << remaining) - 1;
    const overlaps = i32x4.bitmask(i32x4.le_u(firsts, lastsBefore)) & validLanes;
    out = Four.storeKept(out, firsts, i32x4.add(lastsBefore, i32x4.splat(1)), overlaps);
  }
  return out;
}

/** Compares four pairs of each list, all with all. Each list has at least four. */
export function anyCommonByFours(a: usize, aEnd: usize, b: usize, bEnd: usize): bool {
  while (a < aEnd && b < bEnd) {
    // Near the end this looks at some pairs again, which does no harm.
    a = min(a, aEnd - FOUR_PAIRS);
    b = min(b, bEnd - FOUR_PAIRS);
    const firsts = Four.signed(Four.firsts(a));
    const lasts = Four.signed(Four.lasts(a));
    const bFirsts = Four.signed(Four.firsts(b));
    const bLasts = Four.signed(Four.lasts(b));
    let apart = Four.apart(firsts, lasts, bFirsts, bLasts);
    apart = v128.and(apart, Four.apart(firsts, lasts, Four.turned(bFirsts), Four.turned(bLasts)));
    apart = v128.and(apart, Four.apart(firsts, lasts, Four.halfTurned(bFirsts), Four.halfTurned(bLasts)));
    apart = v128.and(apart, Four.apart(Four.turned(firsts), Four.turned(lasts), bFirsts, bLasts));
    if (i32x4.bitmask(apart) != 0b1111) return true;

    // Pairs that end within the other list's four are done with. Two are looked at, to keep the wait short.
    const aLast = lastOf(a + 24);
    const bLast = lastOf(b + 24);
    a += (usize(lastOf(a + 8) <= bLast) + usize(aLast <= bLast)) << 4;
    b += (usize(lastOf(b + 8) <= aLast) + usize(bLast <= aLast)) << 4;
  }
  return false;
}

class Four {
  @inline static firsts(pairs: usize): v128 {
    return v128.shuffle<u32>(v128.load(pairs), v128.load(pairs, 16), 0, 2, 4, 6);
  }

  @inline static lasts(pairs: usize): v128 {
    return i32x4.add(v128.shuffle<u32>(v128.load(pairs), v128.load(pairs, 16), 1, 3, 5, 7), i32x4.splat(-1));
  }

  /** All ones in the lanes past the end of the list, so that they sort last. */
  @inline static padding(pairs: usize, end: usize): v128 {
    return i32x4.gt_s(i32x4(1, 9, 17, 25), i32x4.splat(i32(end - pairs)));
  }

  /** The lower or upper half of a bitonic merge of two sorted vectors. The engine shares the work of both calls. */
  @inline static merge(a: v128, b: v128, upper: bool): v128 {
    const reversed = v128.shuffle<u32>(b, b, 3, 2, 1, 0);
    const x = Four.exchange(a, reversed, false);
    const y = Four.exchange(a, reversed, true);
    return Four.exchange(Four.exchange(x, y, false), Four.exchange(x, y, true), upper);
  }

  @inline static exchange(a: v128, b: v128, upper: bool): v128 {
    return Four.zip(i32x4.min_u(a, b), i32x4.max_u(a, b), upper);
  }

  @inline static zip(a: v128, b: v128, upper: bool): v128 {
    return upper ? v128.shuffle<u32>(a, b, 2, 6, 3, 7) : v128.shuffle<u32>(a, b, 0, 4, 1, 5);
  }

  /** Stores all four pairs, and moves on only past those with a bit in `kept`. */
  @inline static storeKept(out: usize, firsts: v128, ends: v128, kept: i32): usize {
    v128.store64_lane(out, Four.zip(firsts, ends, false), 0);
    out += (kept & 1) << 3;
    v128.store64_lane(out, Four.zip(firsts, ends, false), 1);
    out += (kept & 2) << 2;
    v128.store64_lane(out, Four.zip(firsts, ends, true), 0);
    out += (kept & 4) << 1;
    v128.store64_lane(out, Four.zip(firsts, ends, true), 1);
    return out + (kept & 8);
  }

  /** Processors compare signed lanes in one step, and unsigned ones in two or three. */
  @inline static signed(lanes: v128): v128 {
    return v128.xor(lanes, i32x4.splat(i32.MIN_VALUE));
  }

  @inline static apart(aFirsts: v128, aLasts: v128, bFirsts: v128, bLasts: v128): v128 {
    return v128.or(i32x4.gt_s(aFirsts, bLasts), i32x4.gt_s(bFirsts, aLasts));
  }

  @inline static turned(lanes: v128): v128 {
    return v128.shuffle<u32>(lanes, lanes, 1, 2, 3, 0);
  }

  @inline static halfTurned(lanes: v128): v128 {
    return v128.shuffle<u32>(lanes, lanes, 2, 3, 0, 1);
  }
}
