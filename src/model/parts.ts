// The parts that a descriptor is a tuple of. The kernel gives equal parts one row, however many objects stand for them.
import {
  GPUS,
  INDIVISIBLE,
  ITEM,
  LABELLED,
  MOUNTED,
  PERSISTENT,
  REFINED,
  RESERVED,
  REVOCABLE,
  SCALAR,
  SHARED,
  SOURCED,
} from "../../assembly/layout.js";
import type { DiskJSON, ValueType } from "./json.js";
import { type Labels, tidy } from "./labels.js";
import { memoized } from "./memo.js";
import { checkDepth, checkRole } from "./roles.js";

/** A name and a type. A set is held as one entry for each item. */
export interface Kind {
  readonly name: string;
  readonly type: ValueType;
  readonly item: string | undefined;
}

export class Reservation {
  readonly type: "STATIC" | "DYNAMIC";
  readonly role: string;
  readonly principal: string | undefined;
  readonly labels: Labels | undefined;

  constructor(type: "STATIC" | "DYNAMIC", role: string, principal?: string, labels?: Labels) {
    this.type = type;
    this.role = role;
    this.principal = principal;
    this.labels = labels;
  }
}

/** What few resources have. */
export class Extras {
  readonly disk?: DiskJSON | undefined;
  readonly providerId?: string | undefined;
  readonly revocable?: boolean | undefined;
  readonly shared?: boolean | undefined;
  /** An indivisible disk matches only one of the same size. */
  readonly size?: number | undefined;

  constructor(disk: DiskJSON | undefined, providerId?: string, revocable = false, shared = false, size?: number) {
    this.disk = disk;
    this.providerId = providerId;
    this.revocable = revocable;
    this.shared = shared;
    this.size = size;
  }
}

/** Its fields never change. */
export class Part<Fields> {
  readonly fields: Fields;
  readonly flags: number;
  /** For a reservation: the stack that it refines. */
  readonly below: Part<Fields> | undefined;
  /** This less the details that arithmetic ignores, once that has been asked for. */
  identity: Part<Fields> | undefined = undefined;
  /** For extras: the JSON that they sort by, once that has been asked for. */
  text: string | undefined = undefined;
  /** The kernel's row for this, and the key epoch up to which that holds. */
  row = 0;
  epoch = -1;

  constructor(fields: Fields, flags: number, below?: Part<Fields>) {
    this.fields = fields;
    this.flags = flags;
    this.below = below;
  }
}

/** The last of some reservations, with the others below it. */
export type Stack = Part<Reservation>;

/** A role is held as the static reservation for it. */
export type RolePart = Part<Reservation>;

export function kindPart(name: string, type: ValueType, item?: string): Part<Kind> {
  const scalar = name === "gpus" ? SCALAR | GPUS : SCALAR;
  return new Part({ name, type, item }, type === "SCALAR" ? scalar : item === undefined ? 0 : ITEM);
}

export function stackPart(reservation: Reservation, below?: Stack): Stack {
  const inherited = below === undefined ? RESERVED : below.flags | REFINED;
  return new Part(reservation, reservation.labels?.labels ? inherited | LABELLED : inherited, below);
}

/** First to last. */
export function reservationsOf(stack: Stack | undefined): Reservation[] {
  const reservations: Reservation[] = [];
  for (; stack !== undefined; stack = stack.below) reservations.push(stack.fields);
  return reservations.reverse();
}

export function isIndivisible(disk: DiskJSON | undefined): boolean {
  if (disk === undefined) return false;
  const type = disk.source?.type;
  const isWholeDisk = type === "MOUNT" || type === "BLOCK" || (type === "RAW" && disk.source?.id !== undefined);
  return isWholeDisk || disk.persistence !== undefined;
}

/** Undefined if there are none. */
export function extrasPart({ disk, providerId, revocable, shared, size }: Extras): Part<Extras> | undefined {
  if (disk === undefined && providerId === undefined && !revocable) return undefined;
  const flags =
    (revocable ? REVOCABLE : 0) |
    (shared ? SHARED : 0) |
    (disk?.source ? SOURCED : 0) |
    (disk?.persistence ? PERSISTENT : 0) |
    (disk?.volume ? MOUNTED : 0) |
    (isIndivisible(disk) ? INDIVISIBLE : 0);
  return new Part(new Extras(disk, providerId, revocable, shared, size), flags);
}

export function rolePart(role: string): RolePart {
  return stackPart(new Reservation("STATIC", role));
}

const roles = memoized((role) => (checkRole(role), rolePart(role)));

/** Throws unless this is "*" or a valid role. */
export function roleNamed(role: unknown): RolePart {
  if (typeof role !== "string") checkRole(role);
  return roles(role);
}

const allocations = memoized((role) => (checkDepth(role), rolePart(role)));

/** Mesos does not check the role in an `allocation_info`. */
export function allocationNamed(role: string): RolePart {
  return allocations(role);
}

/** Stands for an `allocation_info` with no role. No other part has its type. */
export const NO_ROLE: RolePart = new Part(new Reservation("DYNAMIC", ""), 0);

export function stackIdentity(stack: Stack): Stack {
  if (stack.identity !== undefined) return stack.identity;
  const { fields } = stack;
  const labels = tidy(fields.labels);
  const below = stack.below && stackIdentity(stack.below);
  const isOwn = labels === fields.labels && below === stack.below;
  return (stack.identity = isOwn
    ? stack
    : stackPart(new Reservation(fields.type, fields.role, fields.principal, labels), below));
}

export function extrasIdentity(extras: Part<Extras>): Part<Extras> {
  if (extras.identity !== undefined) return extras.identity;
  const { disk, providerId, revocable, shared, size } = extras.fields;
  const metadata = tidy(disk?.source?.metadata);
  const isOwn = !disk?.volume && disk?.persistence?.principal === undefined && metadata === disk?.source?.metadata;
  if (isOwn) return (extras.identity = extras);
  const persistence = disk?.persistence && { id: disk.persistence.id, principal: undefined };
  const source = disk?.source && { ...disk.source, metadata };
  const plain = { persistence, volume: undefined, source };
  return (extras.identity = extrasPart({ disk: plain, providerId, revocable, shared, size })!);
}
