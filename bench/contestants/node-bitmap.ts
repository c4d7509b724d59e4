// Plain TypeScript on a bare bitmap, to show what is owed to that form and what to WebAssembly.
// It holds a bit for every number from 0, so it suits only small members. It has no names, and checks no input.
import type { Pair } from "../workloads.js";
import { type Libraries, pairsOfMembers, type RangeLibrary } from "./range-library.js";

export const NODE_BITMAP = "Node, bitmap";

/** A plain array is far cheaper to make, and a typed one is faster to walk. */
type Words = Int32Array | number[];

function plainCopy(words: Int32Array, length: number): Words {
  const copy = new Array<number>(length);
  for (let i = 0; i < length; i++) copy[i] = words[i]!;
  return copy;
}

function* membersOf(set: Words): Generator<number> {
  for (let member = 0; member < 32 * set.length; member++) if (set[member >> 5]! & (1 << member)) yield member;
}

/** The walks take four words a step, as the kernel's do. */
function bitmap(copy: (words: Int32Array, length: number) => Words): RangeLibrary<Words> {
  let scratch = new Int32Array(1 << 12);
  function coalesce(pairs: readonly Pair[]): Words {
    let words = scratch;
    let length = 0;
    for (let i = 0; i < pairs.length; i++) {
      const begin = pairs[i]![0] | 0;
      const end = pairs[i]![1] | 0;
      const lastWord = end >> 5;
      if (lastWord >= length) length = lastWord + 1;
      if (length > words.length) {
        scratch = new Int32Array(2 * length);
        scratch.set(words);
        words = scratch;
      }
      let mask = -1 << begin;
      for (let word = begin >> 5; word < lastWord; word++, mask = -1) words[word]! |= mask;
      words[lastWord]! |= mask & (-1 >>> ~end);
    }
    const result = copy(words, length);
    words.fill(0, 0, length);
    return result;
  }

  return {
    prepare: coalesce,
    coalesce,
    minus(a, b) {
      const result = a.slice();
      const common = Math.min(a.length, b.length);
      let i = 0;
      for (; i + 3 < common; i += 4) {
        result[i]! &= ~b[i]!;
        result[i + 1]! &= ~b[i + 1]!;
        result[i + 2]! &= ~b[i + 2]!;
        result[i + 3]! &= ~b[i + 3]!;
      }
      for (; i < common; i++) result[i]! &= ~b[i]!;
      return result;
    },
    plus(a, b) {
      const short = a.length < b.length ? a : b;
      const result = (short === a ? b : a).slice();
      const common = short.length;
      let i = 0;
      for (; i + 3 < common; i += 4) {
        result[i]! |= short[i]!;
        result[i + 1]! |= short[i + 1]!;
        result[i + 2]! |= short[i + 2]!;
        result[i + 3]! |= short[i + 3]!;
      }
      for (; i < common; i++) result[i]! |= short[i]!;
      return result;
    },
    contains(a, b) {
      const common = Math.min(a.length, b.length);
      let i = 0;
      for (; i + 3 < common; i += 4) {
        if ((b[i]! & ~a[i]!) | (b[i + 1]! & ~a[i + 1]!) | (b[i + 2]! & ~a[i + 2]!) | (b[i + 3]! & ~a[i + 3]!))
          return false;
      }
      for (; i < common; i++) if (b[i]! & ~a[i]!) return false;
      for (; i < b.length; i++) if (b[i]) return false;
      return true;
    },
    removePort: (set, port) => ((set[port >> 5]! &= ~(1 << port)), set),
    addPort: (set, port) => ((set[port >> 5]! |= 1 << port), set),
    pairs: (set) => pairsOfMembers(membersOf(set)),
  };
}

export const NODE_BITMAPS: Libraries = {
  [`${NODE_BITMAP}/plain`]: () => bitmap(plainCopy),
  [`${NODE_BITMAP}/typed`]: () => bitmap((words, length) => words.slice(0, length)),
};

/** A bitmap to change in place. Like the kernel's, it starts at the word of its lowest member. */
export class PortBitmap {
  private readonly firstWord: number;
  private readonly words: Int32Array;

  constructor(pairs: readonly Pair[]) {
    const firstWord = (this.firstWord = pairs[0]![0] >> 5);
    const fromZero = bitmap((words, length) => words.slice(0, length)).coalesce(pairs);
    this.words = fromZero.slice(firstWord) as Int32Array;
  }

  /** `other` must lie within this one's words, here and in `add`. */
  subtract(other: PortBitmap): void {
    const { words: a } = this;
    const { words: b } = other;
    let at = other.firstWord - this.firstWord;
    let i = 0;
    for (; i + 3 < b.length; i += 4, at += 4) {
      a[at]! &= ~b[i]!;
      a[at + 1]! &= ~b[i + 1]!;
      a[at + 2]! &= ~b[i + 2]!;
      a[at + 3]! &= ~b[i + 3]!;
    }
    for (; i < b.length; i++, at++) a[at]! &= ~b[i]!;
  }

  add(other: PortBitmap): void {
    const { words: a } = this;
    const { words: b } = other;
    let at = other.firstWord - this.firstWord;
    let i = 0;
    for (; i + 3 < b.length; i += 4, at += 4) {
      a[at]! |= b[i]!;
      a[at + 1]! |= b[i + 1]!;
      a[at + 2]! |= b[i + 2]!;
      a[at + 3]! |= b[i + 3]!;
    }
    for (; i < b.length; i++, at++) a[at]! |= b[i]!;
  }

  pairs(): Pair[] {
    return pairsOfMembers(Array.from(membersOf(this.words), (member) => member + 32 * this.firstWord));
  }
}
