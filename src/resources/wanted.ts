// The part of a demand that says what a take draws.
import { writeResources } from "../formats/output.js";
import { readAmounts, writeAmounts } from "../formats/quantities.js";
import { checkScalar } from "../formats/values.js";
import { type Cell, isEmpty, NOTHING, plus, seal } from "../kernel/arithmetic.js";
import { build, descriptorsOf, entriesOf } from "../kernel/entries.js";
import { flagsIn, membersOf, quantitiesOf, scalarTotals, totalOf } from "../kernel/queries.js";
import type { Access, Details, NamedPick, Needs } from "../kernel/take.js";
import { isRecord, refuseArgument } from "../model/arguments.js";
import { type Descriptor, type Entry, quantityNamed, SCALAR } from "../model/descriptor.js";
import { fail, show, within } from "../model/error.js";
import { accessOf, forOffers, type AccessOptions, isToldByFlags, markerOf, readAccessOptions } from "./access.js";
import { NamedPorts } from "./named-ports.js";
import { cellOf, HoldsQuantities, HoldsResources } from "./operands.js";
import type { QuantitiesLike } from "./quantities.js";
import { type Pick, readPick, writePick } from "./ranges.js";
import type { ResourcesLike } from "./resources.js";
import { brief } from "./value.js";

/** What a `Demand` takes besides its amounts, and from where. */
export interface TakeOptions extends AccessOptions {
  /** Exact members as well, such as `"ports:[8080-8080]"`. They are matched by name, whatever their reservation. */
  fixed?: ResourcesLike;
  /** Ports as well, by name, for `portsIn` to tell. 0 is any port. */
  ports?: Readonly<Record<string, number>>;
  /** By resource name, how the members for its amount are chosen. Default: the lowest. */
  pick?: Readonly<Record<string, Pick>>;
}

/** @internal */
export const TAKE_OPTIONS = ["fixed", "role", "revocable", "reserved", "disk", "volumes", "ports", "pick"];

const GPUS = quantityNamed("gpus");
const AMOUNTS = "a demand's amounts";
const NO_PICKS: readonly NamedPick[] = [];

/** @internal */
export class Wanted implements Needs {
  readonly quantities: Cell;
  readonly fixed: Cell;
  readonly access: Access;
  readonly details: Details | undefined;
  /** As given, without the named ports. */
  readonly amounts: Cell;
  /** Those of `quantities`, in no particular order. */
  readonly names: readonly Descriptor[];
  readonly options: AccessOptions;
  readonly ports: NamedPorts | undefined;
  /** Whether only the usable amount of each name decides if it fits. */
  readonly isPlain: boolean;
  /** Why nothing may be taken for it. A stored demand must open, so this is thrown only where it would be taken. */
  readonly fault: string | undefined;

  /** `entries` are the amounts, if they have been read already. */
  constructor(given: QuantitiesLike, takeOptions: TakeOptions, entries?: readonly Entry[]) {
    const { fixed: givenFixed, ports: givenPorts, pick } = takeOptions;
    const options = readAccessOptions(takeOptions);
    const ports = givenPorts === undefined ? undefined : new NamedPorts(givenPorts);
    const isValue = given instanceof HoldsQuantities || given instanceof HoldsResources;
    const written = entries ?? (isValue ? [] : readAmounts(given, AMOUNTS));
    written.forEach(checkNotVanishing);

    const isResources = given instanceof HoldsResources;
    const amounts = seal(isResources ? scalarTotals(given.cell) : isValue ? given.cell : build(written));
    let fixed = isResources ? membersOf(given.cell) : NOTHING;
    if (givenFixed !== undefined) fixed = plus(fixed, readFixed(givenFixed));
    if (ports) fixed = plus(fixed, ports.fixed);
    const hasFixed = !isEmpty(fixed);
    let quantities = ports ? plus(amounts, ports.amount) : amounts;
    if (hasFixed) quantities = plus(quantities, quantitiesOf(fixed));

    const names = descriptorsOf(quantities);
    for (const name of names) if (isPorts(name)) checkWhole(amounts, name);
    if (options.disk && totalOf(amounts, quantityNamed("disk")) === 0) {
      fail("INVALID_ARGUMENT", `disk says where an amount of disk comes from, so ask for one, such as "disk:1024"`);
    }
    const picks = pick === undefined ? NO_PICKS : readPicks(pick, names, written, ports);
    const hasDetails = picks.length > 0 || !isToldByFlags(options);
    this.quantities = seal(quantities);
    this.fixed = hasFixed ? seal(fixed) : NOTHING;
    this.access = accessOf(options);
    this.details = hasDetails ? { picks, volumes: options.volumes ?? [], markOf: markerOf(options) } : undefined;
    this.amounts = amounts;
    this.names = names;
    this.options = options;
    this.ports = ports;
    this.isPlain = !hasFixed && !hasDetails && !options.revocable;
    this.fault = faultOf(amounts, names, options);
  }

  forOffers(): Wanted {
    return Object.assign(Object.create(Wanted.prototype) as Wanted, this, { access: forOffers(this.access) });
  }
}

/** Tasks come in few sizes, so those that ask for nothing but amounts mostly find theirs here, by a hash. */
const recent = new Array<{ entries: readonly Entry[]; wanted: Wanted } | undefined>(512).fill(undefined);
const MOST_SHARED_ENTRIES = 16;

/** @internal */
export function readWanted(given: QuantitiesLike, options: TakeOptions): Wanted {
  const { fixed, role, revocable, reserved, disk, volumes, ports, pick } = options;
  const hasOptions = [fixed, role, revocable, reserved, disk, volumes, ports, pick].some(isGiven);
  const isValue = given instanceof HoldsQuantities || given instanceof HoldsResources;
  return hasOptions || isValue ? new Wanted(given, options) : plainWanted(readAmounts(given, AMOUNTS));
}

function isGiven(option: unknown): boolean {
  return option !== undefined;
}

/** @internal It keeps the entries. */
export function plainWanted(entries: readonly Entry[]): Wanted {
  let hash = 0;
  for (let i = 0; i < entries.length; i++) hash = Math.imul(hash ^ (entries[i]!.amount * 1001), 0x9e3779b1);
  const known = recent[hash >>> 23];
  if (known !== undefined && areSameEntries(known.entries, entries)) return known.wanted;
  const wanted = new Wanted({}, {}, entries);
  if (entries.length <= MOST_SHARED_ENTRIES) recent[hash >>> 23] = { entries, wanted };
  return wanted;
}

function areSameEntries(a: readonly Entry[], b: readonly Entry[]): boolean {
  return a.length === b.length && a.every((entry, i) => isSameEntry(entry, b[i]!));
}

/** @internal */
export function isSameEntry(a: Entry, b: Entry): boolean {
  return a.descriptor === b.descriptor && a.amount === b.amount && a.exact === b.exact;
}

function checkNotVanishing({ descriptor, amount }: Entry): void {
  if (amount > 0 && amount < 0.001) within(show(descriptor.name), () => checkScalar(amount, false));
}

function checkWhole(amounts: Cell, name: Descriptor): void {
  const count = totalOf(amounts, name);
  if (!Number.isInteger(count)) refuseArgument(`the number of ${name.name}`, "whole", count);
}

function isPorts({ name }: Descriptor): boolean {
  return name === "ports" || name === "ephemeral_ports";
}

function faultOf(amounts: Cell, names: readonly Descriptor[], { reserved }: AccessOptions): string | undefined {
  // A master refuses a task with a fraction of a gpu.
  const gpus = names.some(isGpus) ? totalOf(amounts, GPUS) : 0;
  if (!Number.isInteger(gpus)) return `the number of gpus must be whole, not ${gpus}`;
  if (typeof reserved !== "object" || Object.keys(reserved.labels).length > 0) return undefined;
  return `reserved has no labels, so it would take any service's reservation; name one, or use reserved: "only"`;
}

function isGpus({ name }: Descriptor): boolean {
  return name === GPUS.name;
}

function readFixed(fixed: ResourcesLike): Cell {
  const cell = cellOf(fixed);
  if (flagsIn(cell) & SCALAR) {
    fail("INVALID_ARGUMENT", `fixed takes ranges and sets, not ${brief(cell)}; ask for scalars as amounts`);
  }
  return membersOf(cell);
}

/** A pick for a name that is written only with a zero has nothing to choose, and is no mistake. */
function readPicks(
  picks: unknown,
  asked: readonly Descriptor[],
  written: readonly Entry[],
  ports: NamedPorts | undefined,
): NamedPick[] {
  if (!isRecord(picks)) refuseArgument("pick", "an object such as { ports: { random: true } }", picks);
  return Object.keys(picks)
    .sort()
    .flatMap((name) => {
      const descriptor = asked.find((one) => one.name === name);
      const isWritten = written.some((entry) => entry.descriptor.name === name) || (ports && name === "ports");
      if (!descriptor && !isWritten) {
        fail("INVALID_ARGUMENT", `pick is by resource name, and ${show(name)} is not asked for`);
      }
      const { how, within } = readPick(picks[name] as Pick);
      return descriptor ? [{ name: descriptor, how, within: within && seal(within) }] : [];
    });
}

/** @internal */
export function writeWanted({ amounts, fixed, options, ports, details }: Wanted): {
  amounts: Record<string, number>;
  options: TakeOptions;
} {
  const picks = details?.picks ?? [];
  const rest: TakeOptions = {
    ...readAccessOptions(options),
    ports: ports && Object.fromEntries(ports.entries),
    pick: picks.length > 0 ? Object.fromEntries(picks.map((pick) => [pick.name.name, writePick(pick)])) : undefined,
  };
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return {
    amounts: writeAmounts(entriesOf(amounts)),
    options: { fixed: writeResources(entriesOf(fixed)), ...Object.fromEntries(given) },
  };
}

/** @internal */
export function printWanted({ amounts, fixed, options: { role } }: Wanted): string {
  return `${brief(amounts)}${isEmpty(fixed) ? "" : ` with ${brief(fixed)}`}${role ? ` for ${role}` : ""}`;
}

/** @internal */
export function portsIn({ ports, fixed }: Wanted, taken: ResourcesLike): Record<string, number> {
  const cell = cellOf(taken);
  return ports?.assign(cell, fixed) ?? {};
}
