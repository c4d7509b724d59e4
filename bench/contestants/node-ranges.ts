// The Node contestant's ranges: sorted [begin, end] pairs in an Int32Array, written to win.
// It checks no input, stops at 2^31, and its merges come in two kinds, of which the faster counts.
import type { Pair } from "../workloads.js";

export type Merge = (a: NodeRanges, b: NodeRanges, out: Int32Array) => number;

let scratch = new Int32Array(1 << 16);

function scratchOf(length: number): Int32Array {
  if (scratch.length < length) scratch = new Int32Array(2 * length);
  return scratch;
}

const buckets = new Int32Array(256);

/** One pass of a radix sort of pairs, by a byte of their begins. */
function scatter(room: Int32Array, from: number, size: number, shift: number, to: number): void {
  buckets.fill(0);
  for (let i = from; i < from + size; i += 2) buckets[(room[i]! >> shift) & 255]! += 2;
  for (let digit = 0; digit < 256; digit++) {
    const count = buckets[digit]!;
    buckets[digit] = to;
    to += count;
  }
  for (let i = from; i < from + size; i += 2) {
    const slot = (buckets[(room[i]! >> shift) & 255]! += 2);
    room[slot - 2] = room[i]!;
    room[slot - 1] = room[i + 1]!;
  }
}

export class NodeRanges {
  bounds: Int32Array;
  length: number;

  constructor(bounds: Int32Array, length: number) {
    this.bounds = bounds;
    this.length = length;
  }

  /** Like ours, a result owns its memory. */
  private static copyOf(source: Int32Array, length: number): NodeRanges {
    if (length > 32) return new NodeRanges(source.slice(0, length), length);
    const bounds = new Int32Array(length);
    for (let i = 0; i < length; i++) bounds[i] = source[i]!;
    return new NodeRanges(bounds, length);
  }

  /** Over a narrow span, notes the farthest end for each begin; otherwise sorts by radix. */
  static from(pairs: readonly Pair[]): NodeRanges {
    let highest = 0;
    for (let i = 0; i < pairs.length; i++) highest = Math.max(highest, pairs[i]![0]);
    if (highest > 16 * pairs.length) return NodeRanges.bySorting(pairs, highest);
    const base = 2 * pairs.length + 2;
    const out = scratchOf(base + highest + 1).fill(-2, base, base + highest + 1);
    for (let i = 0; i < pairs.length; i++) {
      const pair = pairs[i]!;
      if (out[base + pair[0]]! < pair[1]) out[base + pair[0]] = pair[1];
    }
    let length = 0;
    let reach = -2;
    for (let begin = 0; begin <= highest; begin++) {
      const end = out[base + begin]!;
      out[length] = begin;
      length += (((reach + 1 - begin) & ~end) >>> 31) << 1;
      reach -= (reach - end) & ((reach - end) >> 31);
      if (length > 0) out[length - 1] = reach;
    }
    return NodeRanges.copyOf(out, length);
  }

  private static bySorting(pairs: readonly Pair[], highest: number): NodeRanges {
    const size = 2 * pairs.length;
    const room = scratchOf(2 * size + 2);
    let from = 2;
    for (let i = 0; i < pairs.length; i++) {
      room[from + 2 * i] = pairs[i]![0];
      room[from + 2 * i + 1] = pairs[i]![1];
    }
    for (let shift = 0; shift < 32 && highest >>> shift > 0; shift += 8) {
      const to = from === 2 ? size + 2 : 2;
      scatter(room, from, size, shift, to);
      from = to;
    }
    let length = 0;
    for (let i = from, reach = -2; i < from + size; i += 2) {
      const begin = room[i]!;
      const end = room[i + 1]!;
      room[length] = begin;
      length = (length + (2 & ((reach + 1 - begin) >> 31))) | 0;
      room[length - 1] = reach = (reach - ((reach - end) & ((reach - end) >> 31))) | 0;
    }
    return NodeRanges.copyOf(room, length);
  }

  merged(other: NodeRanges, merge: Merge): NodeRanges {
    const out = scratchOf(this.length + other.length + 2);
    return NodeRanges.copyOf(out, merge(this, other, out));
  }

  contains(other: NodeRanges): boolean {
    const a = this.bounds;
    const b = other.bounds;
    for (let i = 0, j = 0; j < other.length; j += 2) {
      const end = b[j + 1]!;
      while (i < this.length && a[i + 1]! < end) i += 2;
      if (i === this.length || a[i]! > b[j]!) return false;
    }
    return true;
  }

  add(other: NodeRanges): void {
    if (other.length !== 2) return this.replace(other, unite);
    let begin = other.bounds[0]!;
    let end = other.bounds[1]!;
    const from = this.firstEndingFrom(begin - 1);
    let to = from;
    for (; to < this.length && this.bounds[to]! <= end + 1; to += 2) {
      begin = Math.min(begin, this.bounds[to]!);
      end = Math.max(end, this.bounds[to + 1]!);
    }
    this.resize(from, to, 2);
    this.bounds[from] = begin;
    this.bounds[from + 1] = end;
  }

  subtract(other: NodeRanges): void {
    if (other.length !== 2) return this.replace(other, subtract);
    const begin = other.bounds[0]!;
    const end = other.bounds[1]!;
    let from = this.firstEndingFrom(begin);
    let to = from;
    while (to < this.length && this.bounds[to]! <= end) to += 2;
    if (to === from) return;
    const first = this.bounds[from]!;
    const last = this.bounds[to - 1]!;
    this.resize(from, to, (first < begin ? 2 : 0) + (last > end ? 2 : 0));
    if (first < begin) {
      this.bounds[from++] = first;
      this.bounds[from++] = begin - 1;
    }
    if (last > end) {
      this.bounds[from++] = end + 1;
      this.bounds[from] = last;
    }
  }

  pairs(): Pair[] {
    return Array.from({ length: this.length / 2 }, (_, i) => [this.bounds[2 * i]!, this.bounds[2 * i + 1]!]);
  }

  private firstEndingFrom(member: number): number {
    let low = 0;
    for (let high = this.length >> 1; low < high;) {
      const middle = (low + high) >> 1;
      if (this.bounds[2 * middle + 1]! < member) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }

  /** Makes the part from `from` to `to` hold `length` numbers. */
  private resize(from: number, to: number, length: number): void {
    const growth = length - (to - from);
    if (growth === 0) return;
    this.reserve(this.length + growth);
    if (to < this.length) this.bounds.copyWithin(to + growth, to, this.length);
    this.length += growth;
  }

  private reserve(length: number): void {
    if (length <= this.bounds.length) return;
    const wider = new Int32Array(2 * length);
    wider.set(this.bounds);
    this.bounds = wider;
  }

  private replace(other: NodeRanges, merge: Merge): void {
    const out = scratchOf(this.length + other.length + 2);
    this.length = merge(this, other, out);
    this.reserve(this.length);
    for (let i = 0; i < this.length; i++) this.bounds[i] = out[i]!;
  }
}

export function subtract(left: NodeRanges, right: NodeRanges, out: Int32Array): number {
  const a = left.bounds;
  const b = right.bounds;
  const bLength = right.length;
  let length = 0;
  for (let i = 0, j = 0; i < left.length; i += 2) {
    let begin = a[i]!;
    const end = a[i + 1]!;
    for (; j < bLength && b[j]! <= end; j += 2) {
      if (b[j]! > begin) {
        out[length++] = begin;
        out[length++] = b[j]! - 1;
      }
      if (b[j + 1]! >= begin) begin = b[j + 1]! + 1;
      if (begin > end) break;
    }
    if (begin > end) continue;
    out[length++] = begin;
    out[length++] = end;
  }
  return length;
}

export function unite(left: NodeRanges, right: NodeRanges, out: Int32Array): number {
  const a = left.bounds;
  const b = right.bounds;
  let length = 0;
  let reach = -2;
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const isLeft = j === right.length || (i < left.length && a[i]! <= b[j]!);
    const begin = isLeft ? a[i++]! : b[j++]!;
    const end = isLeft ? a[i++]! : b[j++]!;
    if (begin > reach + 1) out[(length += 2) - 2] = begin;
    if (end > reach) out[length - 1] = reach = end;
  }
  return length;
}

/** Intersects the left with the gaps of the right, choosing by sign bits. */
export function subtractBranchless(left: NodeRanges, right: NodeRanges, out: Int32Array): number {
  const a = left.bounds;
  const b = right.bounds;
  const aLength = left.length;
  const bLength = right.length;
  let length = 0;
  for (let i = 0, j = 0; i < aLength;) {
    const gapBegin = j > 0 ? (b[j - 1]! + 1) | 0 : 0;
    const gapEnd = j < bLength ? (b[j]! - 1) | 0 : 0x7ffffffe;
    const beginLead = (a[i]! - gapBegin) | 0;
    const endLead = (gapEnd - a[i + 1]!) | 0;
    const begin = (gapBegin + (beginLead & ~(beginLead >> 31))) | 0;
    const end = (gapEnd - (endLead & ~(endLead >> 31))) | 0;
    out[length] = begin;
    out[length + 1] = end;
    length = (length + (2 & ~((end - begin) >> 31))) | 0;
    i = (i + (2 & ~(endLead >> 31))) | 0;
    j = (j + (2 & (endLead >> 31))) | 0;
  }
  return length;
}

export function uniteBranchless(left: NodeRanges, right: NodeRanges, out: Int32Array): number {
  const a = left.bounds;
  const b = right.bounds;
  const aLength = left.length;
  const bLength = right.length;
  let length = 0;
  let reach = -2;
  for (let i = 0, j = 0, steps = (aLength + bLength) >> 1; steps > 0; steps--) {
    const aBegin = i < aLength ? a[i]! : 0x7fffffff;
    const bBegin = j < bLength ? b[j]! : 0x7fffffff;
    const isRight = (bBegin - aBegin) >> 31;
    const begin = (aBegin & ~isRight) | (bBegin & isRight);
    const end = ((i < aLength ? a[i + 1]! : 0) & ~isRight) | ((j < bLength ? b[j + 1]! : 0) & isRight);
    out[length] = begin;
    length = (length + (2 & ((reach + 1 - begin) >> 31))) | 0;
    reach = (reach - ((reach - end) & ((reach - end) >> 31))) | 0;
    out[length - 1] = reach;
    i = (i + (2 & ~isRight)) | 0;
    j = (j + (2 & isRight)) | 0;
  }
  return length;
}
