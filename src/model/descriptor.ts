import { ALLOCATED } from "../../assembly/layout.js";
import type { ValueType } from "./json.js";
import {
  type Extras,
  extrasPart,
  type Kind,
  kindPart,
  NO_ROLE,
  type Part,
  type Reservation,
  reservationsOf,
  type RolePart,
  rolePart,
  type Stack,
  stackPart,
} from "./parts.js";
import { memoized } from "./memo.js";

export {
  ALLOCATED,
  GPUS,
  INDIVISIBLE,
  ITEM,
  LABELLED,
  PERSISTENT,
  REFINED,
  RESERVED,
  REVOCABLE,
  SCALAR,
  SHARED,
  SOURCED,
} from "../../assembly/layout.js";

/** A descriptor's parts as one record, for code that is not in a hurry. */
export interface Traits extends Extras {
  readonly name: string;
  readonly type: ValueType;
  readonly item?: string | undefined;
  readonly reservations?: readonly Reservation[] | undefined;
  readonly allocation?: { readonly role?: string } | undefined;
}

/** One entry of a value, outside the kernel. */
export class Entry {
  readonly descriptor: Descriptor;
  /** A scalar's value, or the copies of a shared volume. */
  readonly amount: number;
  /** The amount in thousandths, where it is too large for a double to hold each of them. */
  readonly exact: bigint | undefined;
  /** For ranges: begin, end, begin, end, … */
  readonly bounds: readonly number[] | undefined;

  constructor(descriptor: Descriptor, amount: number, exact?: bigint, bounds?: readonly number[]) {
    this.descriptor = descriptor;
    this.amount = amount;
    this.exact = exact;
    this.bounds = bounds;
  }

  /** The same amount or list of something else. */
  as(descriptor: Descriptor): Entry {
    return new Entry(descriptor, this.amount, this.exact, this.bounds);
  }
}

/** All that a resource is, apart from how much of it there is. */
export class Descriptor {
  readonly kind: Part<Kind>;
  readonly stack: Stack | undefined;
  readonly allocation: RolePart | undefined;
  readonly extras: Part<Extras> | undefined;
  readonly name: string;
  readonly flags: number;
  /** The kernel's row for this, and the key epoch up to which that holds. */
  row = 0;
  epoch = -1;
  /** Its place in the last list that it was sorted in, and the number of that sorting, or 0. */
  rank = 0;
  sorting = 0;
  /** What `toString` prints before the value, once it has been asked for. */
  heading: string | undefined = undefined;
  /** For a plain one: itself as last allocated, since most entries of offers and tasks have nothing more. */
  allocated: Descriptor | undefined = undefined;

  constructor(kind: Part<Kind>, stack?: Stack, allocation?: RolePart, extras?: Part<Extras>) {
    this.kind = kind;
    this.stack = stack;
    this.allocation = allocation;
    this.extras = extras;
    this.name = kind.fields.name;
    this.flags = kind.flags | (stack?.flags ?? 0) | (extras?.flags ?? 0) | (allocation ? ALLOCATED : 0);
  }

  /** The role that it is reserved for. */
  get role(): string | undefined {
    return this.stack?.fields.role;
  }

  get traits(): Traits {
    const { kind, stack, allocation, extras } = this;
    return {
      ...kind.fields,
      reservations: stack && reservationsOf(stack),
      allocation: allocation && (allocation === NO_ROLE ? {} : { role: allocation.fields.role }),
      ...extras?.fields,
    };
  }

  with(changes: Partial<Traits>): Descriptor {
    const traits = { ...this.traits, ...changes };
    const { name, type, item, reservations = [], allocation } = traits;
    return new Descriptor(
      kindPart(name, type, item),
      reservations.reduce((below: Stack | undefined, reservation) => stackPart(reservation, below), undefined),
      allocation && (allocation.role === undefined ? NO_ROLE : rolePart(allocation.role)),
      extrasPart(traits),
    );
  }
}

const scalars = memoized((name) => new Descriptor(kindPart(name, "SCALAR")));
const lists = memoized((name) => new Descriptor(kindPart(name, "RANGES")));

/** The descriptor of a plain scalar, under which amounts of this name are counted. */
export function quantityNamed(name: string): Descriptor {
  return scalars(name);
}

/** The descriptor of plain ranges. */
export function rangesNamed(name: string): Descriptor {
  return lists(name);
}

/** A plain descriptor with these parts added. */
export function withParts(plain: Descriptor, stack?: Stack, allocation?: RolePart, extras?: Part<Extras>): Descriptor {
  if (stack !== undefined || extras !== undefined) return new Descriptor(plain.kind, stack, allocation, extras);
  if (allocation === undefined) return plain;
  if (plain.allocated?.allocation === allocation) return plain.allocated;
  return (plain.allocated = new Descriptor(plain.kind, undefined, allocation));
}
