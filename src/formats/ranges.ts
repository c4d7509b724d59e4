// Reading whatever `Ranges.from` takes.
import { isFields, isIterable, isRecord, refuseArgument } from "../model/arguments.js";
import { checkLimit, MAX_RANGES } from "../model/limits.js";
import { list } from "./fields.js";
import { readBounds } from "./resource-json.js";
import { checkRange, checkText, parseRanges } from "./values.js";

/** Returns begin, end, begin, end, … */
export function readAnyRanges(input: unknown): number[] {
  if (typeof input === "string") {
    checkText(input);
    return parseRanges(input.trim() || "[]");
  }
  if (Array.isArray(input)) return readPairs(input);
  if (isIterable(input)) return readPairs(listOf(input));
  // The JSON of empty ranges is {}.
  if (isFields(input) && ("range" in input || (isRecord(input) && Object.keys(input).length === 0))) {
    return readBounds(list(input.range, "range"));
  }
  return refuseArgument("ranges", "a Ranges, text, [begin, end] pairs or { range: [{ begin, end }] }", input);
}

function listOf(pairs: Iterable<unknown>): unknown[] {
  const all: unknown[] = [];
  // A generator may yield one array again and again.
  for (const pair of pairs) checkLimit(all.push(Array.isArray(pair) ? pair.slice(0, 3) : pair), MAX_RANGES, "ranges");
  return all;
}

function readPairs(pairs: readonly unknown[]): number[] {
  checkLimit(pairs.length, MAX_RANGES, "ranges");
  const bounds = new Array<number>(pairs.length * 2);
  for (let i = 0; i < pairs.length; i++) {
    const pair = pairs[i];
    if (!Array.isArray(pair) || pair.length !== 2) refuseArgument(`range ${i}`, "a pair [begin, end]", pair);
    const begin: unknown = pair[0];
    const end: unknown = pair[1];
    if (typeof begin !== "number") refuseArgument(`the begin of range ${i}`, "a number", begin);
    if (typeof end !== "number") refuseArgument(`the end of range ${i}`, "a number", end);
    checkRange(begin, end);
    bounds[2 * i] = begin;
    bounds[2 * i + 1] = end;
  }
  return bounds;
}
