// Agents, and whom each is kept for.
import { type Cell, clone, minus, NOTHING } from "../kernel/arithmetic.js";
import type { Site } from "../placement/site.js";
import { freeOf } from "../resources/usage.js";
import type { App, Queue } from "./nodes.js";
import type { Queues } from "./queues.js";
import type { Request } from "./requests.js";
import type { Shares } from "./shares.js";

export const NO_PROMISES: readonly Request[] = [];

export class FairAgent {
  readonly site: Site;
  /** What would be free with no containers: the total, less what was `used` when it was added. */
  capacity: Cell;
  private readonly outsideUse: Cell;
  /** It assigns nothing else until this fits. */
  reservation: Request | undefined = undefined;
  /** One for each container that `preempt` has made room for here. They go before the reservation. */
  promises = NO_PROMISES;
  /** How many of its containers `preempt` has named, and the caller has yet to release. */
  victimCount = 0;
  /** The last heartbeat here that found nothing more, or 0 if resources have been freed since. */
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
}

export class Reservations {
  private readonly queues: Queues;
  private readonly shares: Shares;
  private readonly agents: ReadonlyMap<string, FairAgent>;
  /** The fraction of the agents that one app may reserve. */
  private readonly fraction: number;

  constructor(queues: Queues, shares: Shares, agents: ReadonlyMap<string, FairAgent>, fraction: number) {
    this.queues = queues;
    this.shares = shares;
    this.agents = agents;
    // Just under, since 0.05 × 60 is a little over 3 in doubles.
    this.fraction = fraction * (1 - 4 * Number.EPSILON);
  }

  set(agent: FairAgent, request: Request | undefined): void {
    const earlier = agent.reservation;
    if (earlier === request) return;
    agent.reservation = request;
    if (request !== undefined) request.app.reservationCount++;
    if (earlier === undefined) return;
    earlier.app.reservationCount--;
    if (this.queues.apps.get(earlier.app.id) === earlier.app) this.queues.noteChange(earlier.app);
  }

  areOpenTo(app: App): boolean {
    return app.reservationCount < this.fraction * this.agents.size && this.shares.isShort(app);
  }

  /** Whether some app with a request, at or below the queue, may reserve. */
  areOpenIn(queue: Queue): boolean {
    if (this.fraction === 0 || queue.noReserversAt === this.queues.version) return false;
    const children = this.queues.tree.ordered(queue);
    for (let i = 0; i < children.size && children.at(i).requestCount > 0; i++) {
      const child = children.at(i);
      if (queue.hasSubqueues ? this.areOpenIn(child as Queue) : this.areOpenTo(child as App)) return true;
      // Under every policy the apps that are short come first.
      if (!queue.hasSubqueues && !this.shares.isShort(child as App)) break;
    }
    queue.noReserversAt = this.queues.version;
    return false;
  }
}
