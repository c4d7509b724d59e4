import { type Cell, clone, minus, NOTHING } from "../kernel/arithmetic.js";
import type { Site } from "../placement/site.js";
import { freeOf } from "../resources/usage.js";
import { Pile } from "../runtime/pile.js";
import type { Lane } from "./lanes.js";
import type { Request } from "./requests.js";

export class FairAgent {
  readonly site: Site;
  /** What would be free with no containers: the total, less what was `used` when it was added. */
  capacity: Cell;
  private readonly outsideUse: Cell;
  lanes: readonly Lane[] = [];
  reservation: Request | undefined = undefined;
  /** One for each container that `preempt` has made room for here. They go before the reservation. */
  readonly promises = new Pile<Request>();
  /** How many of its containers `preempt` has named, and the caller has yet to release. */
  victimCount = 0;
  /** A stamp: the last heartbeat here that found nothing more, or 0 if there is more room since. */
  searchedAt = 0;

  constructor(site: Site) {
    this.site = site;
    this.capacity = site.free === site.total ? site.total : clone(site.free);
    this.outsideUse = site.free === site.total ? NOTHING : minus(site.total, site.free);
  }

  setTotal(total: Cell): void {
    this.site.setTotal(total);
    this.capacity = freeOf(total, this.outsideUse, NOTHING);
  }

  /** The requests that room is held for and that still wait, in the order that they are served. */
  awaited(): Request[] {
    return [...this.promises.toArray(), this.reservation ?? []].flat().filter(({ count }) => count > 0);
  }
}
