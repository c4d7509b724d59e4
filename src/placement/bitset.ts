/** A few slots among many, as pairs of a word's index and its bits. It changes a `Bitset` by words. */
export class Postings {
  readonly pairs: number[] = [];
  size = 0;

  /** The slot must not be in or out already. The pairs stay sorted, with one for each word. */
  put(slot: number, isIn: boolean): void {
    const { pairs } = this;
    const word = slot >> 5;
    let at = pairs.length;
    while (at > 0 && pairs[at - 2]! >= word) at -= 2;
    if (at === pairs.length) pairs.push(word, 1 << slot);
    else if (pairs[at] !== word) pairs.splice(at, 0, word, 1 << slot);
    else if ((pairs[at + 1]! ^= 1 << slot) === 0) pairs.splice(at, 2);
    this.size += isIn ? 1 : -1;
  }

  forEach(visit: (slot: number) => void): void {
    const { pairs } = this;
    for (let at = 0; at < pairs.length; at += 2) {
      for (let bits = pairs[at + 1]!; bits !== 0; bits &= bits - 1) visit(lowestSlot(pairs[at]!, bits));
    }
  }
}

/** A bit for each slot. */
export class Bitset {
  readonly words: Int32Array;
  size = 0;

  constructor(slots: number) {
    this.words = new Int32Array(slots >> 5);
  }

  has(slot: number): boolean {
    return (this.words[slot >> 5]! & (1 << slot)) !== 0;
  }

  put(slot: number, isIn: boolean): void {
    if (this.has(slot) === isIn) return;
    this.words[slot >> 5]! ^= 1 << slot;
    this.size += isIn ? 1 : -1;
  }

  putAll({ pairs }: Postings, areIn: boolean): void {
    const { words } = this;
    for (let at = 0; at < pairs.length; at += 2) {
      const word = words[pairs[at]!]!;
      const flipped = pairs[at + 1]! & (areIn ? ~word : word);
      words[pairs[at]!] = word ^ flipped;
      this.size += areIn ? countBits(flipped) : -countBits(flipped);
    }
  }

  /** All of these slots must be here, and none in `other`. */
  moveAll({ pairs, size }: Postings, other: Bitset): void {
    const from = this.words;
    const to = other.words;
    for (let at = 0; at < pairs.length; at += 2) {
      const index = pairs[at]!;
      const bits = pairs[at + 1]!;
      from[index]! ^= bits;
      to[index]! ^= bits;
    }
    this.size -= size;
    other.size += size;
  }

  keep(isKept: (slot: number) => boolean): void {
    this.words.forEach((word, index) => {
      for (let bits = word; bits !== 0; bits &= bits - 1) {
        const slot = lowestSlot(index, bits);
        if (!isKept(slot)) this.put(slot, false);
      }
    });
  }

  /** Of undefined, it is emptied. */
  copy(other: Bitset | undefined): this {
    if (other === undefined) this.words.fill(0);
    else this.words.set(other.words);
    this.size = other?.size ?? 0;
    return this;
  }
}

function lowestSlot(index: number, bits: number): number {
  return index * 32 + 31 - Math.clz32(bits & -bits);
}

function countBits(word: number): number {
  const twos = word - ((word >>> 1) & 0x55555555);
  const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
