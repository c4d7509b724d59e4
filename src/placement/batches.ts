// Placing several at once, which is done on the undo log.
import { add, writable } from "../kernel/arithmetic.js";
import { checkArray, checkBoolean, checkOptions } from "../model/arguments.js";
import { checkLimit } from "../model/limits.js";
import { checkDemand, type Demand } from "../resources/demand.js";
import { Gang } from "./gang.js";
import { hardestFirst } from "./hardness.js";
import type { Lease, Placement } from "./leases.js";
import type { Placer } from "./placer.js";
import type { Site } from "./site.js";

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

/** The first bounds the time of counting by placing. The second bounds its memory, where each copy needs a lease. */
const MAX_COUNTED = 2_000_000;
const MAX_COUNTED_APART = 200_000;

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

/** @internal */
export function placeAll(placer: Placer, { demands, together }: Batch): Placement[] | undefined {
  if (together && demands.length > 0) return placeTogether(placer, demands);
  const given = demands.map((_, i) => i);
  const placements = placeInOrder(placer, demands, given);
  if (placements !== undefined) return placements;
  const order = hardestFirst(
    placer.survey,
    demands.map((demand) => placer.overseer.resolve(demand)),
  );
  return order.every((at, i) => at === i) ? undefined : placeInOrder(placer, demands, order);
}

function placeInOrder(placer: Placer, demands: readonly Demand[], order: readonly number[]): Placement[] | undefined {
  return placer.log.attempt(() => {
    const leases = new Array<Lease>(demands.length);
    for (const at of order) {
      const lease = placer.place(demands[at]!, undefined);
      if (lease === undefined) return undefined;
      leases[at] = lease;
    }
    // Each site lists them in the order given, as the result does.
    return leases.map((lease) => {
      lease.site!.leases.remove(lease);
      lease.site!.leases.append(lease);
      return lease.placement;
    });
  });
}

function placeTogether(placer: Placer, demands: readonly Demand[]): Placement[] | undefined {
  const { overseer, leases } = placer;
  const passedOver: Site[] = [];
  for (;;) {
    const gang = new Gang(demands.map((demand) => overseer.resolve(demand)));
    const site = placer.search.findTogether(gang, passedOver);
    if (site === undefined) return undefined;
    const placements = placer.log.attempt(() => {
      const held: Placement[] = [];
      for (const [i, demand] of demands.entries()) {
        // Only an overseer knows how the members before this one bear on its rules.
        const resolved = overseer.resolve(demand);
        if (resolved !== gang.demands[i] && !leases.admits(site.host, resolved)) return undefined;
        held.push(placer.hold({}, site, gang.chosen[i]!, demand, resolved).placement);
      }
      return held;
    });
    if (placements !== undefined) return placements;
    passedOver.push(site);
  }
}

/** @internal */
export function howMany(placer: Placer, demand: Demand): number {
  const count = placer.survey.howMany(placer.overseer.resolve(demand));
  return Number.isNaN(count) ? placer.log.trial(() => countByPlacing(placer, demand)) : count;
}

/** The copies on one site share a lease where they can, so that memory goes by the sites and not by the count. */
function countByPlacing(placer: Placer, demand: Demand): number {
  const { search, overseer, leases, index } = placer;
  const shared = new Map<Site, Lease>();
  for (let count = 0; ; count++) {
    const resolved = overseer.resolve(demand);
    const site = search.find(resolved);
    if (site === undefined) return count;
    const isApart = resolved.affinity.copies === "distinct";
    checkLimit(count + 1, isApart ? MAX_COUNTED_APART : MAX_COUNTED, "placements that only placing can count");
    const lease = isApart ? undefined : shared.get(site);
    if (lease === undefined) {
      shared.set(site, placer.hold({}, site, search.chosen, demand, resolved));
      continue;
    }
    site.take(search.chosen, resolved.wanted);
    add((lease.resources = writable(lease.resources)), search.chosen);
    leases.addCopy(lease);
    index.noteTaken(site);
  }
}
