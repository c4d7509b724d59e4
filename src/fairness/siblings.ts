import { compareText } from "../model/roles.js";
import { Pile } from "../runtime/pile.js";
import { Standings } from "./standings.js";

export interface Sortable {
  /** Ties go to the name that sorts first, or among siblings with no name to the oldest. */
  readonly name: string | undefined;
  slot: number;
  /** Its index among the siblings that wait to be measured again, or -1. */
  waitingAt: number;
}

export interface Ordering<N> {
  /** Writes the numbers that the node is sorted by into `standing`, which is all 0 and may be lengthened. */
  measure(node: N, standing: number[]): void;
}

/** `copyWithin` calls into the engine, which costs as much as moving this many in a loop. */
const LONGEST_LOOPED_MOVE = 48;

/** The children of one node, in order. A change is noted at once and repaired when the order is next needed. */
export class Siblings<N extends Sortable> {
  private readonly bySlot = new Pile<N>();
  private readonly standings = new Standings();
  private readonly measured = [0.5];
  private readonly waiting = new Pile<N>();
  /** Slots, in order from `start`. A typed array moves with one `memmove` and no write barriers. */
  private order = new Int32Array(4);
  private start = 0;
  private sortedAt = -1;
  private hasNewNames = false;
  private everAdded = 0;

  get size(): number {
    return this.bySlot.size;
  }

  /** Valid after `settle`, and unchanged until the next one. */
  at(position: number): N {
    return this.bySlot.at(this.slotAt(position));
  }

  /** In no order. */
  toArray(): N[] {
    return this.bySlot.toArray();
  }

  add(node: N): void {
    const { size } = this;
    this.rewind();
    if (2 * size === this.order.length) {
      const wider = new Int32Array(4 * size);
      wider.set(this.order);
      this.order = wider;
    }
    if (node.name !== undefined) this.hasNewNames = true;
    node.slot = size;
    this.standings.push(this.everAdded++);
    this.move(size, this.hasNewNames ? size : this.search(node.slot, 0, size), node.slot);
    this.bySlot.push(node);
    this.touch(node);
  }

  remove(node: N): void {
    this.rewind();
    const position = this.positionOf(node);
    const last = this.bySlot.at(this.size - 1);
    this.order[this.positionOf(last)] = node.slot;
    this.move(position, this.size - 1, last.slot);
    this.bySlot.removeAt(node.slot);
    this.standings.removeAt(node.slot);
    last.slot = node.slot;
    if (node.waitingAt < 0) return;
    const moved = this.waiting.removeAt(node.waitingAt);
    if (moved) moved.waitingAt = node.waitingAt;
  }

  touch(node: N): void {
    if (node.waitingAt >= 0) return;
    node.waitingAt = this.waiting.size;
    this.waiting.push(node);
  }

  /** Every standing is out of date. */
  invalidate(): void {
    this.sortedAt = -1;
  }

  /** `version` changes whenever every standing in the tree does. */
  settle(ordering: Ordering<N>, version: number): void {
    if (this.size < 2) return;
    if (this.sortedAt !== version || this.hasNewNames) this.sortAll(ordering, version);
    for (let node = this.waiting.pop(); node !== undefined; node = this.waiting.pop()) {
      const from = this.positionOf(node);
      this.remeasure(node, ordering);
      this.reposition(node.slot, from);
    }
  }

  /** Valid after `settle`. */
  precedes(a: N, b: N): boolean {
    return this.standings.compare(a.slot, b.slot) < 0;
  }

  positionOf({ slot }: N): number {
    if (this.slotAt(0) === slot) return 0;
    return this.hasNewNames ? this.order.indexOf(slot, this.start) - this.start : this.search(slot, 1, this.size);
  }

  private slotAt(position: number): number {
    return this.order[this.start + position]!;
  }

  private remeasure(node: N, ordering: Ordering<N>): void {
    const { measured } = this;
    for (let i = 0; i < measured.length; i++) measured[i] = 0;
    ordering.measure(node, measured);
    this.standings.set(node.slot, measured);
    node.waitingAt = -1;
  }

  private reposition(slot: number, from: number): void {
    const { standings, size } = this;
    if (from === 0 && standings.compare(this.slotAt(size - 1), slot) < 0) {
      // Among equals, whoever was just served goes from first to last, and for that nothing need move.
      if (this.start + size === this.order.length) this.rewind();
      this.order[this.start++ + size] = slot;
    } else if (from + 1 < size && standings.compare(this.slotAt(from + 1), slot) < 0) {
      this.move(from, this.search(slot, from + 2, size) - 1, slot);
    } else if (from > 0 && standings.compare(slot, this.slotAt(from - 1)) < 0) {
      this.move(from, this.search(slot, 0, from - 1), slot);
    }
  }

  /** Closes the gap at one position, and puts the slot at the other. */
  private move(fromPosition: number, toPosition: number, slot: number): void {
    const { order, start } = this;
    const from = start + fromPosition;
    const to = start + toPosition;
    if (to - from > LONGEST_LOOPED_MOVE) order.copyWithin(from, from + 1, to + 1);
    else if (from - to > LONGEST_LOOPED_MOVE) order.copyWithin(to + 1, to, from);
    else if (to > from) for (let i = from; i < to; i++) order[i] = order[i + 1]!;
    else for (let i = from; i > to; i--) order[i] = order[i - 1]!;
    order[to] = slot;
  }

  private rewind(): void {
    if (this.start > 0) this.order.copyWithin(0, this.start, this.start + this.size);
    this.start = 0;
  }

  private sortAll(ordering: Ordering<N>, version: number): void {
    const { standings } = this;
    const nodes = this.toArray();
    if (this.hasNewNames) {
      nodes.sort((a, b) => compareText(a.name!, b.name!)).forEach(({ slot }, rank) => standings.setTie(slot, rank));
    }
    for (const node of nodes) this.remeasure(node, ordering);
    const slots = nodes.map((_, position) => this.slotAt(position));
    this.order.set(slots.sort((a, b) => standings.compare(a, b)));
    this.start = 0;
    this.waiting.truncate(0);
    this.sortedAt = version;
    this.hasNewNames = false;
  }

  /** The first position from `low` to `high` whose node does not come before the one in this slot. */
  private search(slot: number, low: number, high: number): number {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.standings.compare(this.slotAt(middle), slot) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
