// Reading whatever `Ranges.from` takes.
import { isFields, isIterable, isRecord, refuseArgument } from "../model/arguments.js";
import { checkLimit, MAX_RANGES } from "../model/limits.js";
import { readBounds, readRanges } from "./resource-json.js";
import { checkRange, checkText, parseRanges } from "./values.js";

/** Ranges that are checked as they are written out, so that they are gone through only once. */
class Items {
  readonly length: number;
  private readonly items: readonly unknown[];

  constructor(items: readonly unknown[]) {
    const { length } = items;
    checkLimit(length, MAX_RANGES, "ranges");
    this.length = 2 * length;
    this.items = items;
  }

  writeTo(bounds: Uint32Array): void {
    const { items, length } = this;
    for (let i = 0; i < length >> 1; i++) readItem(items[i], i, bounds);
  }
}

type RangeSource = Pick<Items, "length" | "writeTo">;

function checked(numbers: readonly number[]): RangeSource {
  return { length: numbers.length, writeTo: (bounds) => bounds.set(numbers) };
}

export function readAnyRanges(input: unknown): RangeSource {
  if (Array.isArray(input)) return new Items(input);
  if (typeof input === "number") return new Items([input]);
  if (typeof input === "string") {
    checkText(input);
    const text = input.trim();
    return checked(parseRanges(text.startsWith("[") || text.endsWith("]") ? text : `[${text}]`));
  }
  if (isIterable(input)) return new Items(listOf(input));
  // The JSON of empty ranges is {}.
  if (
    isFields(input) &&
    ("range" in input || "rangeList" in input || (isRecord(input) && Object.keys(input).length === 0))
  ) {
    return checked(readRanges(input, "ranges"));
  }
  return refuseArgument("ranges", "a Ranges, text, a number, a list of numbers and ranges, or { range: […] }", input);
}

function listOf(items: Iterable<unknown>): unknown[] {
  const all: unknown[] = [];
  for (const item of items) {
    // A generator may yield one object again and again.
    const copy = Array.isArray(item) ? item.slice(0, 3) : isFields(item) ? { begin: item.begin, end: item.end } : item;
    checkLimit(all.push(copy), MAX_RANGES, "ranges");
  }
  return all;
}

function readItem(pair: unknown, index: number, bounds: Uint32Array): void {
  if (!Array.isArray(pair) || pair.length !== 2) return readOther(pair, index, bounds);
  const begin: unknown = pair[0];
  const end: unknown = pair[1];
  if (typeof begin !== "number" || typeof end !== "number") refuseItem(index, typeof begin === "number" ? end : begin);
  checkRange(begin, end);
  bounds[2 * index + 1] = end;
  bounds[2 * index] = begin;
}

function readOther(item: unknown, index: number, bounds: Uint32Array): void {
  if (typeof item === "number") readItem([item, item], index, bounds);
  else if (isFields(item) && "begin" in item) readItem(readBounds([item]), index, bounds);
  else refuseItem(index, item);
}

function refuseItem(index: number, value: unknown): never {
  return refuseArgument(`range ${index}`, "a number, a pair of numbers, [begin, end], or { begin, end }", value);
}
