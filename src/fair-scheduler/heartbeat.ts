// One heartbeat: the agent's promises, its reservation, and then the requests in line.
import { Cell, copy } from "../kernel/arithmetic.js";
import { removeTaken } from "../kernel/take.js";
import { checkLimit } from "../model/limits.js";
import { isReusable } from "../placement/leases.js";
import { Pile } from "../runtime/pile.js";
import { cutTo, reusableAt } from "../runtime/refill.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { Container, Grant } from "./containers.js";
import { MAX_AT_ONCE, type Request } from "./requests.js";
import { RequestSearch } from "./search.js";

export class Heartbeats {
  private readonly books: FairBooks;
  private readonly maxAssign: number;
  private readonly search: RequestSearch;
  /** What this heartbeat has assigned so far, and for which requests. */
  private readonly grants = new Pile<Grant>();
  private readonly served = new Pile<Request>();
  /** The promises that the agent began with, last first. */
  private readonly promises = new Pile<Request>();
  /** What is free and not held back. Undefined while nothing is held back. */
  private room: Cell | undefined = undefined;
  private readonly scratch = new Cell();

  constructor(books: FairBooks, maxAssign: number) {
    this.books = books;
    this.search = new RequestSearch(books);
    this.maxAssign = maxAssign;
  }

  /** Fills `containers`. If that fails midway, on an overflow or in the caller's code, all of it is undone. */
  run(agent: FairAgent, containers: Container[]): Container[] {
    const { books, grants, served, promises } = this;
    const { reservation } = agent;
    books.queues.checkPolicies(books.total);
    books.stamps.beginHeartbeat();
    books.holds.withdrawPromises(agent, promises);
    try {
      if (agent.site.isOpen) this.fill(agent, containers);
      for (let i = 0; i < grants.size; i++) containers[i] = grants.at(i).container;
      cutTo(containers, grants.size, isReusable);
    } catch (error) {
      while (grants.size > 0) books.containers.unassign(served.pop()!, grants.pop()!);
      books.holds.dropAll(agent);
      books.holds.reserve(agent, reservation);
      while (promises.size > 0) books.holds.promise(agent, promises.pop()!);
      throw error;
    }
    grants.truncate(0);
    promises.truncate(0);
    while (served.size > 0) books.requests.unlistIfServed(served.pop()!);
    return containers;
  }

  private fill(agent: FairAgent, containers: Container[]): void {
    const { holds, fitter } = this.books;
    this.room = undefined;
    for (let i = this.promises.size - 1; i >= 0; i--) this.keepPromise(this.promises.at(i), agent, containers);
    const { reservation } = agent;
    if (reservation !== undefined && this.grants.size < this.maxAssign) {
      // As in YARN, a heartbeat that serves its reservation ends there.
      if (this.serve(reservation, agent, containers)) return holds.reserve(agent, undefined);
      if (fitter.fitsCapacity(reservation, agent)) this.holdBack(reservation, agent);
      else holds.reserve(agent, undefined);
    }
    this.fillInOrder(agent, containers);
  }

  private fillInOrder(agent: FairAgent, containers: Container[]): void {
    const { books, search, grants, maxAssign } = this;
    let request: Request | undefined;
    while (grants.size < maxAssign && (request = search.first()) && this.serve(request, agent, containers));
    while (grants.size < maxAssign) {
      request = search.next(agent, this.room);
      if (request === undefined) return books.stamps.noteSearched(agent);
      if (this.serve(request, agent, containers)) continue;
      books.holds.reserve(agent, request);
      this.holdBack(request, agent);
    }
  }

  /** One that does not fit waits only for victims: those here, or under a `max` those anywhere. */
  private keepPromise(request: Request, agent: FairAgent, containers: Container[]): void {
    const isDone = this.grants.size === this.maxAssign;
    if (request.count === 0 || (!isDone && this.serve(request, agent, containers))) return;
    const { victimCount } = request.app.parent.hasMaxAround ? this.books.containers : agent;
    if (!isDone && victimCount === 0) return;
    this.books.holds.promise(agent, request);
    this.holdBack(request, agent);
  }

  private holdBack(request: Request, agent: FairAgent): void {
    this.books.holds.holdBack(request, agent, (this.room ??= copy(agent.site.free, this.scratch)));
  }

  private serve(request: Request, agent: FairAgent, containers: Container[]): boolean {
    const { books, grants, room } = this;
    const resources = books.fitter.take(request, agent, room);
    if (resources === undefined) return false;
    checkLimit(grants.size + 1, MAX_AT_ONCE, "containers in one heartbeat");
    const spare = reusableAt(containers, grants.size);
    grants.push(books.containers.assign(request, agent, resources, isReusable(spare) ? spare : {}));
    this.served.push(request);
    if (room !== undefined) removeTaken(room, resources, request.demand.wanted);
    return true;
  }
}
