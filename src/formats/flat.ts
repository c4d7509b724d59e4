// Reading the flat maps of `/state`: { "cpus": 4, "cpus_revocable": 2, "ports": "[31000-32000]" }.
import type { Fields } from "../model/arguments.js";
import { type Descriptor, type Entry, quantityNamed, rangesNamed, withParts } from "../model/descriptor.js";
import { amountEntry, pushItems, rangesEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { extrasPart } from "../model/parts.js";
import { number } from "./fields.js";
import type { Reading } from "./reading.js";
import { staticStack } from "./reservations.js";
import { readBounds } from "./resource-json.js";
import { checkScalar, checkText, parseRanges, parseSet } from "./values.js";

const REVOCABLE_SUFFIX = "_revocable";
const REVOCABLE_EXTRAS = extrasPart({ revocable: true });

export function readFlat(flat: Fields, reading: Reading): Entry[] {
  const entries: Entry[] = [];
  for (const field in flat) {
    checkLimit(entries.length + 1, MAX_ENTRIES, "or more entries");
    const value = flat[field];
    try {
      if (value != null) readFlatValue(field, value, reading, entries);
    } catch (error) {
      rethrowAt(show(field), error);
    }
  }
  return entries;
}

function descriptorOf(field: string, plainOf: (name: string) => Descriptor, role: string): Descriptor {
  const isRevocable = field.length >= REVOCABLE_SUFFIX.length && field.endsWith(REVOCABLE_SUFFIX);
  const name = isRevocable ? field.slice(0, -REVOCABLE_SUFFIX.length) : field;
  if (name === "") fail("INVALID_RESOURCE", "the name is empty");
  return withParts(plainOf(name), staticStack(role), undefined, isRevocable ? REVOCABLE_EXTRAS : undefined);
}

function readFlatValue(field: string, value: unknown, { defaultRole, dropsResidue }: Reading, entries: Entry[]): void {
  const text = typeof value === "string" ? value.trim() : "";
  checkText(text);
  if (text.startsWith("{")) {
    pushItems(entries, descriptorOf(field, quantityNamed, defaultRole), parseSet(text));
  } else if (text.startsWith("[") || Array.isArray(value)) {
    const bounds = Array.isArray(value) ? readBounds(value) : parseRanges(text);
    entries.push(rangesEntry(descriptorOf(field, rangesNamed, defaultRole), bounds));
  } else {
    const amount = checkScalar(number(value, "the value"), dropsResidue, value);
    entries.push(amountEntry(descriptorOf(field, quantityNamed, defaultRole), amount, value));
  }
}
