// `howMany` and `explain`: passes over the columns, with the exact take only where they cannot see.
import { equals } from "../kernel/arithmetic.js";
import { descriptorsOf } from "../kernel/entries.js";
import { membersOf, quantitiesOf, quantitiesWithout } from "../kernel/queries.js";
import { RESERVED, SCALAR } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import { howMany, shortNames } from "../resources/fit.js";
import type { Wanted } from "../resources/wanted.js";
import { Allowance } from "./allowance.js";
import { Criteria } from "./criteria.js";
import type { Leases } from "./leases.js";
import { countReasons, OTHER_ROLE, reasonOf, reasonsAgainst, sortedReasons } from "./reasons.js";
import type { Site } from "./site.js";
import type { SiteIndex } from "./site-index.js";

export class Survey {
  private readonly criteria: Criteria;
  private readonly index: SiteIndex;
  private readonly leases: Leases;
  /** The reason of a site that is not open. */
  private readonly closed: string;

  constructor(index: SiteIndex, leases: Leases) {
    this.criteria = new Criteria(index, leases);
    this.index = index;
    this.leases = leases;
    this.closed = index.areOffers ? "maintenance" : "inactive";
  }

  /** How many placements in a row would succeed, if the sites were filled in order. */
  howMany(demand: Demand): number {
    const { criteria, index } = this;
    const { wanted } = demand;
    const { rules, caps } = demand.affinity;
    index.trim();
    const group = this.leases.groups.of(demand);
    criteria.clear();
    criteria.addAmounts(wanted.quantities, wanted.names, wanted.access);
    criteria.requireOpen();
    criteria.requireRole(wanted.access);
    criteria.requireTags(wanted);
    for (const rule of rules) criteria.requireRule(rule, group);

    const { query } = criteria;
    const isSeen = this.columnsSee(wanted);
    const sum = isSeen && caps.length === 0 ? query.countTimes(index.amounts.forest) : NaN;
    if (!Number.isNaN(sum)) return sum;

    const bounds = wanted.names.length > 0 ? query.countTimesBySlot(index.amounts.forest) : undefined;
    const allowances = caps.map(
      (cap) => new Allowance(cap, index.filters.levelsOf(group!.tallyOf(cap.attribute)), index.roster.capacity),
    );
    let total = 0;
    for (const site of index.roster.sites) {
      if (site === undefined || !(bounds ? bounds[site.slot]! > 0 : query.letsThrough(site.slot))) continue;
      let count = bounds && isSeen ? bounds[site.slot]! : howMany(site.free, wanted, index.areOffers);
      for (const allowance of allowances) count = Math.min(count, allowance.leftAt(site.slot));
      for (const allowance of allowances) allowance.use(site.slot, count);
      total += count;
    }
    return total;
  }

  /** How many agents each reason rules out. `split` has the sites of each agent that has more than one. */
  explain(demand: Demand, split: Iterable<readonly Site[]>): Map<string, number> {
    this.index.trim();
    const counts = new Map<string, number>();
    const tally = (reasons: Iterable<string>, change: number): void => {
      for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + change);
    };
    const { wanted } = demand;
    const { sites, present } = this.index.roster;
    this.begin(wanted);
    const eligible = this.countSlots(present.size);
    tally([OTHER_ROLE], present.size - eligible);

    const fitting = this.columnsSee(wanted) ? this.countFittingByName(wanted) : [NaN];
    if (fitting.some(Number.isNaN)) {
      for (const site of sites) if (site?.isFor(wanted.options.role)) tally(this.shortNames(site, wanted), 1);
    } else {
      wanted.names.forEach(({ name }, i) => tally([name], eligible - fitting[i]!));
    }
    for (const [reason, passing] of this.countPassingByReason(demand, eligible)) tally([reason], eligible - passing);

    for (const parts of split) {
      for (const site of parts) tally(this.reasonsOfSite(demand, site), -1);
      tally(this.reasonsOfAgent(demand, parts), 1);
    }
    return sortedReasons(counts);
  }

  /** The same for one agent. */
  explainAgent(demand: Demand, sites: readonly Site[]): Map<string, number> {
    return countReasons([this.reasonsOfAgent(demand, sites)]);
  }

  private begin({ access }: Wanted): void {
    this.criteria.clear();
    this.criteria.requireRole(access);
  }

  /** `unfiltered` is the answer if nothing narrows the query. */
  private countSlots(unfiltered: number): number {
    const { query } = this.criteria;
    return query.isNarrowed() || query.terms.size > 0 ? query.countSlots(this.index.amounts.forest) : unfiltered;
  }

  private countFittingByName(wanted: Wanted): number[] {
    return wanted.names.map((name) => {
      this.begin(wanted);
      this.criteria.addAmounts(wanted.quantities, [name], wanted.access);
      return this.countSlots(0);
    });
  }

  private countPassingByReason(demand: Demand, eligible: number): [string, number][] {
    const { wanted } = demand;
    const { rules } = demand.affinity;
    const group = this.leases.groups.of(demand);
    const reasons = rules.map((rule) => reasonOf(rule, wanted));
    return Array.from(new Set([this.closed, ...reasons]), (reason) => {
      this.begin(wanted);
      if (reason === this.closed) this.criteria.requireOpen();
      rules.forEach((rule, i) => reasons[i] === reason && this.criteria.requireRule(rule, group));
      return [reason, this.countSlots(eligible)];
    });
  }

  /** An agent's offers for other roles say nothing while it has some for this one, and one that fits is enough. */
  private reasonsOfAgent(demand: Demand, sites: readonly Site[]): Set<string> {
    const eligible = sites.filter((site) => site.isFor(demand.wanted.options.role));
    const all = (eligible.length > 0 ? eligible : sites).map((site) => this.reasonsOfSite(demand, site));
    return new Set(all.some(({ size }) => size === 0) ? [] : all.flatMap((reasons) => [...reasons]));
  }

  private reasonsOfSite(demand: Demand, site: Site): Set<string> {
    return reasonsAgainst(site, demand, this.leases, this.index.areOffers);
  }

  private shortNames({ free }: Site, wanted: Wanted): string[] {
    return shortNames(free, wanted, this.index.areOffers);
  }

  /** Whether the columns alone tell how often this fits each site. */
  private columnsSee({ isPlain, names, access }: Wanted): boolean {
    if (!isPlain || names.length === 0) return false;
    const { filters, roster, areOffers } = this.index;
    const hasRole = access.role !== undefined;
    const signature = hasRole ? "regular for roles" : "regular";
    const regular =
      filters.known(signature) ?? filters.add(signature, "descriptions", (site) => isRegular(site, hasRole, areOffers));
    return regular.catchUp().slots.size === roster.present.size;
  }
}

/** Whether a plain take can have all that the columns count of the site. Only odd totals are not. */
function isRegular(site: Site, hasRole: boolean, isOffer: boolean): boolean {
  const { total } = site;
  const descriptors = descriptorsOf(total);
  const allocation = descriptors[0]?.allocation?.fields.role;
  const types = new Map<string, string>();
  for (const descriptor of descriptors) {
    const { name, type } = descriptor.kind.fields;
    if (descriptor.allocation?.fields.role !== allocation || (types.get(name) ?? type) !== type) return false;
    types.set(name, type);
    // The common columns count these, though they may be for another role.
    if (hasRole && (allocation === undefined ? isOffer && descriptor.flags & RESERVED : allocation !== site.role))
      return false;
  }
  // A member that two entries hold is taken once.
  return types.size === descriptors.length || equals(quantitiesOf(membersOf(total)), quantitiesWithout(total, SCALAR));
}
