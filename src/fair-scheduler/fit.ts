// Whether one request can be served on one agent.
import { Cell, contains } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { choose, type Needs } from "../kernel/take.js";
import type { Leases } from "../placement/leases.js";
import type { Site } from "../placement/site.js";
import type { Demand } from "../resources/demand.js";
import type { FairAgent } from "./agents.js";
import { hasMaxAround, staysWithinMax } from "./max.js";
import type { Queue } from "./nodes.js";
import type { Request } from "./requests.js";

export class Fitter {
  private readonly leases: Leases;
  private readonly chosen = new Cell();
  private readonly quantities = new Cell();

  constructor(leases: Leases) {
    this.leases = leases;
  }

  /** What the request would get now. The next call overwrites it. */
  take(request: Request, { site }: FairAgent): Cell | undefined {
    return this.takeWithinMax(request, site, site.free);
  }

  /** Whether it would be served if the agent had no containers. */
  fitsTotal(request: Request, { site, capacity }: FairAgent): boolean {
    return this.takeWithinMax(request, site, capacity) !== undefined;
  }

  /** False only if no request at or below the queue fits `pool`, which has these quantities. */
  fitsAnyFloor(queue: Queue, site: Site, pool: Cell, quantities: Cell): boolean {
    for (let i = 0; i < queue.floors.size; i++) {
      const floor = queue.floors.at(i);
      if (!contains(quantities, floor.quantities) || !staysWithinMax(queue, floor.quantities)) continue;
      if (floor.demand === undefined || this.choose(floor.demand, site, pool, floor) !== undefined) return true;
    }
    return false;
  }

  /** What the demand would get out of `pool`, whatever its queues hold. */
  choose(demand: Demand, site: Site, pool: Cell, needs: Needs = demand.wanted): Cell | undefined {
    return site.isOpen && this.leases.admits(site.host, demand) ? choose(pool, needs, this.chosen) : undefined;
  }

  private takeWithinMax({ app, demand, count }: Request, site: Site, pool: Cell): Cell | undefined {
    const chosen = count > 0 ? this.choose(demand, site, pool) : undefined;
    if (chosen === undefined || !hasMaxAround(app.parent)) return chosen;
    // A whole disk or a volume makes a container larger than its demand.
    return staysWithinMax(app.parent, quantitiesOf(chosen, this.quantities)) ? chosen : undefined;
  }
}
