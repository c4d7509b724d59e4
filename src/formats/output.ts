// From entries in canonical order to Mesos's JSON.
import { type Entry, ITEM, SHARED } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import type { DiskJSON, DiskSourceJSON, LabelsJSON, RangesJSON, ReservationJSON, ResourceJSON } from "../model/json.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { compareResources } from "../model/order.js";
import { type Extras, NO_ROLE, type Reservation, reservationsOf, type Stack } from "../model/parts.js";
import { UNRESERVED } from "../model/roles.js";
import { plainClass } from "../runtime/plain.js";

// What each labelled entry has is made by these, and not by literals.
const Scalar = /* @__PURE__ */ plainClass(function (this: { value: number }, value: number) {
  this.value = value;
});
const Named = /* @__PURE__ */ plainClass(function (this: ResourceJSON, name: string, type: ResourceJSON["type"]) {
  this.name = name;
  this.type = type;
});
const Allocation = /* @__PURE__ */ plainClass(function (this: { role: string }, role: string) {
  this.role = role;
});
const Labels = /* @__PURE__ */ plainClass(function (this: LabelsJSON, labels: LabelsJSON["labels"]) {
  this.labels = labels;
});
const Label = /* @__PURE__ */ plainClass(function (
  this: { key: string; value?: string },
  key: string,
  value: string | undefined,
) {
  this.key = key;
  if (value !== undefined) this.value = value;
});

/** Where the resource that starts at `start` ends. Mesos counts the items of a set as one. */
export function endOfResource(entries: readonly Entry[], start: number): number {
  const { descriptor } = entries[start]!;
  let end = start + 1;
  if (!(descriptor.flags & ITEM)) return end;
  while (end < entries.length && compareResources(descriptor, entries[end]!.descriptor) === 0) end++;
  return end;
}

export function itemsOf(entries: readonly Entry[], start: number, end: number): string[] {
  return entries
    .slice(start, end)
    .map(({ descriptor }) => descriptor.kind.fields.item!)
    .sort();
}

export function writeRanges(bounds: readonly number[]): RangesJSON {
  const range = new Array<RangesJSON["range"][number]>(bounds.length >> 1);
  for (let i = 0; i < range.length; i++) range[i] = { begin: bounds[2 * i]!, end: bounds[2 * i + 1]! };
  return { range };
}

function writeLabels({ labels }: LabelsJSON): LabelsJSON {
  if (labels === undefined) return {};
  return new Labels(labels.map(({ key, value }) => new Label(key, value)));
}

/** The legacy format has the type and role elsewhere. */
function writeReservation({ type, role, principal, labels }: Reservation, isLegacy = false): ReservationJSON {
  const json: ReservationJSON = {};
  if (!isLegacy) {
    json.type = type;
    json.role = role;
  }
  if (principal !== undefined) json.principal = principal;
  if (labels !== undefined) json.labels = writeLabels(labels);
  return json;
}

function writeStack(stack: Stack): ReservationJSON[] {
  if (stack.below === undefined) return new Array<ReservationJSON>(writeReservation(stack.fields));
  return reservationsOf(stack).map((reservation) => writeReservation(reservation));
}

function writeSource({ type, path, mount, id, metadata, profile, vendor }: DiskSourceJSON): DiskSourceJSON {
  const json: DiskSourceJSON = { type };
  if (path) json.path = path.root === undefined ? {} : { root: path.root };
  if (mount) json.mount = mount.root === undefined ? {} : { root: mount.root };
  if (id !== undefined) json.id = id;
  if (metadata) json.metadata = writeLabels(metadata);
  if (profile !== undefined) json.profile = profile;
  if (vendor !== undefined) json.vendor = vendor;
  return json;
}

function writeDisk({ persistence, volume, source }: DiskJSON): DiskJSON {
  const json: DiskJSON = {};
  if (persistence) {
    const { id, principal } = persistence;
    json.persistence = principal === undefined ? { id } : { id, principal };
  }
  if (volume) {
    const { container_path, host_path, mode } = volume;
    json.volume = host_path === undefined ? { container_path, mode } : { container_path, host_path, mode };
  }
  if (source) json.source = writeSource(source);
  return json;
}

function addExtras(json: ResourceJSON, { disk, providerId, revocable, shared }: Extras): void {
  if (disk) json.disk = writeDisk(disk);
  if (providerId !== undefined) json.provider_id = { value: providerId };
  if (revocable) json.revocable = {};
  if (shared) json.shared = {};
}

function addLegacyStack(json: ResourceJSON, stack: Stack | undefined): void {
  if (stack?.below) {
    fail("INVALID_OPERATION", `${show(json.name)} has a refined reservation, which the legacy format cannot hold`);
  }
  json.role = stack?.fields.role ?? UNRESERVED;
  if (stack?.fields.type === "DYNAMIC") json.reservation = writeReservation(stack.fields, true);
}

/** The one resource that the entries from `start` to `end` are. */
export function writeResource(entries: readonly Entry[], start: number, end: number, isLegacy = false): ResourceJSON {
  const { descriptor, amount, bounds } = entries[start]!;
  const { name, flags, stack, allocation, extras } = descriptor;
  const json = new Named(name, bounds === undefined ? "SCALAR" : flags & ITEM ? "SET" : "RANGES");
  if (bounds === undefined) json.scalar = new Scalar(extras?.fields.size ?? amount);
  else if (flags & ITEM) json.set = { item: itemsOf(entries, start, end) };
  else json.ranges = writeRanges(bounds);
  if (stack !== undefined && !isLegacy) json.reservations = writeStack(stack);
  if (allocation !== undefined)
    json.allocation_info = allocation === NO_ROLE ? {} : new Allocation(allocation.fields.role);
  if (extras !== undefined) addExtras(json, extras.fields);
  if (isLegacy) addLegacyStack(json, stack);
  return json;
}

/** A shared volume is written once for each copy. */
export function writeResources(entries: readonly Entry[], isLegacy = false): ResourceJSON[] {
  const all = new Array<ResourceJSON>();
  for (let start = 0, end; start < entries.length; start = end) {
    end = endOfResource(entries, start);
    const { descriptor, amount } = entries[start]!;
    const copies = descriptor.flags & SHARED ? amount : 1;
    checkLimit(copies, MAX_ENTRIES, "copies of a shared volume");
    for (let copy = 0; copy < copies; copy++) all.push(writeResource(entries, start, end, isLegacy));
  }
  return all;
}
