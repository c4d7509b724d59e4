// Reading and validating Mesos's `Resource` objects.
import { type Fields, isFields, isRecord } from "../model/arguments.js";
import { type Entry, quantityNamed, rangesNamed, withParts } from "../model/descriptor.js";
import { amountEntry, pushItems, rangesEntry, scalarEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import type { ValueType } from "../model/json.js";
import { checkLimit, MAX_ENTRIES, MAX_RANGES } from "../model/limits.js";
import { allocationNamed, type Extras, extrasPart, NO_ROLE, type RolePart } from "../model/parts.js";
import { UNRESERVED } from "../model/roles.js";
import { readDisk } from "./disk.js";
import {
  checkNotWrapped,
  choice,
  list,
  message,
  number,
  optional,
  optionalText,
  present,
  protoName,
  text,
} from "./fields.js";
import type { Reading } from "./reading.js";
import { readStack } from "./reservations.js";
import { checkItems, checkRange, checkScalar } from "./values.js";

const TYPES = ["SCALAR", "RANGES", "SET"] as const;
/** As in `disk.source.metadata.labels[0]`. */
const DEEPEST_TEXT = 5;

export function readResources(resources: readonly unknown[], reading: Reading): Entry[] {
  checkLimit(resources.length, MAX_ENTRIES, "entries");
  const entries: Entry[] = [];
  let index = 0;
  try {
    for (; index < resources.length; index++) readResource(resources[index], reading, entries);
  } catch (error) {
    const resource = resources[index];
    checkNotWrapped(resource, `resource ${index}`);
    const name = isFields(resource) && typeof resource.name === "string" ? ` (${show(resource.name)})` : "";
    rethrowAt(`resource ${index}${name}`, error);
  }
  return entries;
}

export function readResource(value: unknown, reading: Reading, entries: Entry[]): void {
  const resource = message(value, "a resource");
  let name, typed, scalar, ranges, set, role, reservation, reservations, allocated, disk, provider, revocable, shared;
  let isDecoded = false;
  // Resources come in many shapes, and asking each for the fields that it lacks costs more than going through its own.
  for (const field in resource) {
    // An inherited field is a protobuf library's default.
    if (!Object.prototype.hasOwnProperty.call(resource, field)) continue;
    const given = resource[field];
    if (field === "name") name = given;
    else if (field === "type") typed = given;
    else if (field === "scalar") scalar = given;
    else if (field === "allocation_info") allocated ??= given;
    else if (field === "reservations") reservations ??= given;
    else if (field === "ranges") ranges = given;
    else if (field === "disk") disk = given;
    else if (field === "role") role = given;
    else if (field === "reservation") reservation = given;
    else if (field === "set") set = given;
    else if (field === "revocable") revocable = given;
    else if (field === "shared") shared = given;
    else {
      const proto = protoName(field);
      if (proto === "allocation_info") allocated ??= given;
      else if (proto === "reservations") reservations ??= given;
      else if (proto === "provider_id") provider ??= given;
      else continue;
      isDecoded ||= proto !== field;
    }
  }
  // ts-proto and google-protobuf write out a default for each absent field, so both of these are always there.
  if (role != null && reservations != null && (isDecoded || typeof typed === "number") && isRecord(resource)) {
    if (role === UNRESERVED && list(reservations, "reservations").length > 0) role = undefined;
    reservation = withoutEmptyText(reservation);
    reservations = withoutEmptyText(reservations);
    allocated = withoutEmptyText(allocated);
    disk = withoutEmptyText(disk);
  }

  const type = choice(typed ?? resource.type, "type", TYPES);
  const plain = type === "RANGES" ? rangesNamed(readName(name)) : quantityNamed(readName(name));
  const listed = list(reservations, "reservations");
  const stack = readStack(optional(role, "role", text), reservation, listed, reading.defaultRole);
  const allocation = allocated == null ? undefined : readAllocatedRole(allocated);
  const hasExtras = (disk ?? provider ?? revocable ?? shared) != null;
  const extras = hasExtras ? readExtras({ disk, provider, revocable, shared }, plain.name, type) : undefined;
  if ((scalar == null ? 0 : 1) + (ranges == null ? 0 : 1) + (set == null ? 0 : 1) > 1) {
    fail("INVALID_RESOURCE", `a ${type} resource takes only "${type.toLowerCase()}" as its value`);
  }

  if (type === "SCALAR") {
    const written = message(scalar, "scalar").value;
    const amount = checkScalar(number(written, "scalar.value"), reading.dropsResidue, written);
    if (extras) entries.push(scalarEntry(plain, stack, allocation, extras, amount, written));
    else entries.push(amountEntry(withParts(plain, stack, allocation), amount, written));
    return;
  }
  const descriptor = withParts(plain, stack, allocation, extras && extrasPart(extras));
  if (type === "RANGES") entries.push(rangesEntry(descriptor, checkDisjoint(readRanges(ranges, "ranges"))));
  else pushItems(entries, descriptor, checkItems(readItems(set)));
}

/** Only what holds empty text is copied. A label's key is required, so an empty one was really given. */
function withoutEmptyText(value: unknown, depth = DEEPEST_TEXT): unknown {
  if (typeof value !== "object" || value === null || depth === 0) return value === "" ? undefined : value;
  if (Array.isArray(value)) return value.length === 0 ? value : value.map((item) => withoutEmptyText(item, depth - 1));
  let fields = value as Record<string, unknown>;
  for (const name in value) {
    const kept = name === "key" ? fields.key : withoutEmptyText(fields[name], depth - 1);
    if (kept !== fields[name]) (fields = fields === value ? { ...value } : fields)[name] = kept;
  }
  return fields;
}

function readName(value: unknown): string {
  const name = text(value, "name");
  return name.length === 0 ? fail("INVALID_RESOURCE", "the name is empty") : name;
}

function readExtras(fields: Fields, name: string, type: ValueType): Extras {
  const { provider, revocable, shared } = fields;
  const disk = fields.disk == null ? undefined : readDisk(fields.disk);
  if (disk && (name !== "disk" || type !== "SCALAR")) fail("INVALID_RESOURCE", `only the scalar "disk" has disk info`);
  if (shared != null && !disk?.persistence) fail("INVALID_RESOURCE", "only a persistent volume can be shared");
  return {
    disk,
    providerId: provider == null ? undefined : text(message(provider, "provider_id").value, "provider_id.value"),
    revocable: revocable != null && Boolean(message(revocable, "revocable")),
    shared: shared != null && Boolean(message(shared, "shared")),
  };
}

function readAllocatedRole(value: unknown): RolePart {
  const fields = message(value, "allocation_info");
  const role = optionalText(fields.role, fields, "role", "allocation_info.role");
  return role === undefined ? NO_ROLE : allocationNamed(role);
}

export function readItems(set: unknown): string[] {
  return Array.from(list(present(set, "set").item, "set.item"), (item) => text(item, "a set item"));
}

/** The bounds of a `Value.Ranges`. */
export function readRanges(ranges: unknown, field: string): number[] {
  return readBounds(list(present(ranges, field).range, "ranges.range"));
}

/** From `{ begin, end }` objects to begin, end, begin, end, … */
export function readBounds(ranges: readonly unknown[]): number[] {
  checkLimit(ranges.length, MAX_RANGES, "ranges");
  const bounds = new Array<number>(2 * ranges.length);
  for (let i = 0; i < bounds.length; i += 2) {
    const range = message(ranges[i >> 1], "a range");
    const begin = number(range.begin, "a range's begin");
    const end = number(range.end, "a range's end");
    checkRange(begin, end);
    // As integers, or the engine makes an array of doubles, and then converts every other list of bounds to match.
    bounds[i] = begin >>> 0;
    bounds[i + 1] = end >>> 0;
  }
  return bounds;
}

function checkDisjoint(bounds: readonly number[]): readonly number[] {
  let i = 2;
  while (i < bounds.length && bounds[i]! > bounds[i - 1]!) i += 2;
  if (i >= bounds.length) return bounds;
  // Ranges are disjoint exactly when their begins and ends, each sorted, alternate.
  const begins = Uint32Array.from(bounds.filter((_, at) => at % 2 === 0)).sort();
  const ends = Uint32Array.from(bounds.filter((_, at) => at % 2 === 1)).sort();
  const twice = begins.find((begin, at) => at > 0 && begin <= ends[at - 1]!);
  return twice === undefined ? bounds : fail("INVALID_RESOURCE", `ranges must not overlap, but two hold ${twice}`);
}
