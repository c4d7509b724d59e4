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
  for (let i = 0; i < length; i++) {
    const pair = pairs[i];
    if (!Array.isArray(pair) || pair.length !== 2) refusePair(i, pair);
    const begin: unknown = pair[0];
    const end: unknown = pair[1];
    if (typeof begin !== "number" || typeof end !== "number") refusePair(i, typeof begin === "number" ? end : begin);
    checkRange(begin, end);
    bounds[2 * i] = begin;
    bounds[2 * i + 1] = end;
  }
  return { bounds, length: 2 * length };
}

function refusePair(index: number, value: unknown): never {
  return refuseArgument(`range ${index}`, "a pair of numbers, [begin, end]", value);
}
