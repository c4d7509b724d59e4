// The arena: a bounded write-back cache of cells in WebAssembly memory.
//
// An operation gets its first operand from `open` or `openToWrite`, which may start the arena over, and the
// others from `addressOf`, which never does. No address or row is kept from one operation to the next.
import { ENTRY_KEY, ENTRY_ROW, PAIR_SIZE } from "../../assembly/layout.js";
import type { Descriptor } from "../model/descriptor.js";
import { Cell } from "./cell.js";
import { copyIn, copyOut, entryAt, writeBack } from "./homes.js";
import { arena, views, wasm } from "./instance.js";
import { forgetPassingRows, keyOf, passingLoad, rowOf, settleTable } from "./keys.js";

const ARENA_BYTES = 2 << 20;
const KEYS_PER_EPOCH = 8192;
/** Reloading a block this large on each use would show, so those that keep coming back stretch the arena. */
const LARGE_BLOCK_BYTES = 4096;
const MAX_STRETCH_BYTES = 32 << 20;
const ROOM_TO_GROW = 2 * PAIR_SIZE;
const dirtyCells: (Cell | undefined)[] = [];

let dirtyCount = 0;
let epoch = 0;
let start = 0;
let limit = 0;
let largestBytes = 0;
let returnedBytes = 0;
let returnedKeys = 0;

restart(false);

/** Writes back what has changed and empties the arena. */
export function restart(forgetsKeys: boolean): void {
  for (let i = 0; i < dirtyCount; i++) writeBack(dirtyCells[i]!);
  dirtyCells.fill(undefined, 0, dirtyCount);
  dirtyCount = largestBytes = returnedBytes = 0;
  epoch += 2;
  arena.isFull = false;
  if (forgetsKeys) {
    forgetPassingRows();
    returnedKeys = 0;
  }
  start = settleTable();
  limit = start + ARENA_BYTES;
  wasm.resetArena(start);
}

function isDirty(cell: Cell): boolean {
  return cell.stamp > epoch;
}

function hasTooManyKeys(): boolean {
  return passingLoad() > KEYS_PER_EPOCH + 2 * returnedKeys;
}

/** Starts an operation that brings descriptors or roles of its own. */
export function openKeys(): void {
  if (arena.isFull || hasTooManyKeys()) restart(hasTooManyKeys());
}

export function open(cell: Cell): number {
  if (arena.isFull) openKeys();
  return addressOf(cell);
}

export function addressOf(cell: Cell): number {
  return cell.stamp >= epoch ? cell.address : load(cell, 0);
}

export function openToWrite(cell: Cell): number {
  if (arena.isFull) openKeys();
  return isDirty(cell) ? cell.address : makeWritable(cell);
}

function makeWritable(cell: Cell): number {
  // Clones may share a block that was loaded for reading.
  const address = cell.stamp >= epoch ? wasm.assign(0, cell.address) : load(cell, ROOM_TO_GROW);
  markDirty(cell);
  moveTo(cell, address);
  return address;
}

function markDirty(cell: Cell): void {
  cell.stamp = epoch + 1;
  dirtyCells[dirtyCount++] = cell;
}

export function moveTo(cell: Cell, address: number): void {
  cell.address = address;
  const bytes = views.words[address >> 2]!;
  if (bytes >= LARGE_BLOCK_BYTES) stretch(bytes, false);
  if (address > limit) arena.isFull = true;
}

function stretch(bytes: number, hasReturned: boolean): void {
  largestBytes = Math.max(largestBytes, bytes);
  if (hasReturned) returnedBytes += bytes;
  limit = start + ARENA_BYTES + Math.max(3 * largestBytes, Math.min(2 * returnedBytes, MAX_STRETCH_BYTES));
}

function load(cell: Cell, spareBytes: number): number {
  const { home, descriptors } = cell;
  const bytes = home.length * 8;
  const address = wasm.allocate(bytes + spareBytes);
  copyIn(home, address);
  if (descriptors !== undefined) renumber(address, descriptors);
  if (bytes >= LARGE_BLOCK_BYTES) stretch(bytes, cell.stamp >= 0);
  cell.stamp = epoch;
  cell.address = address;
  if (address > limit) arena.isFull = true;
  return address;
}

function renumber(block: number, descriptors: readonly Descriptor[]): void {
  const loadBefore = passingLoad();
  let previousKey = 0;
  let isSorted = true;
  for (let i = 0; i < descriptors.length; i++) {
    const key = setDescriptor(entryAt(block, i), descriptors[i]!);
    isSorted &&= key >= previousKey;
    previousKey = key;
  }
  if (!isSorted) wasm.resort(block);
  returnedKeys += passingLoad() - loadBefore;
}

export function setDescriptor(entry: number, descriptor: Descriptor): number {
  const row = rowOf(descriptor);
  const key = keyOf(descriptor);
  views.words[(entry + ENTRY_KEY) >> 2] = key;
  views.words[(entry + ENTRY_ROW) >> 2] = row;
  return key;
}

/** Ends an operation: its result becomes a new cell, or overwrites `into` with no allocation. */
export function deliver(result: number, into: Cell | undefined): Cell {
  if (into === undefined) return copyOut(result);
  if (isDirty(into)) {
    const address = wasm.assign(into.address, result);
    if (address !== into.address) moveTo(into, address);
  } else {
    moveTo(into, wasm.assign(0, result));
    markDirty(into);
  }
  return into;
}

/** A cell for a block that the kernel has just allocated. */
export function adopt(address: number): Cell {
  const cell = new Cell();
  markDirty(cell);
  moveTo(cell, address);
  return cell;
}

export function clone(cell: Cell): Cell {
  if (isDirty(cell)) return copyOut(cell.address);
  const copy = new Cell(cell.home, cell.descriptors);
  cell.ownsHome = false;
  if (cell.stamp >= epoch) {
    copy.address = cell.address;
    copy.stamp = epoch;
  }
  return copy;
}

/** A copy that must never be changed. All who ask before the cell next changes get the same one. */
export function snapshotOf(cell: Cell): Cell {
  const { snapshot } = cell;
  if (snapshot?.home === cell.home && !isDirty(cell)) return snapshot;
  const copy = clone(cell);
  return (cell.snapshot = copy.snapshot = copy);
}
