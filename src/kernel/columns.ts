// Columns of free amounts, with a slot for each site, and queries over them.
import {
  COLUMN_SIZE,
  HEADER_SIZE,
  QUERY_TERMS,
  TERM_COMMON,
  TERM_FURTHER,
  TERM_NAME,
  TERM_SCORED,
  TERM_SIZE,
} from "../../assembly/layout.js";
import searchBytes from "../../build/release/search.wasm";
import type { Descriptor } from "../model/descriptor.js";
import { Pile } from "../runtime/pile.js";
import { addressOf, adopt, type Cell, NOTHING, beginOperation } from "./arena.js";
import { bytesAt } from "./block.js";
import { type Address, link } from "./instance.js";
import { rowOf, rowOfStack } from "./keys.js";
import { views } from "./memory.js";
import { type Access, rulesOf } from "./take.js";

export { EMPTINESS, FULLNESS, NO_SCORE } from "../../assembly/layout.js";

type Walk = (query: Address, forest: Address, wanted: Address, shift: number) => number;

/** The exports of assembly/modules/search.ts. */
interface SearchModule {
  newForest(): Address;
  addColumn(forest: Address): Address;
  setSite(
    forest: Address,
    column: number,
    shift: number,
    slot: number,
    free: Address,
    total: Address,
    name: number,
    role: number,
    rules: number,
    exceptRules: number,
    score: number,
  ): number;
  newQuery(termCount: number, shift: number): Address;
  addMask(query: Address, bytes: number): Address;
  narrowMask(query: Address, flip: 0 | -1): void;
  addCounts(query: Address, slots: number): Address;
  readonly selectFirst: Walk;
  readonly selectBest: Walk;
  readonly countSlots: Walk;
  readonly countTimes: Walk;
}

const wasm = link<SearchModule>(searchBytes);

/** The storage of all the columns of one index. */
export class Forest {
  /** A multiple of 256. */
  readonly slots: number;
  /** Each child of a root covers 2 to this power slots. */
  readonly shift: number;
  readonly cell: Cell;
  /** Its size, when it was last changed. */
  bytes = 0;

  constructor(slots: number) {
    this.slots = slots;
    this.shift = (31 - Math.clz32(slots - 1)) & ~3;
    beginOperation();
    this.cell = adopt(wasm.newForest());
  }

  noteChange(before: Address, after: Address): void {
    if (after !== before) this.cell.moveTo(after);
    this.bytes = bytesAt(after);
  }
}

/** What each site has free of one name: the part that `access` reaches and `except` does not. */
export class Column {
  readonly name: Descriptor;
  readonly offset: number;
  private readonly forest: Forest;
  private readonly access: Access;
  private readonly exceptRules: number;
  private readonly score: number;

  constructor(forest: Forest, name: Descriptor, access: Access, except: Access | undefined, score: number) {
    this.forest = forest;
    this.name = name;
    this.access = access;
    this.exceptRules = except === undefined ? -1 : rulesOf(except);
    this.score = score;
    beginOperation();
    const before = forest.cell.writableAddress();
    forest.noteChange(before, wasm.addColumn(before));
    this.offset = forest.bytes - COLUMN_SIZE - HEADER_SIZE;
  }

  /** Returns whether the total has anything that could count here. */
  set(slot: number, free: Cell, total: Cell): boolean {
    const { forest, access } = this;
    beginOperation();
    const before = forest.cell.writableAddress();
    const after = wasm.setSite(
      before,
      this.offset,
      forest.shift,
      slot,
      addressOf(free),
      addressOf(total),
      rowOf(this.name),
      rowOfStack(access.role),
      rulesOf(access),
      this.exceptRules,
      this.score,
    );
    forest.noteChange(before, after & ~1);
    return (after & 1) === 1;
  }
}

/** One name of a query. A site has the sum of `common` and `further`, and the score of `scored`. */
export interface Term {
  readonly common: Column | undefined;
  readonly further: Column | undefined;
  readonly scored: Column;
}

/** Which slots to look for. A set of slots has a bit for each. */
export class Query {
  wanted = NOTHING;
  readonly terms = new Pile<Term>();
  readonly required = new Pile<Int32Array>();
  readonly excluded = new Pile<Int32Array>();
  readonly excludedSlots = new Pile<number>();

  private present: Int32Array = new Int32Array();
  // Loading may overwrite scratch, where the query lies, so it is written and run from what `write` has loaded.
  private forestAt: Address = 0;
  private wantedAt: Address = 0;
  private readonly rows: number[] = [];

  /** `present` has the slots that are in use. */
  clear(present: Int32Array): void {
    this.present = present;
    this.terms.truncate(0);
    this.required.truncate(0);
    this.excluded.truncate(0);
    this.excludedSlots.size = 0;
  }

  requires(slots: Int32Array): boolean {
    for (let i = 0; i < this.required.size; i++) if (this.required.at(i) === slots) return true;
    return false;
  }

  isNarrowed(): boolean {
    return this.required.size + this.excluded.size + this.excludedSlots.size > 0;
  }

  /** Whether the slot is in every set that is required, and none that is excluded. */
  letsThrough(slot: number): boolean {
    const { required, excluded } = this;
    for (let i = 0; i < required.size; i++) if (!(required.at(i)[slot >> 5]! & (1 << slot))) return false;
    for (let i = 0; i < excluded.size; i++) if (excluded.at(i)[slot >> 5]! & (1 << slot)) return false;
    return true;
  }

  /** The earliest slot that fits, or -1. */
  selectFirst(forest: Forest): number {
    return wasm.selectFirst(this.write(forest), this.forestAt, this.wantedAt, forest.shift);
  }

  /** The slot that fits with the highest score, the earliest on a tie, or -1. */
  selectBest(forest: Forest): number {
    return wasm.selectBest(this.write(forest), this.forestAt, this.wantedAt, forest.shift);
  }

  /** How many slots fit, or NaN if the columns cannot tell. */
  countSlots(forest: Forest): number {
    return wasm.countSlots(this.write(forest), this.forestAt, this.wantedAt, forest.shift);
  }

  /** How many times the amounts fit, or NaN if the columns cannot tell. */
  countTimes(forest: Forest): number {
    return wasm.countTimes(this.write(forest), this.forestAt, this.wantedAt, forest.shift);
  }

  /** The same for each slot, or undefined. */
  countTimesBySlot(forest: Forest): Float64Array | undefined {
    const query = this.write(forest);
    const counts = wasm.addCounts(query, forest.slots) >> 3;
    const sum = wasm.countTimes(query, this.forestAt, this.wantedAt, forest.shift);
    return Number.isNaN(sum) ? undefined : views.doubles.slice(counts, counts + forest.slots);
  }

  private write(forest: Forest): Address {
    const { terms } = this;
    beginOperation();
    this.forestAt = addressOf(forest.cell);
    this.wantedAt = addressOf(this.wanted);
    for (let i = 0; i < terms.size; i++) this.rows[i] = rowOf(terms.at(i).scored.name);
    const query = wasm.newQuery(terms.size, forest.shift);
    const { words } = views;
    for (let i = 0, at = query + QUERY_TERMS; i < terms.size; i++, at += TERM_SIZE) {
      const { common, further, scored } = terms.at(i);
      words[(at + TERM_NAME) >> 2] = this.rows[i]!;
      words[(at + TERM_COMMON) >> 2] = common === undefined ? 0 : common.offset;
      words[(at + TERM_FURTHER) >> 2] = further === undefined ? 0 : further.offset;
      words[(at + TERM_SCORED) >> 2] = scored.offset;
    }
    // An empty slot has no amounts, so any term keeps it out.
    if (terms.size === 0 || this.isNarrowed()) this.writeMask(query, forest.slots >> 5);
    return query;
  }

  private writeMask(query: Address, length: number): void {
    const { required, excluded, excludedSlots } = this;
    const mask = wasm.addMask(query, length * 4) >> 2;
    const { words } = views;
    words.set(required.size > 0 ? required.at(0) : this.present, mask);
    for (let i = 1; i < required.size; i++) {
      words.set(required.at(i), mask + length);
      wasm.narrowMask(query, 0);
    }
    for (let i = 0; i < excluded.size; i++) {
      words.set(excluded.at(i), mask + length);
      wasm.narrowMask(query, -1);
    }
    for (let i = 0; i < excludedSlots.size; i++)
      words[mask + (excludedSlots.at(i) >> 5)]! &= ~(1 << excludedSlots.at(i));
  }
}
