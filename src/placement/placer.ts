import type { AttributeList } from "../formats/attributes.js";
import type { Cell } from "../kernel/arithmetic.js";
import { checkArray, checkBoolean, checkOptions } from "../model/arguments.js";
import { checkDemand, type Demand } from "../resources/demand.js";
import { Gang } from "./gang.js";
import type { Host } from "./host.js";
import { checkReusablePlacement, isReusable, type Lease, Leases, type Placement } from "./leases.js";
import { Search } from "./search.js";
import type { Site } from "./site.js";
import { SiteIndex } from "./site-index.js";
import { type Selector, selectorOf, type Strategy } from "./strategies.js";
import { Survey } from "./survey.js";

/** How `placeAll` places. */
export interface PlaceAllOptions {
  /** Whether all go to one agent. Default: false. */
  together?: boolean;
}

/** @internal A checked copy of what `placeAll` was given. */
export interface Batch {
  readonly demands: readonly Demand[];
  readonly together: boolean;
}

/** @internal */
export function readBatch(given: readonly Demand[], options: PlaceAllOptions = {}): Batch {
  checkArray(given, "the demands");
  checkOptions(options, ["together"], "the options of placeAll");
  const { together = false } = options;
  checkBoolean(together, "together");
  const demands: Demand[] = [];
  for (const demand of given) {
    checkDemand(demand);
    demands.push(demand);
  }
  return { demands, together };
}

/** @internal Places and releases on a set of sites, keeping their index in step. `Cluster` and `OfferPool` stand on it. */
export class Placer<Holder = unknown> {
  readonly leases = new Leases<Holder>();
  private readonly selector: Selector;
  private readonly index: SiteIndex;
  private readonly search: Search;
  private readonly survey: Survey;

  constructor(strategy: Strategy, areOffers: boolean) {
    this.selector = selectorOf(strategy);
    this.index = new SiteIndex(this.selector.score, areOffers);
    this.search = new Search(this.index, this.leases, this.selector);
    this.survey = new Survey(this.index, this.leases);
  }

  /** In the order added, with holes where sites were removed. Only adding or trimming makes a new list. */
  get sites(): readonly (Site | undefined)[] {
    return this.index.roster.sites;
  }

  /** Every public call that changes anything, or searches, starts with this. */
  checkNotJudging(): void {
    this.leases.checkNotJudging();
  }

  add(site: Site): void {
    this.index.add(site);
  }

  /** Adds a copy of another's site, and gives it placements of its own. */
  addCopy(site: Site, original: Site): void {
    this.index.add(site);
    for (const { resources, demand } of original.leases.toArray())
      this.leases.open({}, site.host, site, resources, demand);
  }

  /** The site must have no placements. */
  remove(site: Site): void {
    this.index.remove(site);
  }

  /** Lets go of what is kept for sites that were removed. */
  trim(): void {
    this.index.trim();
  }

  setTotal(site: Site, total: Cell): void {
    site.setTotal(total);
    this.index.noteDescription(site);
  }

  setOpen(site: Site, isOpen: boolean): void {
    this.index.setOpen(site, isOpen);
  }

  /** `sites` are all those of the host. */
  describe(host: Host, sites: readonly Site[], hostname: string, attributes: AttributeList): void {
    this.leases.describe(host, hostname, attributes);
    for (const site of sites) this.index.noteDescription(site);
  }

  place(demand: Demand, reuse: Placement | undefined): Lease<Holder> | undefined {
    checkReusablePlacement(reuse);
    const site = this.search.find(demand);
    return site && this.hold(isReusable(reuse) ? reuse : undefined, site, this.search.chosen, demand);
  }

  placeAll({ demands, together }: Batch): Placement[] | undefined {
    if (!together || demands.length === 0) return this.placeEach(demands)?.map(({ placement }) => placement);
    const gang = new Gang(this.index, this.leases, demands);
    const site = gang.find(this.search);
    return site && demands.map((demand, i) => this.hold(undefined, site, gang.chosen[i]!, demand).placement);
  }

  restore(site: Site, resources: Cell, demand: Demand | undefined): Lease {
    const lease = this.leases.restore({}, site, resources, demand);
    this.index.noteContents(site);
    return lease;
  }

  /** A placement that holds nothing here, and only counts for its group. */
  count(host: Host, resources: Cell, demand: Demand | undefined): Lease {
    return this.leases.open({}, host, undefined, resources, demand);
  }

  /** Throws unless this very placement is held here. */
  leaseOf(placement: Placement): Lease<Holder> {
    return this.leases.held(placement, "placement");
  }

  release(lease: Lease): void {
    const { site } = lease;
    this.leases.close(lease);
    if (site !== undefined) this.index.noteContents(site);
  }

  /** Releases everything on the site, and returns those placements. */
  evict(site: Site): Placement[] {
    return site.leases.toArray().map((lease) => {
      this.release(lease);
      return lease.placement;
    });
  }

  /** Returns the placements on a site that is about to be removed. From now on they only count for their groups. */
  launch(site: Site): Placement[] {
    const placements: Placement[] = [];
    for (let link; (link = site.leases.first) !== undefined;) {
      placements.push(link.value.placement);
      this.leases.detach(link.value);
    }
    return placements;
  }

  howMany(demand: Demand): number {
    const { caps, spreadBy } = demand.affinity;
    // Under two caps, which sites are filled first decides how many fit.
    if (caps.length < 2 || (this.selector.isInOrder && spreadBy === undefined)) return this.survey.howMany(demand);
    const leases: Lease[] = [];
    try {
      for (let lease; (lease = this.place(demand, undefined));) leases.push(lease);
      return leases.length;
    } finally {
      for (const lease of leases) this.release(lease);
    }
  }

  /** `split` has the sites of each agent that has more than one. */
  explain(demand: Demand, split: Iterable<readonly Site[]>): Map<string, number> {
    return this.survey.explain(demand, split);
  }

  explainAgent(demand: Demand, sites: readonly Site[]): Map<string, number> {
    return this.survey.explainAgent(demand, sites);
  }

  private placeEach(demands: readonly Demand[]): Lease[] | undefined {
    const leases: Lease[] = [];
    try {
      for (const demand of demands) {
        const lease = this.place(demand, undefined);
        if (lease === undefined) return undefined;
        leases.push(lease);
      }
      return leases;
    } finally {
      if (leases.length < demands.length) for (const lease of leases) this.release(lease);
    }
  }

  private hold(reuse: object | undefined, site: Site, resources: Cell, demand: Demand): Lease<Holder> {
    const lease = this.leases.open(reuse ?? {}, site.host, site, resources, demand);
    site.take(resources, demand.wanted);
    this.index.noteContents(site);
    return lease;
  }
}
