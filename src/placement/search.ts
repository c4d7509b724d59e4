// Finding a site. Filters leave some slots, the strategy selects the best with the amounts, and the take confirms it.
import { Cell } from "../kernel/arithmetic.js";
import { choose } from "../kernel/take.js";
import type { Demand } from "../resources/demand.js";
import type { Wanted } from "../resources/wanted.js";
import type { Criteria } from "./criteria.js";
import type { SiteTest } from "./filters.js";
import type { Gang } from "./gang.js";
import type { Leases } from "./leases.js";
import type { Level } from "./levels.js";
import type { Site } from "./site.js";
import type { SiteIndex } from "./site-index.js";
import type { Ranking } from "./strategies.js";
import { Takes } from "./takes.js";

export class Search {
  /** What the site that `find` gave would give. */
  readonly chosen = new Cell();
  private readonly criteria: Criteria;
  private readonly takes: Takes;
  private readonly index: SiteIndex;
  private readonly leases: Leases;
  private readonly ranking: Ranking;
  /** The one last selected, where a replica has likely just taken the port that the next one wants. */
  private lastSlot = 0;

  constructor(criteria: Criteria, index: SiteIndex, leases: Leases, ranking: Ranking) {
    this.criteria = criteria;
    this.takes = new Takes(criteria);
    this.index = index;
    this.leases = leases;
    this.ranking = ranking;
  }

  /** `among` is a test of a site's description, whose answers are kept under its signature. */
  find(demand: Demand, among?: { signature: string; passes: SiteTest }): Site | undefined {
    this.criteria.beginFor(demand);
    if (among !== undefined) this.criteria.require(this.index.filters.passing(among.signature, among.passes));
    this.takes.recall(demand.wanted, this.index.roster.sites[this.lastSlot]);
    return this.leastUsed(demand, undefined);
  }

  findTogether(gang: Gang, passedOver: readonly Site[]): Site | undefined {
    gang.narrow(this.criteria);
    for (const { slot } of passedOver) this.criteria.query.excludedSlots.push(slot);
    for (const { wanted } of gang.demands) this.takes.recall(wanted, this.index.roster.sites[this.lastSlot]);
    return this.leastUsed(gang.leader, gang);
  }

  /** The best site that fits, of those whose domain of `spreadBy` has the fewest placements of the group. */
  private leastUsed(demand: Demand, gang: Gang | undefined): Site | undefined {
    const { spreadBy } = demand.affinity;
    if (spreadBy === undefined) return this.best(demand.wanted, gang);
    const { required } = this.criteria.query;
    const tally = this.leases.groups.of(demand.groupSignature)!.tallyOf(spreadBy);
    for (let level: Level | undefined = this.index.filters.levelsOf(tally).lowest; level; level = level.next) {
      if (level.slots.size === 0) continue;
      const at = required.size;
      required.push(level.slots.words);
      const site = this.best(demand.wanted, gang);
      if (site !== undefined) return site;
      required.removeAt(at);
    }
    // All that can be left are sites without the attribute.
    return this.best(demand.wanted, gang);
  }

  private best(wanted: Wanted, gang: Gang | undefined): Site | undefined {
    const { criteria, index } = this;
    for (;;) {
      const slot = this.ranking.select(criteria.query, index.amounts.forest);
      if (slot < 0) return undefined;
      const site = index.roster.sites[(this.lastSlot = slot)]!;
      if (!criteria.confirms(site)) continue;
      if (gang ? gang.fits(site) : choose(site.free, wanted, this.chosen)) return site;
      if (gang) this.refuseGang(site, gang);
      else if (!this.takes.refuse(site, wanted)) criteria.refuse(site, undefined, this.takes.testOf(wanted));
    }
  }

  private refuseGang(site: Site, gang: Gang): void {
    if (gang.demands.some(({ wanted }) => !wanted.isPlain && this.takes.refuse(site, wanted))) return;
    this.criteria.refuse(site, undefined, (other) => gang.fits(other));
  }
}
