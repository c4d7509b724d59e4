// Whether one request can be served on one agent.
import { Cell, contains, isEmpty, NOTHING, plus } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { choose, type Needs } from "../kernel/take.js";
import type { Leases } from "../placement/leases.js";
import type { Site } from "../placement/site.js";
import type { Demand } from "../resources/demand.js";
import type { FairAgent } from "./agents.js";
import type { Queue } from "./nodes.js";
import type { Request } from "./requests.js";

export class Fitter {
  private readonly leases: Leases;
  private readonly chosen = new Cell();
  private readonly quantities = new Cell();
  private readonly spokenFor = new Cell();

  constructor(leases: Leases) {
    this.leases = leases;
  }

  /** What the request would get out of `pool`. The next call overwrites it. */
  take({ app, counted, count }: Request, { site }: FairAgent, pool = site.free): Cell | undefined {
    const chosen = count > 0 ? this.choose(counted, site, pool) : undefined;
    if (chosen === undefined || !app.parent.hasMaxAround) return chosen;
    // A whole disk or a volume makes a container larger than its demand.
    return this.maxPassed(app.parent, quantitiesOf(chosen, this.quantities)) ? undefined : chosen;
  }

  /** Whether it would be served if the agent had no containers. */
  fitsCapacity(request: Request, agent: FairAgent): boolean {
    return this.take(request, agent, agent.capacity) !== undefined;
  }

  /** False only if no request at or below the queue, of those not pinned, fits `pool`, which has these quantities. */
  fitsAnyFloor(queue: Queue, site: Site, pool: Cell, quantities: Cell): boolean {
    for (let i = 0; i < queue.floors.size; i++) {
      const floor = queue.floors.at(i);
      if (!contains(quantities, floor.quantities) || this.maxPassed(queue, floor.quantities)) continue;
      if (floor.demand === undefined || this.choose(floor.demand, site, pool, floor) !== undefined) return true;
    }
    return false;
  }

  /** What the demand would get out of `pool`, whatever its queues hold. */
  choose(demand: Demand, site: Site, pool: Cell, needs: Needs = demand.wanted): Cell | undefined {
    return site.isOpen && this.leases.admits(site.host, demand) ? choose(pool, needs, this.chosen) : undefined;
  }

  /** The first queue, from this one out, that cannot take on these quantities. One that is past its `max` cannot. */
  maxPassed(innermost: Queue, quantities: Cell): Queue | undefined {
    for (let queue = innermost; queue.hasMaxAround; queue = queue.parent!) {
      const { max, usage, promised } = queue;
      if (max === undefined) continue;
      const spokenFor = isEmpty(promised) ? usage : plus(usage, promised, this.spokenFor);
      if (!max.leaveRoomFor(quantities, spokenFor) || !max.leaveRoomFor(usage, NOTHING)) return queue;
    }
    return undefined;
  }
}
