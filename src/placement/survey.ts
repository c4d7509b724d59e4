// `howMany` and `explain`: passes over the columns, with the exact take only where they cannot see.
import { equals } from "../kernel/arithmetic.js";
import { descriptorsOf } from "../kernel/entries.js";
import { membersOf, quantitiesOf, quantitiesWithout } from "../kernel/queries.js";
import type { Access } from "../kernel/take.js";
import { RESERVED, SCALAR } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import { howMany, shortNames } from "../resources/fit.js";
import type { Wanted } from "../resources/wanted.js";
import { countUnderCaps } from "./caps.js";
import type { Criteria } from "./criteria.js";
import type { Tally } from "./groups.js";
import type { Leases } from "./leases.js";
import { closedReason, countReasons, OTHER_ROLE, reasonOf, reasonsAgainst, sortedReasons } from "./reasons.js";
import type { Site } from "./site.js";
import type { SiteIndex } from "./site-index.js";

export class Survey {
  private readonly criteria: Criteria;
  private readonly index: SiteIndex;
  private readonly leases: Leases;
  /** Whether the strategy fills the sites in order. */
  private readonly isInOrder: boolean;

  constructor(criteria: Criteria, index: SiteIndex, leases: Leases, isInOrder: boolean) {
    this.criteria = criteria;
    this.index = index;
    this.leases = leases;
    this.isInOrder = isInOrder;
  }

  /** How many placements in a row would succeed, or NaN if only placing can tell. */
  howMany(demand: Demand): number {
    const { criteria, index } = this;
    const { wanted, affinity } = demand;
    if (affinity.copies !== "alike") return NaN;
    // A cap that its own copies ease may come to admit what it refuses now.
    criteria.beginFor(
      demand,
      affinity.rules.filter((rule) => !affinity.caps.some((cap) => cap === rule && cap.mayEase)),
    );
    criteria.askAll();
    const isSeen = this.columnsSee(wanted);
    const sum = isSeen && affinity.caps.length === 0 ? criteria.query.countTimes(index.amounts.forest) : NaN;
    if (!Number.isNaN(sum)) return sum;

    const room = this.roomBySlot(wanted, isSeen);
    const group = this.leases.groups.of(demand.groupSignature);
    const caps = affinity.caps.map((bound) => {
      return { bound, tally: bound.countsIn(group) as Tally, domains: index.filters.domainsOf(bound.attribute) };
    });
    return countUnderCaps(room, caps, this.isInOrder && affinity.spreadBy === undefined);
  }

  /** How many sites have its amounts and pass those of its rules that are cheap to judge. */
  countCandidates(demand: Demand): number {
    this.criteria.beginFor(demand);
    return this.criteria.query.countSlots(this.index.amounts.forest) || 0;
  }

  /** How many agents each reason rules out. `split` has the sites of each agent that has more than one. */
  explain(demand: Demand, split: Iterable<readonly Site[]> = []): Map<string, number> {
    const counts = new Map<string, number>();
    const tally = (reasons: Iterable<string>, change: number): void => {
      for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + change);
    };
    const { wanted } = demand;
    this.begin(wanted);
    const { sites, present } = this.index.roster;
    const eligible = this.countSlots(present.size);
    tally([OTHER_ROLE], present.size - eligible);

    const fitting = this.columnsSee(wanted) ? this.countFittingByName(wanted) : [NaN];
    if (fitting.some(Number.isNaN)) {
      for (const site of sites) if (site?.isFor(wanted.options.role)) tally(shortNames(site.free, wanted), 1);
    } else {
      wanted.names.forEach(({ name }, i) => tally([name], eligible - fitting[i]!));
    }
    for (const [reason, passing] of this.countPassingByReason(demand, eligible)) tally([reason], eligible - passing);

    for (const parts of split) {
      for (const site of parts) tally(reasonsAgainst(site, demand, this.leases), -1);
      tally(this.reasonsOfAgent(demand, parts), 1);
    }
    return sortedReasons(counts);
  }

  /** The same for one agent. */
  explainAgent(demand: Demand, sites: readonly Site[]): Map<string, number> {
    return countReasons([this.reasonsOfAgent(demand, sites)]);
  }

  /** How many copies each slot of the query could take. */
  private roomBySlot(wanted: Wanted, isSeen: boolean): Float64Array {
    const { query } = this.criteria;
    const { roster, amounts } = this.index;
    const bounds = wanted.names.length > 0 ? query.countTimesBySlot(amounts.forest) : undefined;
    if (bounds && isSeen) return bounds;
    const room = new Float64Array(roster.capacity);
    roster.sites.forEach((site, slot) => {
      if (site && (bounds ? bounds[slot]! > 0 : query.letsThrough(slot))) room[slot] = howMany(site.free, wanted);
    });
    return room;
  }

  private begin({ access }: Wanted): void {
    this.criteria.begin();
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
      this.criteria.requireAmounts(wanted.quantities, [name], wanted.access);
      return this.countSlots(0);
    });
  }

  private countPassingByReason(demand: Demand, eligible: number): [string, number][] {
    const { criteria } = this;
    const { wanted } = demand;
    const { rules } = demand.affinity;
    const closed = closedReason(wanted);
    const reasons = rules.map((rule) => reasonOf(rule, wanted));
    return Array.from(new Set([closed, ...reasons]), (reason) => {
      this.begin(wanted);
      if (reason === closed) criteria.requireOpen();
      const own = rules.filter((_, i) => reasons[i] === reason);
      criteria.requireRules(demand, own, 0);
      criteria.askAll();
      return [reason, this.countSlots(eligible)];
    });
  }

  /** An agent's offers for other roles say nothing while it has some for this one, and one that fits is enough. */
  private reasonsOfAgent(demand: Demand, sites: readonly Site[]): Set<string> {
    const eligible = sites.filter((site) => site.isFor(demand.wanted.options.role));
    const all = (eligible.length > 0 ? eligible : sites).map((site) => reasonsAgainst(site, demand, this.leases));
    return new Set(all.some(({ size }) => size === 0) ? [] : all.flatMap((reasons) => [...reasons]));
  }

  /** Whether the columns alone tell how often this fits each site. */
  private columnsSee({ isPlain, names, access }: Wanted): boolean {
    if (!isPlain || names.length === 0) return false;
    const { filters, roster } = this.index;
    const signature = access.role === undefined ? "regular" : "regular for roles";
    return filters.passing(signature, (site) => isRegular(site, access)).size === roster.present.size;
  }
}

/** Whether a plain take can have all that the columns count of the site. Only odd totals are not. */
function isRegular(site: Site, { role, isForOffers }: Access): boolean {
  const { total } = site;
  const descriptors = descriptorsOf(total);
  const allocation = descriptors[0]?.allocation?.fields.role;
  const types = new Map<string, string>();
  for (const descriptor of descriptors) {
    const { name, type } = descriptor.kind.fields;
    if (descriptor.allocation?.fields.role !== allocation || (types.get(name) ?? type) !== type) return false;
    types.set(name, type);
    // The common columns count these, though they may be for another role.
    if (role && (allocation === undefined ? isForOffers && descriptor.flags & RESERVED : allocation !== site.role))
      return false;
  }
  // A member that two entries hold is taken once.
  return types.size === descriptors.length || equals(quantitiesOf(membersOf(total)), quantitiesWithout(total, SCALAR));
}
