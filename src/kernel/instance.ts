// The one WebAssembly instance, and the views of its memory.
import { instantiateSync } from "@assemblyscript/loader";
import { STAGING_SIZE, STAGING_START } from "../../assembly/layout.js";
import { compareDescriptors, type Descriptor } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import { checkLimit, MAX_MEMORY_BYTES, MAX_RANGES } from "../model/limits.js";
import { compareText } from "../model/roles.js";
import { readBinary } from "./binary.js";

type Address = number;
type Bit = 0 | 1;
type BinaryOperation = (left: Address, right: Address) => Address;

/** The exports of assembly/index.ts. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  resetArena(start: Address): void;
  allocate(bytes: number): Address;
  setKeyTable(table: Address): void;
  beginDraft(count: number, listBytes: number): Address;
  normalize(draft: Address): Address;
  finishDraft(draft: Address): Address;
  withPairs(entry: Address): Address;
  resort(block: Address): void;
  readonly assign: BinaryOperation;
  change(target: Address, operand: Address, sign: 1 | -1): Address;
  readonly plus: BinaryOperation;
  readonly minus: BinaryOperation;
  readonly intersect: BinaryOperation;
  readonly withoutMembers: BinaryOperation;
  readonly shrink: BinaryOperation;
  contains(left: Address, right: Address): Bit;
  covers(block: Address, quantities: Address): Bit;
  overlaps(left: Address, right: Address): Bit;
  equals(left: Address, right: Address): Bit;
  has(block: Address, member: number): Bit;
  filter(block: Address, required: number, refused: number, relation: number, subject: number): Address;
  flagsIn(block: Address): number;
  quantities(block: Address, required: number, refused: number): Address;
  total(block: Address, name: number, required: number): Address;
  members(block: Address): Address;
  unlimited(block: Address): Address;
  shares(usage: Address, totals: Address, count: number): Address;
  dominantFill(usage: Address, totals: Address, minimum: Address): Address;
  choose(pool: Address, amounts: Address, fixed: Address, role: number, revocable: Bit): Address;
  howMany(pool: Address, amounts: Address, role: number, revocable: Bit): number;
  newColumn(rows: number): Address;
  setRow(column: Address, rows: number, row: number, free: Address, total: Address, name: number, sign: number): void;
  beginSearch(): void;
  addTerm(column: Address, wanted: Address, name: number): void;
  findRow(rows: number, from: number, firstOnly: Bit, improving: Bit): number;
  keepFoundRow(): void;
}

const PAGE_SIZE = 65536;

/** The descriptor in each row of the key table. A role's row has none. */
export const rowDescriptors: (Descriptor | undefined)[] = [undefined];

/** Set when the arena must start over before the next operation. */
export const arena = { isFull: false };

const host = {
  growMemory(needed: number): number {
    // If this fails, the next call must not find the arena as full as this one did.
    const wasFull = arena.isFull;
    arena.isFull = true;
    checkLimit(needed, MAX_MEMORY_BYTES, "bytes of WebAssembly memory");
    // Headroom keeps a slowly growing value from growing memory on every call.
    const pages = Math.ceil((Math.min(needed * 1.125, MAX_MEMORY_BYTES) - views.words.byteLength) / PAGE_SIZE);
    try {
      wasm.memory.grow(pages);
    } catch {
      fail("LIMIT_EXCEEDED", `the engine refused the ${needed} bytes of WebAssembly memory that this call needs`);
    }
    arena.isFull = wasFull;
    return Object.assign(views, newViews()).words.byteLength;
  },
  precedes(rowA: number, rowB: number): Bit {
    const a = rowDescriptors[rowA]!;
    const b = rowDescriptors[rowB]!;
    return (compareText(a.traits.item ?? "", b.traits.item ?? "") || compareDescriptors(a, b)) < 0 ? 1 : 0;
  },
  refuseOverflow(row: number): void {
    fail(
      "OVERFLOW",
      `the sum of ${show(rowDescriptors[row]!.name)} would pass 9223372036854775.807, the largest amount`,
    );
  },
  refuseRangeCount(count: number): void {
    checkLimit(count, MAX_RANGES, "ranges");
  },
};

// The loader's own `exports` wraps every function, which costs as much as a small operation.
export const wasm = instantiateSync(readBinary(), { host }).instance.exports as unknown as Kernel;

function newViews(): { words: Uint32Array; doubles: Float64Array; staging: Uint32Array } {
  const { buffer } = wasm.memory;
  const staging = new Uint32Array(buffer, STAGING_START, STAGING_SIZE / 4);
  return { words: new Uint32Array(buffer), doubles: new Float64Array(buffer), staging };
}

/**
 * Growing memory replaces these, so read them afresh after any call into the kernel. They are fields because the
 * engine treats a field as a constant until it first changes, and a variable never.
 */
export const views = newViews();
