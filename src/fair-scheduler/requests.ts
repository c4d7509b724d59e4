// What apps still ask for.
import { checkLimit } from "../model/limits.js";
import type { Demand } from "../resources/demand.js";
import { Chain, Link } from "../runtime/chain.js";
import type { FairBooks } from "./books.js";
import { termsOf } from "./floors.js";
import type { Lane } from "./lanes.js";
import { changePendingMem, memIn } from "./mem.js";
import type { App, Queue } from "./nodes.js";

/** The most containers that one call makes, or makes room for. */
export const MAX_AT_ONCE = 1_000_000;
/** No agent is ever too full for these. */
const MAX_EMPTY = 100_000;

/** Containers that were asked for in one go. */
export class Request implements Link<Request> {
  readonly app: App;
  /** The caller's own object, and what constraints are judged by. */
  readonly demand: Demand;
  readonly counted: Demand;
  /** The thousandths of mem in one container. */
  readonly mem: number;
  readonly terms: string;
  /** A request stays listed at zero until the call that served it can no longer fail. */
  count = 0;
  /** Greater for a newer one, and 0 while it is not listed. */
  serial = 0;
  pins: { lane: Lane; link: Link<Request> }[] | undefined = undefined;
  readonly value = this;
  previous: Link<Request> | undefined = undefined;
  next: Link<Request> | undefined = undefined;
  equalsLink: Link<Request> | undefined = undefined;

  constructor(app: App, demand: Demand) {
    this.app = app;
    this.demand = demand;
    this.counted = countedFor(app, demand);
    this.terms = termsOf(demand);
    this.mem = memIn(demand.wanted.quantities);
  }
}

/** Without a `group`, `maxPerValue` counts only the app's own containers. */
export function countedFor(app: App, demand: Demand): Demand {
  const { caps, group } = demand.affinity;
  if (caps.length === 0 || group !== undefined) return demand;
  return demand.variant({ group: JSON.stringify([app.id, demand.signature]) });
}

export class Requests {
  private readonly books: FairBooks;
  private everListed = 0;

  constructor(books: FairBooks) {
    this.books = books;
  }

  add(app: App, demand: Demand, count: number): void {
    const [unpinned, pinned] = [app.unpinned.last?.value, app.pinned?.last?.value];
    const newest = (pinned?.serial ?? 0) > (unpinned?.serial ?? 0) ? pinned : unpinned;
    const same = newest?.demand === demand && Number.isSafeInteger(newest.count + count) ? newest : undefined;
    if (demand.wanted.names.length === 0 && demand.affinity.caps.length === 0) {
      checkLimit((same?.count ?? 0) + count, MAX_EMPTY, "containers of a demand that has no amounts");
    }
    this.changeCount(same ?? this.list(app, demand), count);
  }

  /** Cancels the newest requests for this very demand, and then those for equal ones. */
  cancel(app: App, demand: Demand, count: number): void {
    if (app.requestsByValue === undefined) {
      app.requestsByValue = new Map();
      app.requests().forEach(index);
    }
    const equal = app.requestsByValue.get(demand.signature);
    if (equal !== undefined) this.cancelAmong(equal, undefined, this.cancelAmong(equal, demand, count));
  }

  /** Returns how much of `count` is left. */
  reduce(request: Request, count = request.count): number {
    const cancelled = Math.min(count, request.count);
    this.changeCount(request, -cancelled);
    this.unlistIfServed(request);
    return count - cancelled;
  }

  changeCount(request: Request, change: number): void {
    const { app, count } = request;
    changePendingMem(app.parent, request, count, count + change);
    request.count += change;
    this.books.stamps.noteChange(app);
    if (count > 0 && request.count > 0) return;
    const step = count === 0 ? 1 : -1;
    for (let node: App | Queue | undefined = app; node !== undefined; node = node.parent) {
      node.requestCount += step;
      if (request.pins === undefined) node.unpinnedCount += step;
    }
    for (let queue: Queue | undefined = app.parent; queue && request.pins === undefined; queue = queue.parent) {
      if (count === 0) lowerFloors(queue, request);
      else queue.floors.areLoose = true;
    }
  }

  unlistIfServed(request: Request): void {
    if (request.count > 0 || request.serial === 0) return;
    const { app, pins } = request;
    request.serial = 0;
    (pins ? app.pinned! : app.unpinned).remove(request);
    if (pins === undefined) app.spareRequest = request;
    for (let i = 0; pins !== undefined && i < pins.length; i++) {
      const { lane, link } = pins[i]!;
      lane.remove(link);
      this.books.lanes.dropIfUnused(lane);
    }
    unindex(request);
  }

  private list(app: App, demand: Demand): Request {
    // An agent that still holds room for the request that ended must not take this one for it.
    const isSpare = app.spareRequest?.demand === demand && app.reservationCount + app.promiseCount === 0;
    const request = isSpare ? app.spareRequest! : new Request(app, demand);
    app.spareRequest = undefined;
    const lanes = isSpare ? undefined : this.books.lanes.choose(demand, this.books.agents.size);
    request.pins = lanes?.map((lane) => ({ lane, link: new Link(request) }));
    request.pins?.forEach(({ lane, link }) => lane.append(link));
    request.serial = ++this.everListed;
    (request.pins ? (app.pinned ??= new Chain()) : app.unpinned).append(request);
    index(request);
    return request;
  }

  /** Newest first, and with `only` just those for that very demand. Returns how much of `count` is left. */
  private cancelAmong(requests: Chain<Request>, only: Demand | undefined, count: number): number {
    for (let link = requests.last; link !== undefined && count > 0;) {
      const request = link.value;
      link = link.previous;
      if (only === undefined || request.demand === only) count = this.reduce(request, count);
    }
    return count;
  }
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
    else for (let link = (child as App).unpinned.first; link; link = link.next) lowerFloors(queue, link.value);
  }
  if (queue.parent !== undefined) queue.parent.floors.areLoose = true;
}

function index(request: Request): void {
  const byValue = request.app.requestsByValue;
  if (byValue === undefined) return;
  const { signature } = request.demand;
  if (!byValue.has(signature)) byValue.set(signature, new Chain());
  byValue.get(signature)!.append((request.equalsLink ??= new Link(request)));
}

function unindex({ app, demand, equalsLink }: Request): void {
  const byValue = app.requestsByValue;
  if (byValue === undefined) return;
  const equal = byValue.get(demand.signature)!;
  equal.remove(equalsLink!);
  if (equal.first === undefined) byValue.delete(demand.signature);
  if (byValue.size === 0) app.requestsByValue = undefined;
}
