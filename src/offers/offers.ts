// The offers in a pool, bundled by agent and role.
import type { PlainOffer } from "../formats/offers.js";
import { type Cell, plus } from "../kernel/arithmetic.js";
import { checkCountable } from "../kernel/queries.js";
import { UNRESERVED } from "../model/roles.js";
import type { Placer } from "../placement/placer.js";
import { sumOf } from "../resources/sum.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { Bundle, type PooledOffer } from "./bundle.js";
import { type Hosts, NO_BUNDLES, type PoolHost } from "./hosts.js";
import type { Maintenance } from "./maintenance.js";
import type { Stock } from "./stock.js";

type Arrival = PlainOffer<Stock>;

/** While all offers together weigh less than this, no sum of them can overflow. */
const SAFE_WEIGHT = 2 ** 52;

export class Offers {
  /** Whether no demand has yet needed what a `Stock` can set aside. */
  setsAside: boolean;
  /** The hosts with offers for more than one role. */
  readonly split = new Set<PoolHost>();
  private readonly byId = new SteadyMap<string, PooledOffer>();
  private readonly placer: Placer;
  private readonly hosts: Hosts;
  private readonly maintenance: Maintenance;
  private weight = 0;

  constructor(placer: Placer, hosts: Hosts, maintenance: Maintenance, setsAside: boolean) {
    this.placer = placer;
    this.hosts = hosts;
    this.maintenance = maintenance;
    this.setsAside = setsAside;
  }

  get(offerId: string): PooledOffer | undefined {
    return this.byId.get(offerId);
  }

  /** In the order in which they came, with holes. Removing offers leaves this list as long as it is. */
  bundles(): readonly (Bundle | undefined)[] {
    return this.placer.sites as readonly (Bundle | undefined)[];
  }

  /** Adds all of them, or throws and adds none. */
  add(arrivals: readonly Arrival[], addedAt: number): void {
    let weight = this.byId.size > 0 ? this.weight : 0;
    for (const { resources } of arrivals) weight += resources.weight;
    if (weight >= SAFE_WEIGHT) this.completeAll();
    if (!this.setsAside) for (const { resources } of arrivals) resources.complete();
    if (weight >= SAFE_WEIGHT) this.checkSums(arrivals);
    this.weight = weight;
    for (const arrival of arrivals) if (!this.byId.has(arrival.id)) this.admit(arrival, addedAt);
  }

  /** From now on every total has all its entries. */
  completeAll(): void {
    if (!this.setsAside) return;
    this.setsAside = false;
    for (const bundle of this.bundles()) {
      if (bundle?.offers.filter(({ stock }) => stock.complete()).length) this.sumAnew(bundle);
    }
  }

  /** Removes some of a bundle that has no placements, and appends their ids. */
  remove(bundle: Bundle, isRemoved: (offer: PooledOffer) => boolean, ids: string[] = []): string[] {
    const { offers, host } = bundle;
    let kept = 0;
    for (const offer of offers) {
      if (!isRemoved(offer)) {
        offers[kept++] = offer;
        continue;
      }
      ids.push(offer.id);
      this.byId.set(offer.id, undefined);
    }
    if (kept === 0) {
      this.placer.remove(bundle);
      this.setBundles(host, host.bundles.length === 1 ? NO_BUNDLES : host.bundles.filter((other) => other !== bundle));
    } else if (kept < offers.length) {
      offers.length = kept;
      // Offers may share ports, so the rest are summed anew rather than the removed ones subtracted.
      this.sumAnew(bundle);
    }
    return ids;
  }

  private admit(
    { id, agentId, hostname, role, resources, attributes, unavailability }: Arrival,
    addedAt: number,
  ): void {
    const host = this.hosts.use(agentId);
    this.hosts.noteOffer(host, hostname, attributes);
    let bundle = bundleOf(host, role);
    if (bundle === undefined) {
      this.placer.add((bundle = new Bundle(host, role, id, resources, addedAt)));
      this.setBundles(host, host.bundles.length === 0 ? [bundle] : [...host.bundles, bundle]);
    } else {
      this.placer.setTotal(bundle, plus(bundle.total, resources.cell));
      bundle.offers.push({ id, stock: resources, addedAt, bundle });
    }
    this.byId.set(id, bundle.offers.at(-1));
    this.maintenance.set(host, unavailability);
  }

  private setBundles(host: PoolHost, bundles: readonly Bundle[]): void {
    if (bundles.length > 1) this.split.add(host);
    else if (host.bundles.length > 1) this.split.delete(host);
    host.bundles = bundles;
    if (bundles.length > 0) return;
    this.maintenance.set(host, undefined);
    this.hosts.noteIfIdle(host);
  }

  private sumAnew(bundle: Bundle): void {
    this.placer.setTotal(bundle, sumOf(bundle.offers.map(({ stock }) => stock.cell)));
  }

  private checkSums(arrivals: readonly Arrival[]): void {
    const sums = new Map<string, Cell>();
    const ids = new Set<string>();
    for (const { id, agentId, role, resources } of arrivals) {
      if (this.byId.has(id) || ids.has(id)) continue;
      ids.add(id);
      const signature = `${role ?? UNRESERVED} ${agentId}`;
      const earlier = sums.get(signature) ?? bundleOf(this.hosts.get(agentId), role)?.total;
      const sum = earlier ? plus(earlier, resources.cell) : resources.cell;
      checkCountable(sum);
      sums.set(signature, sum);
    }
  }
}

function bundleOf(host: PoolHost | undefined, role = UNRESERVED): Bundle | undefined {
  for (const bundle of host?.bundles ?? NO_BUNDLES) if ((bundle.role ?? UNRESERVED) === role) return bundle;
  return undefined;
}
