// One heartbeat: what the agent was kept for, and then the requests in line.
import { cutTo, reusableAt } from "../runtime/refill.js";
import { Pile } from "../runtime/pile.js";
import { isReusable } from "../placement/leases.js";
import { type FairAgent, NO_PROMISES } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { Container, Grant } from "./containers.js";
import { type Request, unlistIfServed } from "./requests.js";
import { RequestSearch } from "./search.js";

export class Heartbeats {
  private readonly books: FairBooks;
  private readonly maxAssign: number;
  private readonly search: RequestSearch;
  /** What this heartbeat has assigned so far, and for which requests. */
  private readonly grants = new Pile<Grant>();
  private readonly served = new Pile<Request>();

  constructor(books: FairBooks, maxAssign: number) {
    this.books = books;
    this.search = new RequestSearch(books);
    this.maxAssign = maxAssign;
  }

  /** Fills `containers`. If that fails midway, on an overflow or in the caller's code, all of it is undone. */
  run(agent: FairAgent, containers: Container[]): void {
    const { books, grants, served } = this;
    const { reservation, promises } = agent;
    books.queues.heartbeat++;
    try {
      this.fill(agent, containers);
      for (let i = 0; i < grants.size; i++) containers[i] = grants.at(i).container;
      cutTo(containers, grants.size, isReusable);
    } catch (error) {
      while (grants.size > 0) books.containers.unassign(served.pop()!, grants.pop()!);
      books.reservations.set(agent, reservation);
      agent.promises = promises;
      throw error;
    }
    grants.truncate(0);
    for (let request = served.pop(); request !== undefined; request = served.pop()) {
      unlistIfServed(request);
      books.starvation.review(request.app.parent);
    }
  }

  private fill(agent: FairAgent, containers: Container[]): void {
    const { queues, reservations, fitter } = this.books;
    if (!agent.site.isOpen) return;
    if (agent.promises !== NO_PROMISES && !this.keepPromises(agent, containers)) return;
    if (agent.reservation !== undefined && this.grants.size < this.maxAssign) {
      const isServed = this.serve(agent.reservation, agent, containers);
      if (!isServed && fitter.fitsTotal(agent.reservation, agent)) return;
      reservations.set(agent, undefined);
      if (isServed) return;
    }
    if (queues.root.changedAt >= agent.searchedAt) this.fillInOrder(agent, containers);
  }

  private fillInOrder(agent: FairAgent, containers: Container[]): void {
    const { books, search, grants, maxAssign } = this;
    let request: Request | undefined;
    while (grants.size < maxAssign && (request = search.first()) && this.serve(request, agent, containers));
    while (grants.size < maxAssign) {
      request = search.next(agent);
      if (request === undefined) return void (agent.searchedAt = books.queues.heartbeat);
      if (!this.serve(request, agent, containers)) return books.reservations.set(agent, request);
    }
  }

  /** Returns whether none is left. One that does not fit waits only for victims that have yet to be released. */
  private keepPromises(agent: FairAgent, containers: Container[]): boolean {
    const left = agent.promises.filter((request) => {
      if (this.grants.size === this.maxAssign) return true;
      return !this.serve(request, agent, containers) && request.count > 0 && agent.victimCount > 0;
    });
    agent.promises = left.length > 0 ? left : NO_PROMISES;
    return left.length === 0;
  }

  private serve(request: Request, agent: FairAgent, containers: Container[]): boolean {
    const resources = this.books.fitter.take(request, agent);
    if (resources === undefined) return false;
    const spare = reusableAt(containers, this.grants.size);
    const target = isReusable(spare) ? spare : {};
    this.grants.push(this.books.containers.assign(request, agent, resources, target));
    this.served.push(request);
    return true;
  }
}
