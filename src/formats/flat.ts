// Reading the flat maps of `/state`: { "cpus": 4, "cpus_revocable": 2, "ports": "[31000-32000]" }.
import type { Fields } from "../model/arguments.js";
import { describe, describeSimple, type Entry, type Traits } from "../model/descriptor.js";
import { pushItems, rangesEntry, scalarEntry } from "../model/entries.js";
import { fail, show, within } from "../model/error.js";
import type { ValueType } from "../model/json.js";
import { checkRole } from "../model/roles.js";
import { number } from "./fields.js";
import type { Reading } from "./reading.js";
import { readBounds } from "./resource-json.js";
import { checkScalar, checkText, parseRanges, parseSet } from "./values.js";

const REVOCABLE_SUFFIX = "_revocable";

export function readFlat(flat: Fields, reading: Reading): Entry[] {
  const entries: Entry[] = [];
  for (const [key, value] of Object.entries(flat)) {
    if (value != null) within(show(key), () => readFlatValue(key, value, reading, entries));
  }
  return entries;
}

function traitsOf(key: string, type: ValueType, role: string): Traits {
  const revocable = key.endsWith(REVOCABLE_SUFFIX);
  const name = revocable ? key.slice(0, -REVOCABLE_SUFFIX.length) : key;
  if (name === "") fail("INVALID_RESOURCE", "the name is empty");
  checkRole(role);
  const { traits } = describeSimple(name, type, role);
  return revocable ? { ...traits, revocable } : traits;
}

function readFlatValue(key: string, value: unknown, { defaultRole, dropsResidue }: Reading, entries: Entry[]): void {
  const text = typeof value === "string" ? value.trim() : "";
  checkText(text);
  if (text.startsWith("{")) {
    pushItems(entries, traitsOf(key, "SET", defaultRole), parseSet(text));
  } else if (text.startsWith("[") || Array.isArray(value)) {
    const bounds = Array.isArray(value) ? readBounds(value) : parseRanges(text);
    entries.push(rangesEntry(describe(traitsOf(key, "RANGES", defaultRole)), bounds));
  } else {
    const amount = checkScalar(number(value, "the value"), dropsResidue);
    entries.push(scalarEntry(traitsOf(key, "SCALAR", defaultRole), amount));
  }
}
