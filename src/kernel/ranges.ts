// Cells of one list.
import { STAGING_SIZE, STAGING_START } from "../../assembly/layout.js";
import type { Descriptor } from "../model/descriptor.js";
import { type Cell, copyOut, deliver, open, beginOperation, setDescriptor } from "./arena.js";
import { countAt, entryAt, setList } from "./block.js";
import { views, wasm } from "./instance.js";
import { rowOf } from "./keys.js";

export { CONTIGUOUS, RANDOM } from "../../assembly/layout.js";

/** Ranges in any order. */
export interface RangeSource {
  /** Two for each range. */
  readonly length: number;
  /** Writes begin, end, begin, end, … It may run the caller's getters. */
  writeTo(bounds: Uint32Array): void;
}

/** Counts the uses of the staging area, so that a use can tell whether another came in between. */
const staging = { uses: 0 };

/** Writes a short list straight into the kernel's memory. That fails if a getter uses the area too, or grows memory. */
function stage(source: RangeSource): boolean {
  if (source.length * 4 > STAGING_SIZE) return false;
  const area = views.staging;
  const use = (staging.uses = (staging.uses + 1) & 0x3fffffff);
  source.writeTo(area);
  return staging.uses === use && views.staging === area;
}

export function buildRanges(descriptor: Descriptor, source: RangeSource): Cell {
  const { length } = source;
  const own = stage(source) ? undefined : new Uint32Array(length);
  if (own) source.writeTo(own);
  beginOperation();
  rowOf(descriptor);
  const draft = wasm.beginDraft(1, own ? length * 4 : 0);
  const list = own ? entryAt(draft, 1) : STAGING_START;
  setDescriptor(entryAt(draft, 0), descriptor);
  setList(entryAt(draft, 0), list, length);
  if (own) views.words.set(own, list >> 2);
  return copyOut(wasm.finishDraft(draft));
}

/** One or more members of the list, or undefined if it cannot give that many. */
export function pickMembers(ranges: Cell, count: number, how: number, into?: Cell): Cell | undefined {
  const block = open(ranges);
  const picked = countAt(block) === 0 ? 0 : wasm.pick(block, count, how);
  return picked === 0 ? undefined : deliver(picked, into);
}

export function hasMember(ranges: Cell, member: number): boolean {
  return wasm.has(open(ranges), member) !== 0;
}

export function lowestMember(ranges: Cell): number | undefined {
  const block = open(ranges);
  return countAt(block) === 0 ? undefined : wasm.lowest(block) >>> 0;
}

export function highestMember(ranges: Cell): number | undefined {
  const block = open(ranges);
  return countAt(block) === 0 ? undefined : wasm.highest(block) >>> 0;
}

/** Adds the range if `sign` is 1, and subtracts it if that is -1. */
export function changeRange(target: Cell, descriptor: Descriptor, begin: number, end: number, sign: 1 | -1): void {
  beginOperation();
  const before = target.writableAddress();
  const after = wasm.changeRange(before, rowOf(descriptor), begin, end, sign);
  if (CHECKED) wasm.validate(after);
  if (after !== before) target.moveTo(after);
}
