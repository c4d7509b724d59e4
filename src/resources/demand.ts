import { attributeText } from "../formats/attributes.js";
import { writeResources } from "../formats/output.js";
import { writeAmounts } from "../formats/quantities.js";
import { type Cell, clone, isEmpty, NOTHING, plus } from "../kernel/arithmetic.js";
import { descriptorsOf, entriesOf } from "../kernel/entries.js";
import { flagsIn, membersOf, quantitiesOf, RoleKey, totalOf } from "../kernel/queries.js";
import type { Wanted } from "../kernel/take.js";
import { checkArray, checkCount, checkOptions, checkString, refuseArgument } from "../model/arguments.js";
import { quantityNamed, SCALAR } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import { checkRole } from "../model/roles.js";
import { quantitiesCell, type QuantitiesLike } from "./quantities.js";
import { cellOf, type ResourcesLike } from "./resources.js";
import { brief, INSPECT } from "./value.js";

/** A rule on an agent's attribute. A missing attribute fails `in` and `maxPerValue`. */
export type Constraint = { attribute: string } & (
  { in: readonly (string | number)[] } | { notIn: readonly (string | number)[] } | { maxPerValue: number }
);

/** What a `Demand` may ask for besides amounts. */
export interface DemandOptions {
  /** Exact members as well, such as `"ports:[8080-8080]"`. They are matched by name, whatever their reservation. */
  fixed?: ResourcesLike;
  /** Whose reservations it may use. Default: the role that each entry is allocated to. */
  role?: string;
  /** Whether it may use revocable entries, which it then uses first. */
  revocable?: boolean;
  /** Rules on which agents it may go to. */
  constraints?: readonly Constraint[];
  /** Whose placements `maxPerValue` counts. Default: those of this `Demand`. */
  group?: string;
}

/** @internal A constraint, checked. Those that a rule does not set pass everything. */
export interface Rule {
  readonly attribute: string;
  readonly allowed: ReadonlySet<string> | undefined;
  readonly refused: ReadonlySet<string> | undefined;
  readonly maxPerValue: number | undefined;
}

const PORT_NAMES = ["ports", "ephemeral_ports"].map(quantityNamed);

/** What a task asks for. It is checked and compiled once, never changes, and is meant to be reused. */
export class Demand {
  /** @internal */
  readonly wanted: Wanted;
  /** @internal The amounts, with the fixed members counted in. */
  readonly quantities: Cell;
  /** @internal The names in `quantities`, sorted. */
  readonly names: readonly string[];
  /** @internal */
  readonly rules: readonly Rule[];
  /** @internal */
  readonly hasMaxPerValue: boolean;
  /** @internal */
  readonly group: string | undefined;

  /** An amount of a ranges or set resource means any that many members, lowest first: `"cpus:0.1;ports:2"`. */
  constructor(amounts: QuantitiesLike, options: DemandOptions = {}) {
    checkOptions(options, ["fixed", "role", "revocable", "constraints", "group"], "a Demand's options");
    const { fixed, role, revocable = false, constraints = [], group } = options;
    if (role !== undefined) checkRole(role);
    if (typeof revocable !== "boolean") refuseArgument("revocable", "true or false", revocable);
    if (group !== undefined) checkString(group, "group");
    checkArray(constraints, "constraints");

    this.wanted = {
      amounts: readAmounts(amounts),
      fixed: fixed === undefined ? NOTHING : readFixed(fixed),
      role: role === undefined ? undefined : new RoleKey(role),
      revocable,
    };
    this.quantities = plus(this.wanted.amounts, quantitiesOf(this.wanted.fixed));
    this.names = descriptorsOf(this.quantities)
      .map(({ name }) => name)
      .sort();
    this.rules = Array.from(constraints, readRule);
    this.hasMaxPerValue = this.rules.some(({ maxPerValue }) => maxPerValue !== undefined);
    this.group = group;
  }

  /** The amounts and options, from which `new Demand(amounts, options)` makes an equal one. */
  toJSON(): { amounts: Record<string, number>; options: DemandOptions } {
    const { amounts, fixed, role, revocable } = this.wanted;
    const constraints = this.rules.map(({ attribute, allowed, refused, maxPerValue }): Constraint => {
      if (maxPerValue !== undefined) return { attribute, maxPerValue };
      return allowed ? { attribute, in: [...allowed].sort() } : { attribute, notIn: [...refused!].sort() };
    });
    const options = {
      fixed: writeResources(entriesOf(fixed)),
      role: role?.name,
      revocable,
      constraints,
      group: this.group,
    };
    return { amounts: writeAmounts(entriesOf(amounts)), options };
  }

  /** @internal */
  [INSPECT](): string {
    const { amounts, fixed, role } = this.wanted;
    return `Demand ${brief(amounts)}${isEmpty(fixed) ? "" : ` with ${brief(fixed)}`}${role ? ` for ${role.name}` : ""}`;
  }
}

export function checkDemand(demand: unknown): asserts demand is Demand {
  if (!(demand instanceof Demand)) refuseArgument("a demand", `a Demand, such as new Demand("cpus:1")`, demand);
}

function readAmounts(amounts: QuantitiesLike): Cell {
  const cell = clone(quantitiesCell(amounts));
  for (const name of PORT_NAMES) {
    const count = totalOf(cell, name);
    if (!Number.isInteger(count)) refuseArgument(`the number of ${name.name}`, "whole", count);
  }
  return cell;
}

function readFixed(fixed: ResourcesLike): Cell {
  const cell = cellOf(fixed);
  if (flagsIn(cell) & SCALAR)
    fail("INVALID_ARGUMENT", `fixed takes ranges and sets, not ${brief(cell)}; ask for scalars as amounts`);
  return membersOf(cell);
}

function readRule(constraint: Constraint): Rule {
  checkOptions(constraint, ["attribute", "in", "notIn", "maxPerValue"], "a constraint");
  const fields: { attribute: string; in?: readonly unknown[]; notIn?: readonly unknown[]; maxPerValue?: number } =
    constraint;
  const { attribute, maxPerValue } = fields;
  checkString(attribute, "a constraint's attribute");
  if ([fields.in, fields.notIn, maxPerValue].filter((part) => part !== undefined).length !== 1) {
    fail("INVALID_ARGUMENT", `the constraint on ${show(attribute)} needs exactly one of in, notIn and maxPerValue`);
  }
  if (maxPerValue !== undefined) checkCount(maxPerValue, 1, "maxPerValue");
  return { attribute, allowed: readValues(fields.in, "in"), refused: readValues(fields.notIn, "notIn"), maxPerValue };
}

function readValues(values: readonly unknown[] | undefined, what: string): Set<string> | undefined {
  if (values === undefined) return undefined;
  checkArray(values, what);
  return new Set(Array.from(values, (value) => attributeText(value, `each value of ${what}`)));
}
