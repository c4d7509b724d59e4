import { Bound } from "../constraints/bound.js";
import { type Cell, clone, isEmpty, minus, NOTHING, plus, subtract } from "../kernel/arithmetic.js";
import { descriptorsOf } from "../kernel/entries.js";
import { withFlags, withName, withoutMembers } from "../kernel/queries.js";
import { type Access, choose, IN_OFFER } from "../kernel/take.js";
import { quantityNamed, REVOCABLE } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import { sumOf } from "../resources/sum.js";
import type { Criteria } from "./criteria.js";
import type { Site } from "./site.js";

/** Several demands that must all go to one site, as a master takes a task group. */
export class Gang {
  readonly demands: readonly Demand[];
  /** The one whose `spreadBy` counts. */
  readonly leader: Demand;
  /** What the site that last fitted would give each. */
  readonly chosen: Cell[] = [];
  /** For each demand, the fixed members of those after it, which it must leave alone. */
  private readonly promised: Cell[] = [];

  constructor(demands: readonly Demand[]) {
    this.demands = demands;
    this.leader = demands.find(({ affinity }) => affinity.spreadBy !== undefined) ?? demands[0]!;
    let later = NOTHING;
    for (let i = demands.length - 1; i >= 0; i--) {
      this.promised.push(later);
      if (!isEmpty(demands[i]!.wanted.fixed)) later = plus(later, demands[i]!.wanted.fixed);
    }
    this.promised.reverse();
  }

  narrow(criteria: Criteria): void {
    const { demands } = this;
    const sum = sumOf(demands.map(({ wanted }) => wanted.quantities));
    criteria.begin();
    criteria.requireAmounts(sum, descriptorsOf(sum), this.widestAccess());
    criteria.requireOpen();
    const planned = new Map<string | undefined, number>();
    demands.forEach((demand, i) => {
      const earlier = planned.get(demand.groupSignature) ?? 0;
      planned.set(demand.groupSignature, earlier + 1);
      // The members before it may yet satisfy such a bound.
      const rules = demand.affinity.rules.filter((rule) => i === 0 || !(rule instanceof Bound && rule.mayEase));
      criteria.constrain(demand, rules, earlier);
    });
  }

  fits({ free }: Site): boolean {
    if (!this.takeFrom(free)) return false;
    const mixed = this.revocableOfMixedNames(free);
    return mixed === NOTHING || this.takeFrom(minus(free, mixed));
  }

  private takeFrom(free: Cell): boolean {
    const rest = clone(free);
    return this.demands.every(({ wanted }, i) => {
      const chosen = choose(this.promised[i] === NOTHING ? rest : withoutMembers(rest, this.promised[i]!), wanted);
      // A shared volume goes too: a task group may have no more copies than were offered.
      if (chosen !== undefined) subtract(rest, (this.chosen[i] = chosen));
      return chosen !== undefined;
    });
  }

  /** Across a task group, each name is wholly revocable or wholly not. */
  private revocableOfMixedNames(free: Cell): Cell {
    if (!this.demands.some(({ wanted }) => wanted.options.revocable)) return NOTHING;
    const taken = this.chosen.flatMap(descriptorsOf);
    const firm = new Set(taken.filter(({ flags }) => !(flags & REVOCABLE)).map(({ name }) => name));
    const mixed = [...firm].filter((name) => taken.some((one) => one.name === name && one.flags & REVOCABLE));
    if (mixed.length === 0) return NOTHING;
    return sumOf(mixed.map((name) => withName(withFlags(free, REVOCABLE), quantityNamed(name))));
  }

  /** With these rules it reaches all that any demand could, whatever its role. */
  private widestAccess(): Access {
    const { access } = this.demands[0]!.wanted;
    const isShared = this.demands.every(({ wanted }) => wanted.access.signature === access.signature);
    return isShared ? access : { signature: "any", role: undefined, rules: IN_OFFER, isForOffers: access.isForOffers };
  }
}
