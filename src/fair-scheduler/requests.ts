// What apps still ask for.
import { Chain, Link } from "../runtime/chain.js";
import type { Demand } from "../resources/demand.js";
import { termsOf } from "./floors.js";
import { linkAfter, listUpTo, unlink } from "./listed.js";
import { changePendingMem, memIn } from "./mem.js";
import { type App, type Queue, subqueuesOf } from "./nodes.js";
import type { Queues } from "./queues.js";

/** Containers that were asked for in one go. */
export class Request {
  readonly app: App;
  readonly demand: Demand;
  /** The thousandths of mem in one container. */
  readonly mem: number;
  readonly terms: string;
  /** A request stays listed at zero until the call that served it can no longer fail. */
  count = 0;
  isListed = false;
  wasPromised = false;
  /** Among its app's. */
  older: Request | undefined = undefined;
  newer: Request | undefined = undefined;
  valueLink: Link<Request> | undefined = undefined;

  constructor(app: App, demand: Demand) {
    this.app = app;
    this.demand = demand;
    this.terms = termsOf(demand);
    this.mem = memIn(demand.wanted.quantities);
  }
}

export class Requests {
  private readonly queues: Queues;

  constructor(queues: Queues) {
    this.queues = queues;
  }

  add(app: App, demand: Demand, count: number): void {
    let request = app.newestRequest;
    if (request?.demand !== demand || !Number.isSafeInteger(request.count + count)) {
      // An agent that is still kept for the request that ended must not take this one for it.
      const spare = app.reservationCount === 0 ? app.spareRequest : undefined;
      request = spare?.demand === demand && !spare.wasPromised ? spare : new Request(app, demand);
      app.spareRequest = undefined;
      list(request);
    }
    this.changeCount(request, count);
  }

  /** Cancels the newest requests for this very demand, and then those for equal ones. */
  cancel(app: App, demand: Demand, count: number): void {
    if (app.requestsByValue === undefined) {
      app.requestsByValue = new Map();
      listUpTo(app.newestRequest).forEach(index);
    }
    const equal = app.requestsByValue.get(demand.signature);
    if (equal !== undefined) this.cancelAmong(equal, undefined, this.cancelAmong(equal, demand, count));
  }

  /** Newest first, and with `only` just those for that very demand. Returns how much of `count` is left. */
  private cancelAmong(requests: Chain<Request>, only: Demand | undefined, count: number): number {
    for (let link = requests.last; link !== undefined && count > 0;) {
      const request = link.value;
      link = link.previous;
      if (only !== undefined && request.demand !== only) continue;
      const cancelled = Math.min(count, request.count);
      this.changeCount(request, -cancelled);
      unlistIfServed(request);
      count -= cancelled;
    }
    return count;
  }

  cancelAll(app: App): void {
    for (const request of listUpTo(app.newestRequest)) {
      this.changeCount(request, -request.count);
      unlistIfServed(request);
    }
  }

  changeCount(request: Request, change: number): void {
    const { app, count } = request;
    changePendingMem(app.parent, request, count, count + change);
    request.count += change;
    this.queues.noteChange(app);
    if (count > 0 && request.count > 0) return;
    const step = count === 0 ? 1 : -1;
    app.requestCount += step;
    for (let queue: Queue | undefined = app.parent; queue !== undefined; queue = queue.parent) {
      queue.requestCount += step;
      if (count === 0) lowerFloors(queue, request);
      else queue.floors.areLoose = true;
    }
  }
}

function list(request: Request): void {
  const { app } = request;
  request.isListed = true;
  app.newestRequest = linkAfter(app.newestRequest, request);
  app.oldestRequest ??= request;
  index(request);
}

export function unlistIfServed(request: Request): void {
  if (request.count > 0 || !request.isListed) return;
  const { app } = request;
  request.isListed = false;
  if (app.oldestRequest === request) app.oldestRequest = request.newer;
  if (app.newestRequest === request) app.newestRequest = request.older;
  unlink(request);
  app.spareRequest = request;
  unindex(request);
}

function lowerFloors({ floors }: Queue, { demand, terms, count }: Request): void {
  if (count > 0) floors.lower(demand.wanted.quantities, demand, terms);
}

/** Builds the queue's floors again, from its requests or its subqueues' floors. Its children must be in order. */
export function tightenFloors(queue: Queue): void {
  const { floors, children } = queue;
  floors.clear();
  for (let i = 0; children !== undefined && i < children.size && children.at(i).requestCount > 0; i++) {
    const child = children.at(i);
    if (queue.hasSubqueues) floors.lowerTo((child as Queue).floors);
    else for (let each = (child as App).oldestRequest; each; each = each.newer) lowerFloors(queue, each);
  }
  if (queue.parent !== undefined) queue.parent.floors.areLoose = true;
}

function index(request: Request): void {
  const byValue = request.app.requestsByValue;
  if (byValue === undefined) return;
  const { signature } = request.demand;
  if (!byValue.has(signature)) byValue.set(signature, new Chain());
  byValue.get(signature)!.append((request.valueLink ??= new Link(request)));
}

function unindex({ app, demand, valueLink }: Request): void {
  const byValue = app.requestsByValue;
  if (byValue === undefined) return;
  const equal = byValue.get(demand.signature)!;
  equal.remove(valueLink!);
  if (equal.first === undefined) byValue.delete(demand.signature);
  if (byValue.size === 0) app.requestsByValue = undefined;
}

/** How many containers are still requested at or below a queue. */
export function pendingIn(queue: Queue): number {
  const requests = queue.apps.toArray().flatMap((app) => listUpTo(app.newestRequest));
  const counts = [...requests.map(({ count }) => count), ...subqueuesOf(queue).map(pendingIn)];
  return counts.reduce((sum, count) => sum + count, 0);
}
