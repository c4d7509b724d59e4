// Copying blocks between WebAssembly memory and the JavaScript heap.
import { BLOCK_BYTES, BLOCK_COUNT, ENTRY_ROW, ENTRY_SIZE, HEADER_SIZE } from "../../assembly/layout.js";
import type { Descriptor } from "../model/descriptor.js";
import { Cell, type Home } from "./cell.js";
import { rowDescriptors, views } from "./instance.js";
import { PINNED_ROWS } from "./keys.js";

const LONGEST_PLAIN_HOME = 768;
/** A home this short is kept for reuse however little is stored in it. */
const ALWAYS_REUSED_HOME = 64;

export function countAt(block: number): number {
  return views.words[(block + BLOCK_COUNT) >> 2]!;
}

export function entryAt(block: number, index: number): number {
  return block + HEADER_SIZE + index * ENTRY_SIZE;
}

export function descriptorAt(entry: number): Descriptor {
  return rowDescriptors[views.words[(entry + ENTRY_ROW) >> 2]!]!;
}

function lengthAt(block: number): number {
  return views.words[(block + BLOCK_BYTES) >> 2]! >> 3;
}

/** False if a word looks like NaN, whose bits a plain array may not keep. */
function fillPlain(home: number[], start: number, length: number): boolean {
  const source = views.doubles;
  let i = 0;
  // The engine does not unroll, and its checks on each turn of a loop cost as much as the copy.
  for (; i + 4 <= length; i += 4) {
    const a = source[start + i]!;
    const b = source[start + i + 1]!;
    const c = source[start + i + 2]!;
    const d = source[start + i + 3]!;
    if (a !== a || b !== b || c !== c || d !== d) return false;
    home[i + 3] = d;
    home[i + 2] = c;
    home[i + 1] = b;
    home[i] = a;
  }
  for (; i < length; i++) {
    const word = source[start + i]!;
    if (word !== word) return false;
    home[i] = word;
  }
  return true;
}

function newHome(block: number): Home {
  const start = block >> 3;
  const length = lengthAt(block);
  if (length > 5) return newLongHome(start, length);
  // The smallest list and two scalars fit in five words, and a literal is made with no loop and no holes.
  const source = views.doubles;
  const home = [source[start]!, source[start + 1]!, source[start + 2]!, source[start + 3]!, source[start + 4]!];
  return Number.isNaN(home[2]! + home[3]! + home[4]!) ? newLongHome(start, length) : home;
}

function newLongHome(start: number, length: number): Home {
  if (length <= LONGEST_PLAIN_HOME) {
    const home = new Array<number>(length);
    // Storing a fraction here teaches the engine to make arrays of unboxed doubles at once.
    home[0] = 0.5;
    if (fillPlain(home, start, length)) return home;
  }
  return views.doubles.slice(start, start + length);
}

function refill(home: Home, block: number): boolean {
  const start = block >> 3;
  const length = lengthAt(block);
  if (home.length < length || home.length > Math.max(ALWAYS_REUSED_HOME, 4 * length)) return false;
  if (Array.isArray(home)) return fillPlain(home, start, length);
  home.set(views.doubles.subarray(start, start + length));
  return true;
}

function hasPassingRows(block: number): boolean {
  return rowDescriptors.length > PINNED_ROWS && findsPassingRow(block);
}

function findsPassingRow(block: number): boolean {
  const source = views.words;
  let rows = 0;
  const first = (entryAt(block, 0) + ENTRY_ROW) >> 2;
  for (let at = first + ((countAt(block) - 1) * ENTRY_SIZE) / 4; at >= first; at -= ENTRY_SIZE / 4) rows |= source[at]!;
  return rows >= PINNED_ROWS;
}

function listDescriptors(block: number, spare: Descriptor[] | undefined): Descriptor[] {
  const count = countAt(block);
  const descriptors = spare?.length === count ? spare : new Array<Descriptor>(count);
  for (let i = 0; i < count; i++) descriptors[i] = descriptorAt(entryAt(block, i));
  return descriptors;
}

export function copyOut(block: number): Cell {
  return new Cell(newHome(block), hasPassingRows(block) ? listDescriptors(block, undefined) : undefined, true);
}

export function writeBack(cell: Cell): void {
  const { address, ownsHome } = cell;
  if (!ownsHome || !refill(cell.home, address)) cell.home = newHome(address);
  cell.descriptors = hasPassingRows(address)
    ? listDescriptors(address, ownsHome ? cell.descriptors : undefined)
    : undefined;
  cell.ownsHome = true;
}

export function copyIn(home: Home, block: number): void {
  const target = views.doubles;
  const start = block >> 3;
  if (!Array.isArray(home)) target.set(home, start);
  else for (let i = 0; i < home.length; i++) target[start + i] = home[i]!;
}
