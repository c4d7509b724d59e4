// Which entries a demand may draw on.
import { type Access, BARRED, MOUNTED, ONLY_RESERVED, OPEN } from "../kernel/take.js";
import {
  checkBoolean,
  checkOneOf,
  checkOptions,
  checkString,
  checkStrings,
  isRecord,
  refuseArgument,
} from "../model/arguments.js";
import {
  type Descriptor,
  INDIVISIBLE,
  LABELLED,
  PERSISTENT,
  RESERVED,
  REVOCABLE,
  SOURCED,
} from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import type { DiskSourceJSON } from "../model/json.js";
import type { Label } from "../model/labels.js";
import { rolePart } from "../model/parts.js";
import { checkRole, compareText } from "../model/roles.js";

/** What a `Demand` may draw on. */
export interface AccessOptions {
  /** The role that it runs in, whose reservations it may use. Default: the one that the entries are allocated to. */
  role?: string;
  /**
   * Whether it may use revocable entries. Each name is then wholly revocable if there is enough, or else wholly not.
   */
  revocable?: boolean;
  /** Default: `"first"`, the role's reservations that have no labels and then unreserved entries. */
  reserved?: "first" | "any" | "only" | "never" | { labels: Readonly<Record<string, string>> };
  /**
   * Takes its amount of disk from the one smallest such disk that is large enough, and not from the root disk.
   * With no `profile`, that is a disk that has none.
   */
  disk?: { type: "PATH" | "MOUNT"; root?: string; profile?: string };
  /** Persistence ids. Each volume is taken whole, whatever its labels. */
  volumes?: readonly string[];
}

const RESERVED_RULES = { first: LABELLED, any: 0, only: LABELLED | ONLY_RESERVED, never: RESERVED };
const NEVER_DRAWN_ON = PERSISTENT | MOUNTED;
const OTHER_DISKS = SOURCED | INDIVISIBLE;
// Most demands say nothing, and share these.
const NO_OPTIONS: AccessOptions = { revocable: false };
const DEFAULT_ACCESS: Access = { signature: "", role: undefined, rules: rulesOf(NO_OPTIONS), isForOffers: false };

/** @internal A checked copy. */
export function readAccessOptions({ role, revocable, reserved, disk, volumes }: AccessOptions): AccessOptions {
  if (
    role === undefined &&
    revocable === undefined &&
    reserved === undefined &&
    disk === undefined &&
    volumes === undefined
  )
    return NO_OPTIONS;
  if (role !== undefined) checkRole(role);
  if (revocable !== undefined) checkBoolean(revocable, "revocable");
  return {
    role,
    revocable: revocable ?? false,
    reserved: reserved === undefined ? undefined : readReserved(reserved),
    disk: disk === undefined ? undefined : readDisk(disk),
    volumes: volumes === undefined ? undefined : readVolumes(volumes),
  };
}

function readReserved(reserved: NonNullable<AccessOptions["reserved"]>): AccessOptions["reserved"] {
  if (typeof reserved === "string" && Object.hasOwn(RESERVED_RULES, reserved)) return reserved;
  if (typeof reserved !== "object") refuseArgument("reserved", "first, any, only, never or { labels }", reserved);
  checkOptions(reserved, ["labels"], "reserved");
  return { labels: readLabelPairs(reserved.labels) };
}

/** @internal A checked copy, in order of key. */
export function readLabelPairs(labels: Readonly<Record<string, string>>): Record<string, string> {
  if (!isRecord(labels)) refuseArgument("labels", `an object such as { service: "db" }`, labels);
  const pairs = Object.entries(labels).sort(([a], [b]) => compareText(a, b));
  for (const [key, value] of pairs) checkString(value, `the label ${show(key)}`);
  return Object.fromEntries(pairs);
}

function readDisk(disk: NonNullable<AccessOptions["disk"]>): AccessOptions["disk"] {
  checkOptions(disk, ["type", "root", "profile"], "disk");
  const { type, root, profile } = disk;
  checkOneOf(type, ["PATH", "MOUNT"], "a disk's type");
  if (root !== undefined) checkString(root, "a disk's root");
  if (profile !== undefined) checkString(profile, "a disk's profile");
  return { type, ...(root !== undefined && { root }), ...(profile !== undefined && { profile }) };
}

function readVolumes(volumes: readonly string[]): string[] | undefined {
  checkStrings(volumes, "volumes");
  const ids = new Set<string>();
  for (const id of volumes) {
    if (ids.has(id)) fail("INVALID_ARGUMENT", `volume ${show(id)} is named twice`);
    ids.add(id);
  }
  return ids.size > 0 ? [...ids].sort() : undefined;
}

function rulesOf({ revocable, reserved = "first", disk }: AccessOptions): number {
  const reservations = typeof reserved === "string" ? RESERVED_RULES[reserved] : ONLY_RESERVED;
  return reservations | (revocable ? 0 : REVOCABLE) | (disk ? 0 : OTHER_DISKS) | NEVER_DRAWN_ON;
}

/** @internal */
export function accessOf(options: AccessOptions): Access {
  const { role } = options;
  const rules = rulesOf(options);
  if (role !== undefined) return { signature: `${rules} ${role}`, role: rolePart(role), rules, isForOffers: false };
  return rules === DEFAULT_ACCESS.rules ? DEFAULT_ACCESS : { signature: `${rules}`, role, rules, isForOffers: false };
}

/** @internal */
export function forOffers({ signature, role, rules }: Access): Access {
  return { signature, role, rules, isForOffers: true };
}

/** @internal Whether an `Access` says all that there is to say of these. */
export function isToldByFlags({ reserved, disk, volumes }: AccessOptions): boolean {
  return typeof reserved !== "object" && disk === undefined && volumes === undefined;
}

/** @internal The `markOf` of a demand's details. It allocates nothing. */
export function markerOf({ reserved, disk, volumes = [] }: AccessOptions): (descriptor: Descriptor) => number {
  const labels = typeof reserved === "object" ? Object.entries(reserved.labels) : [];
  const volumeMarks = new Map(volumes.map((id, index) => [id, index]));
  return (descriptor) => {
    const { name, flags } = descriptor;
    if (name === "disk") {
      // A volume is never revocable, so no disk that goes with it may be.
      if (flags & REVOCABLE && volumes.length > 0) return BARRED;
      if (flags & PERSISTENT) return volumeMarks.get(descriptor.extras!.fields.disk!.persistence!.id) ?? BARRED;
      if (disk && !isOfKind(descriptor.extras?.fields.disk?.source, disk)) return BARRED;
    }
    return labels.length === 0 || isLabelled(descriptor, labels) ? OPEN : BARRED;
  };
}

function isOfKind(source: DiskSourceJSON | undefined, kind: NonNullable<AccessOptions["disk"]>): boolean {
  if (source?.type !== kind.type) return false;
  if (kind.root !== undefined && (kind.type === "PATH" ? source.path : source.mount)?.root !== kind.root) return false;
  return source.profile === kind.profile;
}

/** Whether one reservation of the stack has all the labels. */
function isLabelled(descriptor: Descriptor, labels: readonly [string, string][]): boolean {
  for (let { stack } = descriptor; stack !== undefined; stack = stack.below) {
    const own = stack.fields.labels?.labels;
    let found = 0;
    while (own && found < labels.length && hasLabel(own, labels[found]!)) found++;
    if (found === labels.length) return true;
  }
  return false;
}

function hasLabel(own: readonly Label[], label: readonly [string, string]): boolean {
  for (let i = 0; i < own.length; i++) if (own[i]!.key === label[0] && (own[i]!.value ?? "") === label[1]) return true;
  return false;
}
