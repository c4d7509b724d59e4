// From entries in canonical order to text, as Mesos prints it.
import { type Descriptor, type Entry, type Reservation, SHARED } from "../model/descriptor.js";
import type { DiskJSON, DiskSourceJSON } from "../model/json.js";
import { forEachResource, itemsOf } from "./output.js";
import { printRanges, printSet } from "./values.js";

export function printResources(entries: readonly Entry[]): string {
  let text = "";
  forEachResource(entries, (entry, items) => {
    const { descriptor } = entry;
    descriptor.label ??= printLabel(descriptor);
    text += (text === "" ? "" : "; ") + descriptor.label + printValue(entry, items);
  });
  return text || "{}";
}

function printValue({ descriptor, amount, bounds }: Entry, items: readonly Entry[] | undefined): string {
  if (items) return printSet(itemsOf(items));
  if (bounds) return printRanges(bounds);
  return descriptor.flags & SHARED ? `${descriptor.traits.size}<${amount}>` : String(amount);
}

function printLabel({ traits }: Descriptor): string {
  const { name, allocation, reservations, disk, revocable, shared } = traits;
  return [
    name,
    allocation ? `(allocated: ${allocation.role ?? ""})` : "",
    reservations?.length ? `(reservations: [${reservations.map(printReservation).join(",")}])` : "",
    disk ? `[${printDisk(disk)}]` : "",
    revocable ? "{REV}" : "",
    shared ? "<SHARED>" : "",
    ":",
  ].join("");
}

function printReservation({ type, role, principal, labels }: Reservation): string {
  const pairs = labels?.labels?.map(({ key, value }) => (value === undefined ? key : `${key}: ${value}`)) ?? [];
  return `(${type},${role}${principal === undefined ? "" : `,${principal}`}${labels ? `,${printSet(pairs)}` : ""})`;
}

function printDisk({ source, persistence, volume }: DiskJSON): string {
  const origin = [source && printSource(source), persistence?.id].filter((part) => part !== undefined).join(",");
  if (!volume) return origin;
  const { container_path: container, host_path: host, mode } = volume;
  return `${origin}:${host === undefined ? container : `${host}:${container}:${mode.toLowerCase()}`}`;
}

function printSource({ type, id, profile, vendor, path, mount }: DiskSourceJSON): string {
  if ((id ?? profile) !== undefined) return `${type}(${vendor ?? ""},${id ?? ""},${profile ?? ""})`;
  const root = (type === "MOUNT" ? mount : path)?.root;
  return root === undefined ? type : `${type}:${root}`;
}
