// How often a demand fits a pool, and what is missing when it does not.
import { printResources } from "../formats/print.js";
import { printSet } from "../formats/values.js";
import { Cell, clone, intersect, minus } from "../kernel/arithmetic.js";
import { descriptorsOf, entriesOf } from "../kernel/entries.js";
import { membersOf, quantitiesOf, quantitiesWithout, totalOf, withFlags, withName } from "../kernel/queries.js";
import { choose, chooseMost, countTakes, type Needs, removeTaken } from "../kernel/take.js";
import { type Descriptor, PERSISTENT } from "../model/descriptor.js";
import { checkLimit } from "../model/limits.js";
import { compareText } from "../model/roles.js";

/** A name that a demand is short of. */
export interface Shortfall {
  /** The resource's name, or `volumes`, whose figures count volumes. */
  name: string;
  /** The amount asked for, fixed members included. */
  wanted: number;
  /** How much of that one take could have. */
  available: number;
  /** What is there but may not be used. */
  offLimits: number;
  /** The fixed members or volumes that cannot be had, if any, such as `ports:[443-443]`. */
  missing?: string;
}

const VOLUMES = "volumes";
const MAX_TRIAL_TAKES = 1_000_000;

export function howMany(pool: Cell, needs: Needs): number {
  const counted = countTakes(pool, needs);
  if (!Number.isNaN(counted)) return counted;
  const rest = clone(pool);
  const taken = new Cell();
  let count = 0;
  for (; choose(rest, needs, taken); count++) {
    checkLimit(count, MAX_TRIAL_TAKES, "takes from overlapping entries");
    removeTaken(rest, taken, needs);
  }
  return count;
}

/** The names of `shortfall`, in no particular order. */
export function shortNames(pool: Cell, needs: Needs): string[] {
  const most = chooseMost(pool, needs);
  const names = descriptorsOf(minus(needs.quantities, amountsIn(most))).map(({ name }) => name);
  return missingVolumes(most, needs).length > 0 ? [...names, VOLUMES] : names;
}

export function shortfall(pool: Cell, needs: Needs): Shortfall[] {
  const most = chooseMost(pool, needs);
  const shorts = descriptorsOf(minus(needs.quantities, amountsIn(most))).map((name) =>
    shortOfName(name, withName(pool, name), withName(most, name), needs),
  );
  const missing = missingVolumes(most, needs);
  if (missing.length > 0) {
    const wanted = needs.details!.volumes.length;
    const there = volumesIn(pool);
    const offLimits = missing.filter((id) => there.has(id)).length;
    shorts.push({ name: VOLUMES, wanted, available: wanted - missing.length, offLimits, missing: printSet(missing) });
  }
  return shorts.sort((a, b) => compareText(a.name, b.name));
}

/** `pool` and `most` have only this name. */
function shortOfName(name: Descriptor, pool: Cell, most: Cell, { quantities, fixed }: Needs): Shortfall {
  const missing = minus(withName(fixed, name), membersOf(most));
  const available = amountsIn(most);
  const lacksAmount = totalOf(minus(minus(quantities, available), quantitiesOf(missing)), name) > 0;
  const short = {
    name: name.name,
    wanted: totalOf(quantities, name),
    available: totalOf(available, name),
    offLimits: totalOf(lacksAmount ? minus(pool, most) : intersect(missing, membersOf(pool)), name),
  };
  const entries = entriesOf(missing);
  return entries.length > 0 ? { ...short, missing: printResources(entries) } : short;
}

function amountsIn(taken: Cell): Cell {
  return quantitiesWithout(taken, PERSISTENT);
}

function volumesIn(cell: Cell): Set<string> {
  return new Set(descriptorsOf(withFlags(cell, PERSISTENT)).map(({ extras }) => extras!.fields.disk!.persistence!.id));
}

function missingVolumes(taken: Cell, { details }: Needs): string[] {
  if (!details?.volumes.length) return [];
  const found = volumesIn(taken);
  return details.volumes.filter((id) => !found.has(id));
}
