// What the `fair` policy needs to know of mem, in thousandths.
import { type Cell, NOTHING } from "../kernel/arithmetic.js";
import { writeThousandths } from "../kernel/shares.js";
import { quantityNamed } from "../model/descriptor.js";
import { THOUSANDTHS_BOUND } from "../model/limits.js";
import type { Queue } from "./nodes.js";

const MEM = quantityNamed("mem");
const WORD = 2 ** 32;

export class MemFigures {
  min = 0;
  max = Infinity;
  /**
   * What a leaf's requests ask for, as high × 2^32 + low. Apps ask for a billion containers to mean "no end", and one
   * double would then drift.
   */
  pendingHigh = 0;
  pendingLow = 0;
  /** -1 while it must be added up again. */
  wanted = -1;
}

/** Into `out[0]`, since a large number that is returned gets allocated. */
export function writeMem(quantities: Cell, out: number[]): void {
  writeThousandths(quantities, MEM, out, 0);
}

export function memIn(quantities: Cell): number {
  const mem = [0.5];
  writeMem(quantities, mem);
  return mem[0]!;
}

/** A request in this leaf, for containers of `mem` each, has gone from one count to another. */
export function changePendingMem(leaf: Queue, { mem }: { readonly mem: number }, from: number, to: number): void {
  // No `min` is above the bound, and below it the high words add up exactly.
  const before = Math.min(from * mem, THOUSANDTHS_BOUND);
  const after = Math.min(to * mem, THOUSANDTHS_BOUND);
  const highBefore = Math.floor(before / WORD);
  const highAfter = Math.floor(after / WORD);
  leaf.mem.pendingHigh += highAfter - highBefore;
  leaf.mem.pendingLow += after - highAfter * WORD - (before - highBefore * WORD);
}

/**
 * Brings `mem.wanted` up to date, overwriting `scratch[0]`. An app wants its usage plus its requests. A queue wants
 * what its children do, up to its `max`.
 */
export function addUpWant(queue: Queue, scratch: number[]): void {
  const { hasSubqueues, children } = queue;
  if (queue.mem.wanted >= 0) return;
  writeMem(hasSubqueues ? NOTHING : queue.usage, scratch);
  let sum = scratch[0]! + queue.mem.pendingHigh * WORD + queue.mem.pendingLow;
  for (let i = 0; hasSubqueues && i < children!.size; i++) {
    const child = children!.at(i) as Queue;
    addUpWant(child, scratch);
    sum += child.mem.wanted;
  }
  queue.mem.wanted = Math.min(sum, queue.mem.max);
}
