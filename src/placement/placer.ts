import type { AttributeList } from "../formats/attributes.js";
import type { Cell } from "../kernel/arithmetic.js";
import type { Demand } from "../resources/demand.js";
import { Criteria } from "./criteria.js";
import type { Host } from "./host.js";
import { checkReusablePlacement, isReusable, type Lease, Leases, type Placement } from "./leases.js";
import { Search } from "./search.js";
import type { Site } from "./site.js";
import { SiteIndex } from "./site-index.js";
import { rankingOf, type Strategy } from "./strategies.js";
import { Survey } from "./survey.js";
import { UndoLog } from "./undo.js";

/** What the class above a `Placer` knows and the placer does not. */
export interface Overseer<Holder> {
  /** The demand as it must be judged here and now. It is good until anything changes. */
  resolve(demand: Demand): Demand;
  /** What to remember of a placement. A demand that is restored has not been resolved. */
  holderOf?(demand: Demand, site: Site): Holder | undefined;
  /** These two are told of every lease on a site, and of undoing as of doing. */
  noteHeld?(lease: Lease<Holder>): void;
  noteReleased?(holder: Holder | undefined, site: Site): void;
}

/** Every change to a set of sites and their placements: it keeps the index in step, and can be undone. */
export class Placer<Holder = unknown> {
  readonly leases = new Leases<Holder>();
  readonly log = new UndoLog();
  readonly index: SiteIndex;
  readonly search: Search;
  readonly survey: Survey;
  overseer: Overseer<Holder> = { resolve: (demand) => demand };

  constructor(strategy: Strategy) {
    const ranking = rankingOf(strategy);
    this.index = new SiteIndex(ranking.score, this.log);
    const criteria = new Criteria(this.index, this.leases);
    this.search = new Search(criteria, this.index, this.leases, ranking);
    this.survey = new Survey(criteria, this.index, this.leases, ranking.isInOrder);
  }

  /** In the order added, with holes where sites were removed. Only adding or trimming makes a new list. */
  get sites(): readonly (Site | undefined)[] {
    return this.index.roster.sites;
  }

  add(site: Site): void {
    this.index.add(site);
    this.log.note(() => this.index.remove(site));
  }

  /** The site must have no placements. */
  remove(site: Site): void {
    this.index.remove(site);
    this.log.note(() => this.index.putBack(site));
  }

  setTotal(site: Site, total: Cell): void {
    const earlier = site.total;
    site.setTotal(total);
    this.index.noteDescription(site);
    this.log.note(() => this.setTotal(site, earlier));
  }

  setOpen(site: Site, isOpen: boolean): void {
    const wasOpen = site.isOpen;
    this.index.roster.open.put(site.slot, (site.isOpen = isOpen));
    this.log.note(() => this.setOpen(site, wasOpen));
  }

  /** `sites` are all those of the host. */
  describe(host: Host, sites: readonly Site[], hostname: string, attributes: AttributeList): void {
    const { hostname: earlierName, attributes: earlier } = host;
    this.leases.describe(host, sites, hostname, attributes);
    for (const site of sites) this.index.noteDescription(site);
    this.log.note(() => this.describe(host, sites, earlierName, earlier));
  }

  place(demand: Demand, reuse: Placement | undefined): Lease<Holder> | undefined {
    checkReusablePlacement(reuse);
    const resolved = this.overseer.resolve(demand);
    const site = this.search.find(resolved);
    return site && this.hold(isReusable(reuse) ? reuse : {}, site, this.search.chosen, demand, resolved);
  }

  /** Takes what a search has chosen, and describes it in `target`. */
  hold(target: object, site: Site, chosen: Cell, demand: Demand, resolved: Demand): Lease<Holder> {
    const holder = this.overseer.holderOf?.(resolved, site);
    const lease = this.leases.open(target, site.host, site, chosen, demand, resolved.groupSignature);
    site.take(chosen, resolved.wanted);
    return this.track(lease, holder);
  }

  /** Takes charge of a lease that `leases` has just opened on a site. */
  track(lease: Lease<Holder>, holder?: Holder): Lease<Holder> {
    lease.holder = holder;
    this.overseer.noteHeld?.(lease);
    this.index.noteTaken(lease.site!);
    if (this.log.isRecording) this.noteUndoOfHold(lease);
    return lease;
  }

  release(lease: Lease<Holder>): void {
    const { site, holder } = lease;
    if (this.log.isRecording) this.noteUndoOfRelease(lease);
    this.leases.close(lease);
    if (site === undefined) return;
    this.overseer.noteReleased?.(holder, site);
    this.index.noteFreed(site);
  }

  /** Releases everything on the site, and returns those placements. */
  evict(site: Site): Placement[] {
    return this.leases.on(site).map((lease) => {
      this.release(lease);
      return lease.placement;
    });
  }

  // These two stand apart, since a function that may make a closure allocates for it on every call.

  private noteUndoOfHold(lease: Lease<Holder>): void {
    this.log.note(() => this.release(lease));
  }

  private noteUndoOfRelease(lease: Lease<Holder>): void {
    const { holder } = lease;
    const reopen = this.leases.prepareRecall(lease);
    this.log.note(() => this.track(reopen(), holder));
  }
}
