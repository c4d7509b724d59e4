// Reading and validating Mesos's `Resource` objects.
import { type Fields, isFields } from "../model/arguments.js";
import { describe, type Entry, type Traits } from "../model/descriptor.js";
import { pushItems, rangesEntry, scalarEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import type { ValueType } from "../model/json.js";
import { checkLimit, MAX_ENTRIES, MAX_RANGES } from "../model/limits.js";
import { checkDepth } from "../model/roles.js";
import { readDisk } from "./disk.js";
import { choice, list, message, number, optional, present, text } from "./fields.js";
import type { Reading } from "./reading.js";
import { readReservations } from "./reservations.js";
import { checkItems, checkRange, checkScalar } from "./values.js";

const TYPES = ["SCALAR", "RANGES", "SET"] as const;

export function readResources(resources: readonly unknown[], reading: Reading): Entry[] {
  checkLimit(resources.length, MAX_ENTRIES, "entries");
  const entries: Entry[] = [];
  let index = 0;
  try {
    for (; index < resources.length; index++) readResource(resources[index], reading, entries);
  } catch (error) {
    const resource = resources[index];
    const name = isFields(resource) && typeof resource.name === "string" ? ` (${show(resource.name)})` : "";
    rethrowAt(`resource ${index}${name}`, error);
  }
  return entries;
}

function readResource(value: unknown, reading: Reading, entries: Entry[]): void {
  const resource = present(value, "a resource");
  const type = choice((value as Fields).type, "type", TYPES);
  const traits = readTraits(resource, type, reading.defaultRole);
  const { scalar, ranges, set } = resource;
  if (Number(scalar != null) + Number(ranges != null) + Number(set != null) > 1) {
    fail("INVALID_RESOURCE", `a ${type} resource takes only "${type.toLowerCase()}" as its value`);
  }
  if (type === "SCALAR") {
    const amount = number(message(scalar, "scalar").value, "scalar.value");
    entries.push(scalarEntry(traits, checkScalar(amount, reading.dropsResidue)));
  } else if (type === "RANGES") {
    const bounds = readBounds(list(message(ranges, "ranges").range, "ranges.range"));
    checkDisjoint(bounds);
    entries.push(rangesEntry(describe(traits), bounds));
  } else {
    pushItems(entries, traits, checkItems(readItems(set)));
  }
}

function readTraits(resource: Fields, type: ValueType, defaultRole: string): Traits {
  const name = text(resource.name, "name");
  if (name === "") fail("INVALID_RESOURCE", "the name is empty");
  const disk = optional(resource.disk, "disk", readDisk);
  if (disk && (name !== "disk" || type !== "SCALAR")) fail("INVALID_RESOURCE", `only the scalar "disk" has disk info`);
  const shared = optional(resource.shared, "shared", message) !== undefined;
  if (shared && !disk?.persistence) fail("INVALID_RESOURCE", "only a persistent volume can be shared");
  return {
    name,
    type,
    reservations: readReservations(resource, defaultRole),
    allocation: optional(resource.allocation_info ?? resource.allocationInfo, "allocation_info", readAllocation),
    disk,
    providerId: optional(resource.provider_id ?? resource.providerId, "provider_id", readProviderId),
    revocable: optional(resource.revocable, "revocable", message) !== undefined,
    shared,
  };
}

export function readAllocation(value: unknown, field: string): { role?: string } {
  const role = optional(present(value, field).role, "allocation_info.role", text);
  if (role === undefined) return {};
  checkDepth(role);
  return { role };
}

function readProviderId(value: unknown, field: string): string {
  return text(present(value, field).value, "provider_id.value");
}

export function readItems(set: unknown): string[] {
  return Array.from(list(message(set, "set").item, "set.item"), (item) => text(item, "a set item"));
}

/** From `{ begin, end }` objects to begin, end, begin, end, … */
export function readBounds(ranges: readonly unknown[]): number[] {
  checkLimit(ranges.length, MAX_RANGES, "ranges");
  const bounds: number[] = [];
  for (const item of ranges) {
    const range = message(item, "a range");
    const begin = number(range.begin, "a range's begin");
    const end = number(range.end, "a range's end");
    checkRange(begin, end);
    bounds.push(begin, end);
  }
  return bounds;
}

function checkDisjoint(bounds: readonly number[]): void {
  let i = 2;
  while (i < bounds.length && bounds[i]! > bounds[i - 1]!) i += 2;
  if (i >= bounds.length) return;
  // Ranges are disjoint exactly when their begins and ends, each sorted, alternate.
  const begins = Uint32Array.from(bounds.filter((_, at) => at % 2 === 0)).sort();
  const ends = Uint32Array.from(bounds.filter((_, at) => at % 2 === 1)).sort();
  const twice = begins.find((begin, at) => at > 0 && begin <= ends[at - 1]!);
  if (twice !== undefined) fail("INVALID_RESOURCE", `ranges must not overlap, but two hold ${twice}`);
}
