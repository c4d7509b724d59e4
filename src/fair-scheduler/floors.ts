import { Cell, contains, copy, intersect, NOTHING } from "../kernel/arithmetic.js";
import type { Access, Details, Needs } from "../kernel/take.js";
import type { Demand } from "../resources/demand.js";
import { writeWanted } from "../resources/wanted.js";

const MAX_FLOORS = 8;

/** Equal for demands that differ at most in their amounts. */
export function termsOf(demand: Demand): string {
  const { wanted, affinity } = demand;
  const { rules, caps, group } = affinity;
  const draws = wanted.isPlain ? wanted.access.signature : JSON.stringify(writeWanted(wanted).options);
  if (rules.length === 0) return draws;
  return JSON.stringify([
    draws,
    rules.map(({ signature }) => signature),
    caps.length > 0 && (group ?? demand.signature),
  ]);
}

/** What some requests all need at least: these quantities, on the terms of `demand` if they have those in common. */
class Floor implements Needs {
  readonly quantities = new Cell();
  fixed = NOTHING;
  access!: Access;
  details: Details | undefined = undefined;
  demand: Demand | undefined = undefined;
  terms: string | undefined = undefined;

  set(quantities: Cell, demand: Demand | undefined, terms: string | undefined): void {
    copy(quantities, this.quantities);
    this.demand = demand;
    this.terms = terms;
    if (demand === undefined) return;
    this.fixed = demand.wanted.fixed;
    this.access = demand.wanted.access;
    this.details = demand.wanted.details;
  }
}

/** Whether the first is met wherever the second is. */
function isUnder(quantities: Cell, terms: string | undefined, other: Cell, otherTerms: string | undefined): boolean {
  return (terms === undefined || terms === otherTerms) && contains(other, quantities);
}

/**
 * A few floors, such that every request in a subtree needs one of them. If none fits, the subtree is skipped. Several
 * are kept because the least of a cpu-heavy and a memory-heavy request fits too often.
 */
export class Floors {
  private readonly floors: Floor[] = [];
  size = 0;
  /** Whether a request has left since they were built, so that they may be lower than they need be. */
  areLoose = false;

  at(index: number): Floor {
    return this.floors[index]!;
  }

  lower(quantities: Cell, demand: Demand | undefined, terms: string | undefined): void {
    const { floors } = this;
    for (let i = 0; i < this.size; i++) if (isUnder(floors[i]!.quantities, floors[i]!.terms, quantities, terms)) return;
    let nearest = MAX_FLOORS - 1;
    for (let i = this.size - 1; i >= 0; i--) {
      const floor = floors[i]!;
      if (floor.terms === terms) nearest = i;
      if (!isUnder(quantities, terms, floor.quantities, floor.terms)) continue;
      floors[i] = floors[--this.size]!;
      floors[this.size] = floor;
    }
    if (this.size < MAX_FLOORS) return (floors[this.size++] ??= new Floor()).set(quantities, demand, terms);
    const merged = floors[nearest]!;
    intersect(merged.quantities, quantities, merged.quantities);
    if (merged.terms !== terms) merged.demand = merged.terms = undefined;
  }

  lowerTo(other: Floors): void {
    for (let i = 0; i < other.size; i++) this.lower(other.at(i).quantities, other.at(i).demand, other.at(i).terms);
  }

  clear(): void {
    this.size = 0;
    this.areLoose = false;
  }
}
