// Reading whatever `Ranges.from` takes.
import { isFields, isIterable, isRecord, refuseArgument } from "../model/arguments.js";
import { checkLimit, MAX_RANGES } from "../model/limits.js";
import { list } from "./fields.js";
import { readBounds } from "./resource-json.js";
import { checkRange, checkText, parseRanges } from "./values.js";

/** The first `length` numbers are begin, end, begin, end, … */
export interface Bounds {
  readonly bounds: Uint32Array;
  readonly length: number;
}

type RoomFor = (length: number) => Uint32Array;

function boundsOf(numbers: readonly number[], roomFor: RoomFor): Bounds {
  const bounds = roomFor(numbers.length);
  bounds.set(numbers);
  return { bounds, length: numbers.length };
}

export function readAnyRanges(input: unknown, roomFor: RoomFor): Bounds {
  if (typeof input === "string") {
    checkText(input);
    return boundsOf(parseRanges(input.trim() || "[]"), roomFor);
  }
  if (Array.isArray(input)) return readPairs(input, roomFor);
  if (isIterable(input)) return readPairs(listOf(input), roomFor);
  // The JSON of empty ranges is {}.
  if (isFields(input) && ("range" in input || (isRecord(input) && Object.keys(input).length === 0))) {
    return boundsOf(readBounds(list(input.range, "range")), roomFor);
  }
  return refuseArgument("ranges", "a Ranges, text, [begin, end] pairs or { range: [{ begin, end }] }", input);
}

function listOf(pairs: Iterable<unknown>): unknown[] {
  const all: unknown[] = [];
  // A generator may yield one array again and again.
  for (const pair of pairs) checkLimit(all.push(Array.isArray(pair) ? pair.slice(0, 3) : pair), MAX_RANGES, "ranges");
  return all;
}

function readPairs(pairs: readonly unknown[], roomFor: RoomFor): Bounds {
  const { length } = pairs;
  checkLimit(length, MAX_RANGES, "ranges");
  const bounds = roomFor(2 * length);
  let i = 0;
  // Fetching four pairs before any is checked overlaps their cache misses.
  for (; i + 4 <= length; i += 4) {
    const fourth = pairs[i + 3];
    const first = pairs[i];
    const second = pairs[i + 1];
    const third = pairs[i + 2];
    readPair(first, i, bounds);
    readPair(second, i + 1, bounds);
    readPair(third, i + 2, bounds);
    readPair(fourth, i + 3, bounds);
  }
  for (; i < length; i++) readPair(pairs[i], i, bounds);
  return { bounds, length: 2 * length };
}

function readPair(pair: unknown, index: number, bounds: Uint32Array): void {
  if (!Array.isArray(pair) || pair.length !== 2) refusePair(index, pair);
  const begin: unknown = pair[0];
  const end: unknown = pair[1];
  if (typeof begin !== "number" || typeof end !== "number") refusePair(index, typeof begin === "number" ? end : begin);
  checkRange(begin, end);
  bounds[2 * index + 1] = end;
  bounds[2 * index] = begin;
}

function refusePair(index: number, value: unknown): never {
  return refuseArgument(`range ${index}`, "a pair of numbers, [begin, end]", value);
}
