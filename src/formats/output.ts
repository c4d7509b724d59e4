// From entries in canonical order to Mesos's JSON.
import { type Descriptor, type Entry, type Reservation, SHARED, type Traits } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import type { DiskJSON, RangesJSON, ReservationJSON, ResourceJSON } from "../model/json.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { compareText, UNRESERVED } from "../model/roles.js";

/** Equal for the items of one set. The item is the last part of a descriptor's text. */
export function setOf({ identity }: Descriptor): string {
  return identity.text.slice(0, -JSON.stringify(identity.traits.item).length - 1);
}

/** Visits what Mesos counts as one entry: the items of a set come together, as `items`. */
export function forEachResource(
  entries: readonly Entry[],
  visit: (entry: Entry, items?: readonly Entry[]) => void,
): void {
  for (let i = 0; i < entries.length;) {
    const start = i++;
    const first = entries[start]!;
    if (first.descriptor.traits.item === undefined) {
      visit(first);
      continue;
    }
    const set = setOf(first.descriptor);
    while (i < entries.length && entries[i]!.descriptor.identity.text.startsWith(set)) i++;
    visit(first, entries.slice(start, i));
  }
}

export function itemsOf(entries: readonly Entry[]): string[] {
  return entries.map(({ descriptor }) => descriptor.traits.item!).sort(compareText);
}

export function writeRanges(bounds: readonly number[]): RangesJSON {
  const range: RangesJSON["range"] = [];
  for (let i = 0; i < bounds.length; i += 2) range.push({ begin: bounds[i]!, end: bounds[i + 1]! });
  return { range };
}

function writeReservation(reservation: Reservation): ReservationJSON {
  const json = { ...reservation };
  if (json.labels)
    json.labels = json.labels.labels ? { labels: json.labels.labels.map((label) => ({ ...label })) } : {};
  return json;
}

export function writeResource({ descriptor, amount, bounds }: Entry, items?: readonly Entry[]): ResourceJSON {
  const { name, type, reservations, allocation, disk, providerId, revocable, shared, size }: Traits = descriptor.traits;
  const json: ResourceJSON = { name, type };
  if (items) json.set = { item: itemsOf(items) };
  else if (bounds) json.ranges = writeRanges(bounds);
  else json.scalar = { value: size ?? amount };
  if (reservations?.length) json.reservations = reservations.map(writeReservation);
  if (allocation) json.allocation_info = { ...allocation };
  if (disk) json.disk = JSON.parse(JSON.stringify(disk)) as DiskJSON;
  if (providerId !== undefined) json.provider_id = { value: providerId };
  if (revocable) json.revocable = {};
  if (shared) json.shared = {};
  return json;
}

/** A shared volume is written once for each copy. */
export function writeResources(entries: readonly Entry[]): ResourceJSON[] {
  const all: ResourceJSON[] = [];
  forEachResource(entries, (entry, items) => {
    const copies = entry.descriptor.flags & SHARED ? entry.amount : 1;
    checkLimit(copies, MAX_ENTRIES, "copies of a shared volume");
    for (let copy = 0; copy < copies; copy++) all.push(writeResource(entry, items));
  });
  return all;
}

export function toLegacy({ reservations = [], ...json }: ResourceJSON): ResourceJSON {
  if (reservations.length > 1) {
    fail("INVALID_OPERATION", `${show(json.name)} has a refined reservation, which the legacy format cannot hold`);
  }
  const { type, role = UNRESERVED, ...reservation } = reservations[0] ?? {};
  return type === "DYNAMIC" ? { ...json, role, reservation } : { ...json, role };
}
