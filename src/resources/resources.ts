import { readAgentFlag, readAnyResources, readOneOrMore } from "../formats/input.js";
import { endOfResource, writeResource, writeResources } from "../formats/output.js";
import { printResources } from "../formats/print.js";
import { STRICT } from "../formats/reading.js";
import { readReservation } from "../formats/reservations.js";
import * as kernel from "../kernel/arithmetic.js";
import type { Cell } from "../kernel/arithmetic.js";
import { build, descriptorsOf, entriesOf } from "../kernel/entries.js";
import * as query from "../kernel/queries.js";
import { unionOfRanges, withAllocation } from "../kernel/relabel.js";
import { choose, removeTaken } from "../kernel/take.js";
import { checkFunction, checkString, refuseArgument } from "../model/arguments.js";
import {
  type Descriptor,
  type Entry,
  PERSISTENT,
  quantityNamed,
  RESERVED,
  REVOCABLE,
  SCALAR,
  SHARED,
} from "../model/descriptor.js";
import { fail, markAsOwn, ResourceError, show } from "../model/error.js";
import type {
  DecodedResource,
  FlatResources,
  OperationJSON,
  ReservationJSON,
  ResourceJSON,
  ValueType,
} from "../model/json.js";
import { NO_ROLE, roleNamed } from "../model/parts.js";
import { sortBy } from "../model/order.js";
import { compareText, UNRESERVED } from "../model/roles.js";
import { checkDemand, type Demand } from "./demand.js";
import { howMany, type Shortfall, shortfall } from "./fit.js";
import { copiesOf, resourceCount } from "./counting.js";
import { Limits } from "./limits.js";
import { cellOf, HoldsResources, quantitiesCell } from "./operands.js";
import { applyOperations, readOperations } from "./operations.js";
import type { QuantitiesLike } from "./quantities.js";
import { NAMELESS, Ranges } from "./ranges.js";
import { find, popReservation, pushReservation, reservationAncestor, unreserve } from "./reservations.js";
import { sumOfEach } from "./sum.js";
import { brief, cellToChange, changeValue, checkCell, INSPECT, writableCellOf } from "./value.js";

/** Text, JSON text, `Resource` objects from any Mesos version or protobuf library, or a flat map from `/state`. */
export type ResourcesLike =
  Resources | string | ResourceJSON | DecodedResource | readonly (ResourceJSON | DecodedResource)[] | FlatResources;

const CPUS = quantityNamed("cpus");
const GPUS = quantityNamed("gpus");
const MEM = quantityNamed("mem");
const DISK = quantityNamed("disk");
const PORTS = quantityNamed("ports");
const EPHEMERAL_PORTS = quantityNamed("ephemeral_ports");

/** A copy of the cell as a value: `reuse`, overwritten, if that is a `Resources` that can change, or else a new one. */
export function resourcesFrom(cell: Cell, reuse?: unknown): Resources {
  const into = reuse instanceof Resources ? writableCellOf(reuse) : undefined;
  if (into === undefined) return new Resources(kernel.clone(cell));
  (reuse as Resources).cell = kernel.copy(cell, into);
  return reuse as Resources;
}

/** A set of resources, as Mesos's `Resources`. Scalars are exact thousandths. */
export class Resources extends HoldsResources {
  /** @internal */
  cell: Cell;

  /** @internal */
  constructor(cell = new kernel.Cell()) {
    super();
    this.cell = checkCell(cell, "Resources");
  }

  /**
   * Reads an agent's `--resources` flag, as text or JSON text. Like an agent, it refuses volumes, revocable and
   * dynamically reserved entries, and a name with two types.
   */
  static parse(text: string, defaultRole: string = UNRESERVED): Resources {
    checkString(text, "the text to parse");
    return new Resources(build(readAgentFlag(text, { defaultRole, dropsResidue: false })));
  }

  /** A new value from any shape that Mesos or its clients produce. Float residue below 1e-9 is zero. */
  static from(resources: ResourcesLike = [], defaultRole: string = UNRESERVED): Resources {
    if (resources instanceof Resources) return resources.clone();
    return new Resources(build(readAnyResources(resources, { defaultRole, dropsResidue: true })));
  }

  /** Returns the error for which Mesos would refuse these, if there is one. */
  static validate(json: ResourceJSON | readonly ResourceJSON[]): ResourceError | undefined {
    try {
      readOneOrMore(json, STRICT);
      return undefined;
    } catch (error) {
      if (error instanceof ResourceError) return error;
      throw error;
    }
  }

  /** The sum of any number of values. */
  static sum(all: Iterable<ResourcesLike>): Resources {
    return new Resources(sumOfEach(all, cellOf));
  }

  /** Of two values that differ only in reservations, the same resources under the reservations that all share. */
  static getReservationAncestor(a: ResourcesLike, b: ResourcesLike): Resources {
    return new Resources(reservationAncestor(cellOf(a), cellOf(b)));
  }

  /** The sum, as a new value: C++ `+`. */
  plus(other: ResourcesLike): Resources {
    return new Resources(kernel.plus(this.cell, cellOf(other)));
  }

  /** The difference, as a new value: C++ `-`. Unmatched entries are ignored, and overdrawn ones dropped. */
  minus(other: ResourcesLike): Resources {
    return new Resources(kernel.minus(this.cell, cellOf(other)));
  }

  /** Adds in place: C++ `+=`. */
  add(other: ResourcesLike): this {
    changeValue(this, cellOf(other), 1);
    return this;
  }

  /** Subtracts in place: C++ `-=`. */
  subtract(other: ResourcesLike): this {
    changeValue(this, cellOf(other), -1);
    return this;
  }

  /** Whether all of `other` is here, with the same metadata. */
  contains(other: ResourcesLike): boolean {
    return kernel.contains(this.cell, cellOf(other));
  }

  /** Whether each contains the other. */
  equals(other: ResourcesLike): boolean {
    return kernel.equals(this.cell, cellOf(other));
  }

  /** Whether there is at least this much of each name, whatever its metadata. */
  containsQuantities(quantities: QuantitiesLike): boolean {
    const wanted = quantitiesCell(quantities);
    return query.covers(this.cell, wanted);
  }

  /** How many copies there are of exactly this one resource. Only a shared volume has more than 1. */
  count(resource: ResourcesLike): number {
    const one = cellOf(resource);
    return copiesOf(this.cell, one);
  }

  /** How many entries there are, as Mesos counts them: a shared volume counts once. */
  get size(): number {
    return resourceCount(this.cell);
  }

  /** Whether there are no entries. */
  isEmpty(): boolean {
    return kernel.isEmpty(this.cell);
  }

  /** An independent copy. */
  clone(): Resources {
    return new Resources(kernel.clone(this.cell));
  }

  /** Overwrites this value with `other`. */
  copyFrom(other: ResourcesLike): this {
    this.cell = kernel.copy(cellOf(other), cellToChange(this));
    return this;
  }

  /** All the cpus, or undefined if there are none. */
  cpus(): number | undefined {
    return query.totalOf(this.cell, CPUS, SCALAR) || undefined;
  }

  /** All the gpus, or undefined if there are none. */
  gpus(): number | undefined {
    return query.totalOf(this.cell, GPUS, SCALAR) || undefined;
  }

  /** All the memory in whole MB, rounded down, or undefined if there is none. */
  mem(): number | undefined {
    return query.wholeTotalOf(this.cell, MEM);
  }

  /** All the disk in whole MB, rounded down, or undefined if there is none. */
  disk(): number | undefined {
    return query.wholeTotalOf(this.cell, DISK);
  }

  /** The total of any name, or 0. Ranges and sets count their members, and a shared volume counts once. */
  amount(name: string): number {
    checkString(name, "a name");
    return query.totalOf(this.cell, quantityNamed(name));
  }

  /** All the ports, or undefined if there are none. */
  ports(): Ranges | undefined {
    return this.rangesNamed(PORTS);
  }

  /** All the ephemeral ports, or undefined if there are none. */
  ephemeralPorts(): Ranges | undefined {
    return this.rangesNamed(EPHEMERAL_PORTS);
  }

  /** The names, sorted. */
  names(): string[] {
    return query.namesIn(this.cell);
  }

  /** The type of each name. */
  types(): Map<string, ValueType> {
    const types = descriptorsOf(this.cell).map(({ name, kind }) => [name, kind.fields.type] as const);
    return new Map(types.sort((a, b) => compareText(a[0], b[0]) || compareText(a[1], b[1])));
  }

  /** The reserved entries, by role. */
  reservations(): Map<string, Resources> {
    return this.byRole(false);
  }

  /** The entries, by the role that they are allocated to. Throws if one is not allocated. */
  allocations(): Map<string, Resources> {
    return this.byRole(true);
  }

  /** The entries with this name. */
  get(name: string): Resources {
    checkString(name, "a name");
    return new Resources(query.withName(this.cell, quantityNamed(name)));
  }

  /** The entries that `predicate` accepts. It sees a shared volume once, and decides for all its copies. */
  filter(predicate: (resource: ResourceJSON) => unknown): Resources {
    checkFunction(predicate, "a predicate");
    const entries = entriesOf(this.cell);
    const kept: Entry[] = [];
    for (let start = 0, end; start < entries.length; start = end) {
      end = endOfResource(entries, start);
      if (predicate(writeResource(entries, start, end))) for (let i = start; i < end; i++) kept.push(entries[i]!);
    }
    return new Resources(build(kept));
  }

  /** The scalar entries. */
  scalars(): Resources {
    return new Resources(query.withFlags(this.cell, SCALAR));
  }

  /** The entries reserved for exactly this role, or for any if none is given. */
  reserved(role?: string): Resources {
    if (role != null) return this.withRole(query.RESERVED_TO, role);
    return new Resources(query.withFlags(this.cell, RESERVED));
  }

  /** The entries with no reservation. */
  unreserved(): Resources {
    return new Resources(query.withoutFlags(this.cell, RESERVED));
  }

  /** The entries that are unreserved, or reserved for this role or an ancestor. */
  allocatableTo(role: string): Resources {
    return this.withRole(query.ALLOCATABLE_TO, role);
  }

  /** The entries reserved for this role or a descendant. */
  reservedToRoleSubtree(role: string): Resources {
    return this.withRole(query.RESERVED_UNDER, role);
  }

  /** The entries allocated to this role or a descendant. */
  allocatedToRoleSubtree(role: string): Resources {
    return this.withRole(query.ALLOCATED_UNDER, role);
  }

  /** The persistent volumes. */
  persistentVolumes(): Resources {
    return new Resources(query.withFlags(this.cell, PERSISTENT));
  }

  /** The revocable entries. */
  revocable(): Resources {
    return new Resources(query.withFlags(this.cell, REVOCABLE));
  }

  /** The entries that are not revocable. */
  nonRevocable(): Resources {
    return new Resources(query.withoutFlags(this.cell, REVOCABLE));
  }

  /** The shared volumes. */
  shared(): Resources {
    return new Resources(query.withFlags(this.cell, SHARED));
  }

  /** The entries that are not shared. */
  nonShared(): Resources {
    return new Resources(query.withoutFlags(this.cell, SHARED));
  }

  /** A new value with every entry allocated to this role. */
  allocate(role: string): Resources {
    return new Resources(withAllocation(this.cell, roleNamed(role)));
  }

  /** A new value with no allocations. */
  unallocate(): Resources {
    return new Resources(withAllocation(this.cell, undefined));
  }

  /** A new value with no reservations. */
  toUnreserved(): Resources {
    return new Resources(unreserve(this.cell));
  }

  /** A new value with this reservation on top of each entry's own. */
  pushReservation(reservation: ReservationJSON): Resources {
    const stack = readReservation(reservation);
    return new Resources(pushReservation(this.cell, stack));
  }

  /** A new value with each entry's last reservation removed. Throws if one has none. */
  popReservation(): Resources {
    return new Resources(popReservation(this.cell));
  }

  /** The scalars, with only their names and amounts. */
  createStrippedScalarQuantity(): Resources {
    return new Resources(query.scalarTotals(this.cell));
  }

  /**
   * The named scalars, up to each quantity, in canonical order. A volume or whole disk is kept whole or left out.
   * Given a `Limits`, it keeps all of every name that has no limit.
   */
  shrink(bounds: QuantitiesLike | Limits): Resources {
    if (!(bounds instanceof Limits)) {
      const quantities = quantitiesCell(bounds);
      checkCuttable(this.cell, quantities);
      return new Resources(query.shrink(this.cell, quantities));
    }
    checkCuttable(this.cell, bounds.mask);
    const scalars = query.shrink(this.cell, query.cappedTo(query.scalarTotals(this.cell), kernel.NOTHING, bounds));
    return new Resources(kernel.plus(scalars, query.withoutFlags(this.cell, SCALAR)));
  }

  /** A new value after RESERVE, UNRESERVE, CREATE, DESTROY, GROW_VOLUME or SHRINK_VOLUME operations. */
  apply(operations: OperationJSON | readonly OperationJSON[]): Resources {
    return new Resources(applyOperations(this.cell, readOperations(operations)));
  }

  /** The targets under any reservation: their own role's first, then unreserved, then others. Undefined if short. */
  find(targets: ResourcesLike): Resources | undefined {
    const found = find(this.cell, cellOf(targets));
    return found && new Resources(found);
  }

  /**
   * Removes what the demand asks for and returns it with its metadata, or changes nothing and returns undefined.
   * With `reuse`, that value is overwritten and returned, and nothing is allocated.
   */
  take(demand: Demand, reuse?: Resources): Resources | undefined {
    checkDemand(demand);
    if (reuse != null && (!(reuse instanceof Resources) || reuse === this)) {
      refuseArgument("reuse", "a Resources other than the one taken from", reuse);
    }
    const pool = cellToChange(this);
    const taken = choose(pool, demand.wanted, reuse ? cellToChange(reuse) : undefined);
    if (taken === undefined) return undefined;
    removeTaken(pool, taken, demand.wanted);
    this.cell = pool;
    if (!reuse) return new Resources(taken);
    reuse.cell = taken;
    return reuse;
  }

  /** How many takes in a row would succeed. */
  howMany(demand: Demand): number {
    checkDemand(demand);
    return howMany(this.cell, demand.wanted);
  }

  /** What keeps the demand from fitting, by name. Empty when it fits. */
  shortfall(demand: Demand): Shortfall[] {
    checkDemand(demand);
    return shortfall(this.cell, demand.wanted);
  }

  /** `Resource` objects for the Mesos v1 API, in canonical order. A shared volume repeats for each copy. */
  toJSON(): ResourceJSON[] {
    return writeResources(entriesOf(this.cell));
  }

  /** The same with `role` and `reservation`, for Mesos before 1.4. Throws on a refined reservation. */
  toLegacyJSON(): ResourceJSON[] {
    return writeResources(entriesOf(this.cell), true);
  }

  /** As Mesos prints it, in canonical order. */
  override toString(): string {
    return printResources(entriesOf(this.cell));
  }

  /** Iterates over the objects of `toJSON`. */
  [Symbol.iterator](): Iterator<ResourceJSON> {
    return this.toJSON().values();
  }

  /** @internal */
  [INSPECT](): string {
    return `Resources ${this.toString()}`;
  }

  private withRole(relation: number, role: string): Resources {
    return new Resources(query.withRole(this.cell, relation, roleNamed(role)));
  }

  private rangesNamed(name: Descriptor): Ranges | undefined {
    const union = unionOfRanges(this.cell, name, NAMELESS);
    return union && new Ranges(union);
  }

  private byRole(byAllocation: boolean): Map<string, Resources> {
    const parts = query.splitByRole(this.cell, byAllocation) ?? refuseUnallocated(this.cell);
    const byRole = new Map<string, Resources>();
    for (const { role, cell } of sortBy(parts, compareRoles)) byRole.set(role, new Resources(cell));
    return byRole;
  }
}

markAsOwn(Resources, "Resources");

function compareRoles(a: { role: string }, b: { role: string }): number {
  return compareText(a.role, b.role);
}

function checkCuttable(cell: Cell, quantities: Cell): void {
  const counts = query.quantitiesWithout(cell, SCALAR);
  if (kernel.overlaps(counts, quantities)) {
    fail("INVALID_OPERATION", `only scalars can shrink, and ${brief(kernel.intersect(counts, quantities))} is not one`);
  }
}

function refuseUnallocated(cell: Cell): never {
  const { descriptor } = entriesOf(cell).find(({ descriptor }) => (descriptor.allocation ?? NO_ROLE) === NO_ROLE)!;
  return fail("INVALID_OPERATION", `${show(descriptor.name)} is not allocated to a role`);
}
