// Telling the shapes of resource input apart.
import { type Fields, isFields, isRecord, refuseArgument } from "../model/arguments.js";
import { type Entry, PERSISTENT, REVOCABLE } from "../model/descriptor.js";
import { isEmptyEntry } from "../model/entries.js";
import { fail, show } from "../model/error.js";
import { MAX_JSON_VALUES } from "../model/limits.js";
import { checkNotWrapped } from "./fields.js";
import { readFlat } from "./flat.js";
import type { Reading } from "./reading.js";
import { readResources } from "./resource-json.js";
import { readText } from "./text.js";
import { checkMatches, checkText } from "./values.js";

const JSON_START = /^\s*[[{]/;
const JSON_VALUE = /[,[{]/;

function parseJSON(text: string): unknown {
  checkText(text);
  checkMatches(text, JSON_VALUE, MAX_JSON_VALUES, "commas and opening brackets in JSON text");
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    return fail("SYNTAX", `${show(text)} is not valid JSON: ${(error as Error).message}`);
  }
}

/** A flat map may have resources called "name" and "type", but their values are numbers or lists. */
export function isResource({ name, type, scalar, ranges, set }: Fields): boolean {
  const isWord = (value: unknown): boolean => typeof value === "string" && !/^\s*[[{\d]/.test(value);
  return isWord(name) || isWord(type) || isFields(scalar ?? ranges ?? set);
}

/** Everything that `Resources.from` reads. */
export function readAnyResources(input: unknown, reading: Reading): Entry[] {
  if (typeof input === "string") {
    return JSON_START.test(input) ? readAnyResources(parseJSON(input), reading) : readText(input, reading, true);
  }
  if (Array.isArray(input)) return readResources(input, reading);
  if (isFields(input) && isResource(input)) return readResources([input], reading);
  if (isRecord(input)) return readFlat(input, reading);
  checkNotWrapped(input, "the resource");
  return refuseArgument("resources", "a Resources, text, Resource objects or a flat map", input);
}

export function readOneOrMore(json: unknown, reading: Reading): Entry[] {
  return readResources(Array.isArray(json) ? json : [json], reading);
}

/** An agent's `--resources` flag. */
export function readAgentFlag(text: string, reading: Reading): Entry[] {
  const all = JSON_START.test(text) ? readOneOrMore(parseJSON(text), reading) : readText(text, reading, false);
  const entries = all.some(isEmptyEntry) ? all.filter((entry) => !isEmptyEntry(entry)) : all;
  for (const entry of entries) {
    const { name, flags, stack } = entry.descriptor;
    if (flags & (PERSISTENT | REVOCABLE) || stack?.fields.type === "DYNAMIC") {
      const kind =
        flags & PERSISTENT ? "a persistent volume" : flags & REVOCABLE ? "revocable" : "dynamically reserved";
      fail("INVALID_RESOURCE", `${show(name)} is ${kind}, which an agent's flag cannot be; use Resources.from`);
    }
  }
  checkOneTypeEach(entries);
  return entries;
}

/** Two types under one name means a list and something else, so only the names of lists need a look. */
function checkOneTypeEach(entries: readonly Entry[]): void {
  const listTypes = new Map<string, string>();
  for (const { descriptor, bounds } of entries) if (bounds) listTypes.set(descriptor.name, descriptor.kind.fields.type);
  if (listTypes.size === 0) return;
  for (const { descriptor } of entries) {
    const { name, type } = descriptor.kind.fields;
    const other = listTypes.get(name) ?? type;
    if (other !== type) fail("INVALID_RESOURCE", `${show(name)} is both ${type} and ${other}; a name has one type`);
  }
}
