// The Node contestant's resources: sorted keys and thousandths in one Float64Array, and a list for each ranges key.
import type { ResourceJSON } from "resource-math";
import type { Pair } from "../workloads.js";
import { type Merge, NodeRanges, subtract, unite } from "./node-ranges.js";

const keys = new Map<string, number>();
const NO_AMOUNTS = new Float64Array(0);
const NO_LISTS: List[] = [];

interface List {
  readonly key: number;
  readonly ranges: NodeRanges;
}

function keyOf(json: ResourceJSON): number {
  const identity = JSON.stringify({ ...json, scalar: undefined, ranges: undefined, set: undefined });
  if (!keys.has(identity)) keys.set(identity, keys.size);
  return keys.get(identity)!;
}

function pairsOf({ ranges, set }: ResourceJSON): Pair[] {
  const numberOf = (item: string): number => 2 * keyOf({ name: item, type: "SET" });
  return (
    ranges?.range.map(({ begin, end }) => [begin, end]) ?? set!.item.map((item) => [numberOf(item), numberOf(item)])
  );
}

/** In place, it keeps an entry that reaches zero, and expects the operand's keys to be there already. */
export class NodeResources {
  /** Key, amount, key, amount, … */
  private readonly amounts: Float64Array;
  private readonly length: number;
  private readonly lists: readonly List[];

  private constructor(amounts: Float64Array, length: number, lists: readonly List[]) {
    this.amounts = amounts;
    this.length = length;
    this.lists = lists;
  }

  static from(resources: readonly ResourceJSON[]): NodeResources {
    const sums = new Map<number, number>();
    const lists: List[] = [];
    for (const json of resources) {
      const key = keyOf(json);
      if (json.scalar) sums.set(key, (sums.get(key) ?? 0) + Math.round(json.scalar.value * 1000));
      else lists.push({ key, ranges: NodeRanges.from(pairsOf(json)) });
    }
    const amounts = new Float64Array([...sums].sort((a, b) => a[0] - b[0]).flat());
    return new NodeResources(
      amounts,
      amounts.length,
      lists.sort((a, b) => a.key - b.key),
    );
  }

  add({ amounts: b, length, lists }: NodeResources): void {
    const a = this.amounts;
    for (let i = 0, j = 0; j < length; i += 2, j += 2) {
      while (a[i]! < b[j]!) i += 2;
      if (a[i] !== b[j]) throw new Error("the key is missing");
      a[i + 1]! += b[j + 1]!;
    }
    for (let j = 0; j < lists.length; j++) this.listAt(lists[j]!.key)!.add(lists[j]!.ranges);
  }

  subtract({ amounts: b, length, lists }: NodeResources): void {
    const a = this.amounts;
    for (let i = 0, j = 0; j < length; j += 2) {
      while (i < this.length && a[i]! < b[j]!) i += 2;
      if (i === this.length || a[i] !== b[j]) continue;
      const rest = a[i + 1]! - b[j + 1]!;
      a[i + 1] = rest > 0 ? rest : 0;
      i += 2;
    }
    for (let j = 0; j < lists.length; j++) this.listAt(lists[j]!.key)?.subtract(lists[j]!.ranges);
  }

  contains({ amounts: b, length, lists }: NodeResources): boolean {
    const a = this.amounts;
    for (let i = 0, j = 0; j < length; i += 2, j += 2) {
      while (i < this.length && a[i]! < b[j]!) i += 2;
      if (i === this.length || a[i] !== b[j] || a[i + 1]! < b[j + 1]!) return false;
    }
    for (let j = 0; j < lists.length; j++) if (!this.listAt(lists[j]!.key)?.contains(lists[j]!.ranges)) return false;
    return true;
  }

  minus(other: NodeResources, merge: Merge = subtract): NodeResources {
    const a = this.amounts;
    const b = other.amounts;
    const out = this.length === 0 ? NO_AMOUNTS : new Float64Array(this.length);
    let length = 0;
    for (let i = 0, j = 0; i < this.length; i += 2) {
      while (j < other.length && b[j]! < a[i]!) j += 2;
      const rest = j < other.length && b[j] === a[i] ? a[i + 1]! - b[j + 1]! : a[i + 1]!;
      if (rest <= 0) continue;
      out[length++] = a[i]!;
      out[length++] = rest;
    }
    return new NodeResources(out, length, this.mergeLists(other, merge));
  }

  /** For values that hold only lists, under the same keys. */
  plus(other: NodeResources, merge: Merge = unite): NodeResources {
    return new NodeResources(NO_AMOUNTS, 0, this.mergeLists(other, merge));
  }

  toString(): string {
    const amounts = Array.from(this.amounts.subarray(0, this.length));
    const lists = this.lists.filter(({ ranges }) => ranges.length > 0).map(({ key, ranges }) => [key, ranges.pairs()]);
    return JSON.stringify([amounts, lists]);
  }

  private listAt(key: number): NodeRanges | undefined {
    const { lists } = this;
    for (let i = 0; i < lists.length; i++) if (lists[i]!.key === key) return lists[i]!.ranges;
    return undefined;
  }

  private mergeLists(other: NodeResources, merge: Merge): readonly List[] {
    if (this.lists.length === 0) return NO_LISTS;
    const lists = new Array<List>(this.lists.length);
    for (let i = 0; i < lists.length; i++) {
      const { key, ranges } = this.lists[i]!;
      lists[i] = { key, ranges: ranges.merged(other.listAt(key) ?? NO_RANGES, merge) };
    }
    return lists;
  }

  /** The ranges of a value that holds one list. */
  pairs(): Pair[] {
    return this.lists[0]?.ranges.pairs() ?? [];
  }
}

const NO_RANGES = NodeRanges.from([]);
