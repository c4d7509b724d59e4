// Finds the request that is next in line on an agent: depth first, in policy order.
import { Cell } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { App, Queue } from "./nodes.js";
import { type Request, tightenFloors } from "./requests.js";

export class RequestSearch {
  private readonly books: FairBooks;
  private readonly free = new Cell();
  private readonly capacity = new Cell();

  constructor(books: FairBooks) {
    this.books = books;
  }

  /** The request that is next in line if it fits. Usually it does, and no search is needed. */
  first(): Request | undefined {
    const { root, tree } = this.books.queues;
    if (root.requestCount === 0) return undefined;
    let queue = root;
    while (queue.hasSubqueues) queue = tree.ordered(queue).at(0) as Queue;
    let request = (tree.ordered(queue).at(0) as App).oldestRequest!;
    while (request.count === 0) request = request.newer!;
    return request;
  }

  /** The first request that fits what is free, or may reserve the agent. */
  next(agent: FairAgent): Request | undefined {
    quantitiesOf(agent.site.free, this.free);
    quantitiesOf(agent.capacity, this.capacity);
    return this.searchQueue(this.books.queues.root, agent, agent.searchedAt);
  }

  /** What has not changed since the heartbeat `since` is passed over, as it was then. */
  private searchQueue(queue: Queue, agent: FairAgent, since: number): Request | undefined {
    const { queues, reservations, shares, fitter } = this.books;
    const mayFit = fitter.fitsAnyFloor(queue, agent.site, agent.site.free, this.free);
    if (!mayFit && !reservations.areOpenIn(queue)) return undefined;
    if (!mayFit && !fitter.fitsAnyFloor(queue, agent.site, agent.capacity, this.capacity)) return undefined;

    if (queue.easedAt >= since) since = 0;
    const children = queues.tree.ordered(queue);
    for (let i = 0; i < children.size; i++) {
      const child = children.at(i);
      if (child.requestCount === 0) break;
      if (child.changedAt < since || child.exhaustedIn === queues.heartbeat) continue;
      // Under every policy the apps that are short come first.
      if (!mayFit && !queue.hasSubqueues && !shares.isShort(child as App)) return undefined;
      const request = queue.hasSubqueues
        ? this.searchQueue(child as Queue, agent, since)
        : this.searchApp(child as App, agent);
      if (request !== undefined) return request;
      child.exhaustedIn = queues.heartbeat;
    }
    // The search has just been through all these children in vain, so this costs about as much as that did.
    if (queue.floors.areLoose) tightenFloors(queue);
    return undefined;
  }

  private searchApp(app: App, agent: FairAgent): Request | undefined {
    const { reservations, fitter } = this.books;
    let mayReserve: boolean | undefined;
    for (let request = app.oldestRequest; request !== undefined; request = request.newer) {
      if (fitter.take(request, agent) !== undefined) return request;
      if ((mayReserve ??= reservations.areOpenTo(app)) && fitter.fitsTotal(request, agent)) return request;
    }
    return undefined;
  }
}
