// The kernel's core module, and what it may call back.
import coreBytes from "../../build/release/core.wasm";
import { fail, show } from "../model/error.js";
import { checkLimit, MAX_MEMORY_BYTES, MAX_RANGES } from "../model/limits.js";
import { compareDescriptors } from "../model/order.js";
import { compareText } from "../model/roles.js";
import { instantiate } from "./instantiate.js";
import { memory, renewViews, views } from "./memory.js";
import { descriptorOf } from "./rows.js";

export { views };

export type Address = number;
export type Bit = 0 | 1;
export type BinaryOperation = (left: Address, right: Address) => Address;

/** The exports of assembly/modules/core.ts. */
interface Core {
  resetArena(start: Address): void;
  allocate(bytes: number): Address;
  pack(block: Address): number;
  unpack(spareBytes: number): Address;
  validate(block: Address): void;
  addRow(pinnedBound: number, flags: number, identity: number): number;
  intern(bare: number, stack: number, allocation: number, extras: number): number;
  reindex(): void;
  beginDraft(count: number, listBytes: number): Address;
  finishDraft(draft: Address): Address;
  withPairs(entry: Address): Address;
  resort(block: Address): void;
  readonly assign: BinaryOperation;
  change(target: Address, operand: Address, sign: 1 | -1): Address;
  readonly plus: BinaryOperation;
  readonly minus: BinaryOperation;
  readonly intersect: BinaryOperation;
  contains(left: Address, right: Address): Bit;
  overlaps(left: Address, right: Address): Bit;
  equals(left: Address, right: Address): Bit;
  pick(block: Address, count: number, how: number): Address;
  has(block: Address, member: number): Bit;
  lowest(block: Address): number;
  highest(block: Address): number;
  changeRange(target: Address, row: number, first: number, last: number, sign: 1 | -1): Address;
  total(block: Address, name: number, required: number): Address;
}

const PAGE_SIZE = 65536;

/** Set when the arena must start over before the next operation. */
export const arena = { isFull: false };

const caller = {
  growMemory(needed: number): number {
    // If this fails, the next call must not find the arena as full as this one did.
    const wasFull = arena.isFull;
    arena.isFull = true;
    checkLimit(needed, MAX_MEMORY_BYTES, "bytes of WebAssembly memory");
    // Headroom keeps a slowly growing value from growing memory on every call.
    const pages = Math.ceil((Math.min(needed * 1.125, MAX_MEMORY_BYTES) - views.words.byteLength) / PAGE_SIZE);
    try {
      memory.grow(pages);
    } catch {
      fail("LIMIT_EXCEEDED", `the engine refused the ${needed} bytes of WebAssembly memory that this call needs`);
    }
    arena.isFull = wasFull;
    renewViews();
    return views.words.byteLength;
  },
  precedes(rowA: number, rowB: number): Bit {
    const a = descriptorOf(rowA);
    const b = descriptorOf(rowB);
    return (compareText(a.kind.fields.item ?? "", b.kind.fields.item ?? "") || compareDescriptors(a, b)) < 0 ? 1 : 0;
  },
  allocationPrecedes(rowA: number, rowB: number): Bit {
    const a = descriptorOf(rowA).allocation;
    const b = descriptorOf(rowB).allocation;
    return b !== undefined && (a === undefined || a.fields.role < b.fields.role) ? 1 : 0;
  },
  randomSeed(): number {
    return Math.random();
  },
  refuseOverflow(row: number): void {
    fail("OVERFLOW", `the sum of ${show(descriptorOf(row).name)} would pass 9223372036854775.807, the largest amount`);
  },
  refuseRangeCount(count: number): void {
    checkLimit(count, MAX_RANGES, "ranges");
  },
};

const coreExports = instantiate(coreBytes, { env: { memory }, caller });

export const wasm = coreExports as unknown as Core;

/** The exports of another of assembly/modules. A bundle has only the modules that its classes need. */
export function link<Exports>(bytes: Uint8Array<ArrayBuffer>): Exports {
  return instantiate(bytes, { env: { memory }, caller, core: coreExports }) as Exports;
}
