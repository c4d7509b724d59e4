// The canonical order, which all output is in. It depends on descriptors alone, never on when they were first seen.
// Names compare by code unit. The other parts compare as their JSON would, in which an absent one is 0 and so is first.
import type { Descriptor, Entry } from "./descriptor.js";
import type { LabelsJSON } from "./json.js";
import {
  type Extras,
  extrasIdentity,
  NO_ROLE,
  type Part,
  type Reservation,
  reservationsOf,
  type RolePart,
  type Stack,
  stackIdentity,
} from "./parts.js";
import { compareText } from "./roles.js";

const LONGEST_INSERTION_SORT = 12;

let sortings = 0;

export function compareDescriptors(a: Descriptor, b: Descriptor): number {
  if (a.sorting === b.sorting && a.sorting !== 0) return a.rank - b.rank;
  return (
    compareResources(a, b) ||
    compareQuoted(a.kind.fields.item, b.kind.fields.item) ||
    compareStacks(a.stack, b.stack) ||
    compareExtras(a.extras, b.extras)
  );
}

/** Zero for entries that Mesos holds as one resource: those of one identity, or the items of one set. */
export function compareResources(a: Descriptor, b: Descriptor): number {
  if (a.kind !== b.kind) {
    const order = compareText(a.name, b.name) || compareText(a.kind.fields.type, b.kind.fields.type);
    if (order !== 0) return order;
  }
  return (
    compareStacks(a.stack && stackIdentity(a.stack), b.stack && stackIdentity(b.stack)) ||
    compareAllocations(a.allocation, b.allocation) ||
    compareExtras(a.extras && extrasIdentity(a.extras), b.extras && extrasIdentity(b.extras))
  );
}

/** For two things of which at least one is absent. */
function absentFirst(a: unknown, b: unknown): number {
  return a === b ? 0 : a === undefined ? -1 : 1;
}

/** Whether JSON writes this code unit as it is, and it sorts after the closing quote, which -1 stands for. */
function isOrdinary(code: number): boolean {
  return code < 0 || (code > 34 && code !== 92 && code < 0xd800);
}

function compareQuoted(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return absentFirst(a, b);
  if (a === b) return 0;
  const common = Math.min(a.length, b.length);
  let i = 0;
  while (i < common && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  const ours = i < a.length ? a.charCodeAt(i) : -1;
  const theirs = i < b.length ? b.charCodeAt(i) : -1;
  if (isOrdinary(ours) && isOrdinary(theirs)) return ours - theirs;
  return compareText(JSON.stringify(a), JSON.stringify(b));
}

/** In JSON a list that goes on sorts before one that ends, and so does an object. */
export function compareStacks(a: Stack | undefined, b: Stack | undefined): number {
  if (a === b || a === undefined || b === undefined) return absentFirst(a, b);
  if ((a.below ?? b.below) === undefined) return compareReservations(a.fields, b.fields);
  const [ours, theirs] = [reservationsOf(a), reservationsOf(b)];
  for (let i = 0; i < ours.length && i < theirs.length; i++) {
    const order = compareReservations(ours[i]!, theirs[i]!);
    if (order !== 0) return order;
  }
  return theirs.length - ours.length;
}

function compareReservations(a: Reservation, b: Reservation): number {
  return (
    compareQuoted(a.role, b.role) ||
    compareText(a.type, b.type) ||
    compareQuoted(a.principal, b.principal) ||
    (a.labels && b.labels ? compareLabels(a.labels, b.labels) : absentFirst(a.labels, b.labels))
  );
}

function compareLabels({ labels: ours = [] }: LabelsJSON, { labels: theirs = [] }: LabelsJSON): number {
  for (let i = 0; i < ours.length && i < theirs.length; i++) {
    const a = ours[i]!;
    const b = theirs[i]!;
    const areValued = a.value !== undefined && b.value !== undefined;
    const order =
      compareQuoted(a.key, b.key) || (areValued ? compareQuoted(a.value, b.value) : absentFirst(b.value, a.value));
    if (order !== 0) return order;
  }
  return theirs.length - ours.length;
}

function compareAllocations(a: RolePart | undefined, b: RolePart | undefined): number {
  if (a === b || a === undefined || b === undefined) return absentFirst(a, b);
  return Number(a === NO_ROLE) - Number(b === NO_ROLE) || compareQuoted(a.fields.role, b.fields.role);
}

function compareExtras(a: Part<Extras> | undefined, b: Part<Extras> | undefined): number {
  if (a === b || a === undefined || b === undefined) return absentFirst(a, b);
  return compareText((a.text ??= textOf(a.fields)), (b.text ??= textOf(b.fields)));
}

function textOf({ disk, providerId, revocable, shared, size }: Extras): string {
  const diskFields = disk ? [disk.source ?? 0, disk.persistence ?? 0, disk.volume ?? 0] : 0;
  return JSON.stringify([diskFields, providerId === undefined ? 0 : [providerId], revocable, shared, size ?? 0, 0]);
}

function compareEntries(a: Entry, b: Entry): number {
  return compareDescriptors(a.descriptor, b.descriptor);
}

/** Each descriptor remembers its place, so that this value, and any made from it, need not compare labels again. */
export function inCanonicalOrder(entries: Entry[]): Entry[] {
  const sorted = sortBy(entries.length > LONGEST_INSERTION_SORT ? byLastRank(entries) : entries, compareEntries);
  sortings++;
  for (let rank = 0; rank < sorted.length; rank++) {
    const { descriptor } = sorted[rank]!;
    descriptor.sorting = sortings;
    descriptor.rank = rank;
  }
  return sorted;
}

/** Those that were last sorted with the middle one come first, in that order, and leave the sort little to do. */
function byLastRank(entries: Entry[]): Entry[] {
  const { sorting } = entries[entries.length >> 1]!.descriptor;
  const ranked = new Array<Entry | undefined>(2 * entries.length);
  const others: Entry[] = [];
  for (const entry of entries) {
    const { descriptor } = entry;
    const { rank } = descriptor;
    if (descriptor.sorting === sorting && rank < ranked.length && !ranked[rank]) ranked[rank] = entry;
    else others.push(entry);
  }
  return ranked.filter((entry) => entry !== undefined).concat(others);
}

/** Sorts stably and in place. The engine's own sort costs more to start than a short list takes. */
export function sortBy<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  if (items.length > LONGEST_INSERTION_SORT) return items.sort(compare);
  for (let i = 1; i < items.length; i++) {
    const item = items[i]!;
    let at = i;
    for (; at > 0 && compare(items[at - 1]!, item) > 0; at--) items[at] = items[at - 1]!;
    items[at] = item;
  }
  return items;
}
