// Finds the request that is next in line on an agent: depth first, in policy order.
import { Cell, contains } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { App, Queue } from "./nodes.js";
import { type Request, tightenFloors } from "./requests.js";

export class RequestSearch {
  private readonly books: FairBooks;
  private room = new Cell();
  private isReservable = false;
  private readonly roomQuantities = new Cell();
  private readonly capacityQuantities = new Cell();

  constructor(books: FairBooks) {
    this.books = books;
  }

  /** The request that is next in line if it fits. Usually it does, and no search is needed. */
  first(): Request | undefined {
    const { root, tree } = this.books.queues;
    if (root.requestCount === 0) return undefined;
    let queue = root;
    while (queue.hasSubqueues) queue = tree.ordered(queue).at(0) as Queue;
    const app = tree.ordered(queue).at(0) as App;
    let link = app.unpinnedCount === app.requestCount ? app.unpinned.first : undefined;
    while (link?.value.count === 0) link = link.next;
    return link?.value;
  }

  /** The first request that fits or may reserve the agent. `room` is given once something there is held back. */
  next(agent: FairAgent, room: Cell | undefined): Request | undefined {
    this.isReservable = room === undefined;
    quantitiesOf((this.room = room ?? agent.site.free), this.roomQuantities);
    if (this.isReservable) quantitiesOf(agent.capacity, this.capacityQuantities);
    let best = this.searchQueue(this.books.queues.root, agent, agent.searchedAt);
    for (let i = 0; i < agent.lanes.length; i++) {
      for (let link = agent.lanes[i]!.first; link !== undefined; link = link.next) {
        if ((best === undefined || this.precedes(link.value, best)) && this.suits(link.value, agent)) best = link.value;
      }
    }
    return best;
  }

  /** Among the requests that are not pinned. What has not changed since the heartbeat `since` is passed over. */
  private searchQueue(queue: Queue, agent: FairAgent, since: number): Request | undefined {
    const { queues, holds, shares, fitter, stamps } = this.books;
    const mayFit = fitter.fitsAnyFloor(queue, agent.site, this.room, this.roomQuantities);
    if (!mayFit && !(this.isReservable && queue.unpinnedCount > 0 && holds.mayReserveIn(queue))) return undefined;
    if (!mayFit && !fitter.fitsAnyFloor(queue, agent.site, agent.capacity, this.capacityQuantities)) return undefined;

    if (queue.easedAt >= since) since = 0;
    const children = queues.tree.ordered(queue);
    for (let i = 0, left = queue.unpinnedCount; left > 0; i++) {
      const child = children.at(i);
      left -= child.unpinnedCount;
      if (child.unpinnedCount === 0 || !stamps.isWorthSearching(child, since)) continue;
      // Under every policy the apps that are short come first.
      if (!mayFit && !queue.hasSubqueues && !shares.isShort(child as App)) return undefined;
      const request = queue.hasSubqueues
        ? this.searchQueue(child as Queue, agent, since)
        : this.searchApp(child as App, agent);
      if (request !== undefined) return request;
      stamps.noteExhausted(child);
    }
    // The search has just been through all these children in vain, so this costs about as much as that did.
    if (queue.floors.areLoose) tightenFloors(queue);
    return undefined;
  }

  private searchApp(app: App, agent: FairAgent): Request | undefined {
    let link = app.unpinned.first;
    while (link !== undefined && !this.suits(link.value, agent)) link = link.next;
    return link?.value;
  }

  private suits(request: Request, agent: FairAgent): boolean {
    const { holds, fitter } = this.books;
    const mayFit = contains(this.roomQuantities, request.demand.wanted.quantities);
    if (mayFit && fitter.take(request, agent, this.room) !== undefined) return true;
    return this.isReservable && holds.mayReserve(request.app) && fitter.fitsCapacity(request, agent);
  }

  private precedes(a: Request, b: Request): boolean {
    return a.app === b.app ? a.serial < b.serial : this.books.queues.tree.precedes(a.app, b.app);
  }
}
