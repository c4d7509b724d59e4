// How often a demand fits a pool, and what is missing when it does not.
import { add, Cell, clone, intersect, isEmpty, minus, subtract } from "../kernel/arithmetic.js";
import { descriptorsOf, entriesOf } from "../kernel/entries.js";
import { membersOf, quantitiesOf, usableBy, withoutMembers } from "../kernel/queries.js";
import { choose, timesAmountsFit, type Wanted } from "../kernel/take.js";
import { REVOCABLE } from "../model/descriptor.js";

/** A name that a demand is short of. */
export interface Shortfall {
  /** The resource's name. */
  name: string;
  /** The amount asked for, fixed members included. */
  wanted: number;
  /** How much of that could be had. */
  available: number;
  /** What is there but may not be used. */
  offLimits: number;
}

const taken = new Cell();
const usable = new Cell();
/** The fixed members that are usable. */
const found = new Cell();
/** The quantities that are usable besides fixed members. */
const others = new Cell();
const available = new Cell();
const missing = new Cell();

export function howMany(pool: Cell, wanted: Wanted): number {
  if (isEmpty(wanted.fixed)) return timesAmountsFit(pool, wanted);
  // Fixed members fit once, unless several entries hold the same member.
  const rest = clone(pool);
  let count = 0;
  for (; choose(rest, wanted, taken); count++) subtract(rest, taken);
  return count;
}

function amountsByName(quantities: Cell): Map<string, number> {
  return new Map(entriesOf(quantities).map(({ descriptor, amount }) => [descriptor.name, amount]));
}

/** Fills the cells above with what the pool can give toward a demand, and returns how much is missing. */
function measure(pool: Cell, { amounts, fixed, role, revocable }: Wanted, wantedInAll: Cell): Cell {
  usableBy(pool, role, revocable ? 0 : REVOCABLE, usable);
  intersect(fixed, isEmpty(fixed) ? fixed : membersOf(usable, found), found);
  quantitiesOf(isEmpty(fixed) ? usable : withoutMembers(usable, fixed), 0, 0, others);
  add(quantitiesOf(found, 0, 0, available), intersect(others, amounts, missing));
  return minus(wantedInAll, available, missing);
}

export function shortNames(pool: Cell, wanted: Wanted, wantedInAll: Cell): string[] {
  return descriptorsOf(measure(pool, wanted, wantedInAll)).map(({ name }) => name);
}

export function shortfall(pool: Cell, wanted: Wanted, wantedInAll: Cell): Shortfall[] {
  const names = shortNames(pool, wanted, wantedInAll).sort();
  if (names.length === 0) return [];
  const barred = minus(pool, usable);
  const barredAmounts = amountsByName(quantitiesOf(barred));
  const barredMembers = amountsByName(quantitiesOf(intersect(minus(wanted.fixed, found), membersOf(barred))));
  const shortAmounts = amountsByName(minus(wanted.amounts, others));
  const availableAmounts = amountsByName(available);
  const wantedAmounts = amountsByName(wantedInAll);
  return names.map((name) => ({
    name,
    wanted: wantedAmounts.get(name)!,
    available: availableAmounts.get(name) ?? 0,
    offLimits: (shortAmounts.has(name) ? barredAmounts : barredMembers).get(name) ?? 0,
  }));
}
