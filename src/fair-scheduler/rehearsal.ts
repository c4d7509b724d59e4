import { type FairAgent, NO_PROMISES } from "./agents.js";
import type { FairBooks } from "./books.js";
import { type Container, type Grant, grantsOn } from "./containers.js";
import type { App } from "./nodes.js";
import type { Request } from "./requests.js";

/** What one call of `preempt` has done to the books. After `undo`, `commit` keeps only the victims and promises. */
export class Rehearsal {
  readonly assigned: { readonly request: Request; readonly agent: FairAgent; readonly grant: Grant }[] = [];
  readonly gainers = new Set<App>();
  private readonly books: FairBooks;
  private readonly namedEarlier: Grant[] = [];
  private readonly named = new Set<Grant>();

  constructor(books: FairBooks) {
    this.books = books;
  }

  /** What earlier calls named counts as gone, and what they promised as given. */
  resume(): void {
    const agents = [...this.books.agents.values()];
    for (const grant of agents.filter(({ victimCount }) => victimCount > 0).flatMap(grantsOn)) {
      if (!grant.isVictim) continue;
      this.books.containers.suspend(grant);
      this.namedEarlier.push(grant);
    }
    for (const agent of agents) for (const request of agent.promises) this.assign(request, agent);
  }

  name(victim: Grant): void {
    this.books.containers.suspend(victim);
    victim.isVictim = true;
    this.named.add(victim);
  }

  assign(request: Request, agent: FairAgent): void {
    const resources = this.books.fitter.take(request, agent);
    if (resources === undefined) return;
    this.gainers.add(request.app);
    this.assigned.push({ request, agent, grant: this.books.containers.assign(request, agent, resources, {}) });
  }

  /** A large victim may have left enough over for the containers that smaller ones were named for. */
  spareNeedless(): void {
    const { containers } = this.books;
    for (const victim of [...this.named].sort((a, b) => a.serial - b.serial)) {
      if (!containers.hasRoomToReadmit(victim)) continue;
      containers.readmit(victim);
      victim.isVictim = false;
      this.named.delete(victim);
    }
  }

  undo(): void {
    const { containers } = this.books;
    for (const { request, grant } of this.assigned) containers.unassign(request, grant);
    for (const victim of [...this.namedEarlier, ...this.named]) containers.readmit(victim);
    for (const victim of this.named) victim.isVictim = false;
  }

  commit(): Container[] {
    const promises = new Map<FairAgent, Request[]>();
    for (const { request, agent } of this.assigned) {
      request.wasPromised = true;
      if (!promises.get(agent)?.push(request)) promises.set(agent, [request]);
    }
    for (const agent of this.books.agents.values()) agent.promises = promises.get(agent) ?? NO_PROMISES;
    return Array.from(this.named, (victim) => {
      victim.isVictim = true;
      victim.agent.victimCount++;
      return victim.container;
    });
  }
}
