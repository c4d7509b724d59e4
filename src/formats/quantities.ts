// Reading and writing amounts by name.
import { isFields, isRecord, refuseArgument } from "../model/arguments.js";
import { type Entry, quantityNamed, SCALAR } from "../model/descriptor.js";
import { amountEntry, printAmount } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { number, text } from "./fields.js";
import { isResource, readOneOrMore } from "./input.js";
import { STRICT } from "./reading.js";
import { checkName, scanParts } from "./text.js";
import { checkQuantity, parseDecimal } from "./values.js";

/** Keeps zeros and repeats, which quantities and limits treat differently. */
export function readAmounts(input: unknown, what: string): Entry[] {
  if (typeof input === "string") return readText(input, what);
  if (Array.isArray(input)) return Array.isArray(input[0]) ? readPairs(input) : readScalars(input, what);
  if (isFields(input) && typeof input.name === "string" && isResource(input)) return readScalars(input, what);
  if (!isRecord(input)) refuseArgument(what, "text, an object of numbers or Resource objects", input);
  const entries: Entry[] = [];
  for (const name in input) checkLimit(entries.push(readNamed(name, input[name])), MAX_ENTRIES, "or more entries");
  return entries;
}

function entryOf(name: string, amount: number, written: unknown): Entry {
  if (name === "") fail("INVALID_RESOURCE", "the name is empty");
  return amountEntry(quantityNamed(name), checkQuantity(amount, written), written);
}

/** A quota gives each amount as `{ value }`. */
function readNamed(name: string, value: unknown): Entry {
  try {
    const written = isFields(value) && "value" in value ? value.value : value;
    return entryOf(name, number(written, "the amount"), written);
  } catch (error) {
    return rethrowAt(show(name), error);
  }
}

function readText(input: string, what: string): Entry[] {
  const entries: Entry[] = [];
  if (input === "{}") return entries;
  scanParts(input, (name, value) => {
    checkName(name);
    if (/^[[{]/.test(value)) fail("SYNTAX", `${what} are counts; write how many members, such as ports:2`);
    if (/[[{<]/.test(name)) fail("SYNTAX", `${what} have plain names; pass Resources.from(text) to count these`);
    entries.push(entryOf(name, parseDecimal(value), value));
  });
  return entries;
}

function readPairs(pairs: readonly unknown[]): Entry[] {
  checkLimit(pairs.length, MAX_ENTRIES, "entries");
  return Array.from(pairs, (pair) => {
    if (!Array.isArray(pair) || pair.length !== 2) refuseArgument("each pair", "[name, amount]", pair);
    return readNamed(text(pair[0], "a name"), pair[1]);
  });
}

function readScalars(resources: unknown, what: string): Entry[] {
  return readOneOrMore(resources, STRICT).map((entry) => {
    const { name, flags } = entry.descriptor;
    if (flags & SCALAR && entry.descriptor.extras?.fields.size === undefined) {
      return entry.as(quantityNamed(name));
    }
    return fail(
      "INVALID_RESOURCE",
      `${what} are amounts, and ${show(name)} is not one; pass Resources.from to count it`,
    );
  });
}

export function writeAmounts(entries: readonly Entry[]): Record<string, number> {
  return Object.fromEntries(pairsOf(entries));
}

export function pairsOf(entries: readonly Entry[]): [name: string, amount: number][] {
  return entries.map(({ descriptor, amount }) => [descriptor.name, amount]);
}

export function printAmounts(entries: readonly Entry[]): string {
  return entries.map((entry) => `${entry.descriptor.name}:${printAmount(entry)}`).join("; ") || "{}";
}
