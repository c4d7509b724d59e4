// Which containers on one agent must go for a request to fit there.
import { isAtOrBelow } from "../fairness/share-tree.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import { type Grant, grantsOn } from "./containers.js";
import type { App, Queue } from "./nodes.js";
import type { Request } from "./requests.js";
import { compareRooms, type Room } from "./rooms.js";

export class Victims {
  /** The queues that have a container which could be named. */
  readonly holders = new Set<Queue>();
  private readonly books: FairBooks;
  private readonly gainers: ReadonlySet<App>;
  /** Newest first. */
  private readonly candidates = new Map<FairAgent, Grant[]>();
  /** Each agent with its newest candidate alone, best first. */
  private readonly hopes: Room[] = [];

  /** `gainers` are the apps that room has been made for. They lose nothing. */
  constructor(books: FairBooks, gainers: ReadonlySet<App>) {
    this.books = books;
    this.gainers = gainers;
    for (const agent of books.agents.values()) {
      const candidates = grantsOn(agent).filter((grant) => this.isEligible(grant) && this.canBeSpared(grant));
      this.candidates.set(agent, candidates.reverse());
      if (candidates.length > 0) this.hopes.push({ agent, victims: candidates.slice(0, 1) });
      for (const { app } of candidates) {
        for (let queue = app.parent; queue.parent && !this.holders.has(queue); queue = queue.parent) {
          this.holders.add(queue);
        }
      }
    }
    this.hopes.sort(compareRooms);
  }

  /** The least that `find` could answer for each agent, which costs far less to know. */
  leastRooms(request: Request): Room[] {
    const free = [...this.candidates.keys()].filter((agent) => this.books.fitter.take(request, agent) !== undefined);
    return [...free.map((agent) => ({ agent, victims: [] })), ...this.hopes];
  }

  /**
   * The newest containers, none of them needless, whose going lets the request fit: none if it already does, and
   * undefined if no choice is allowed. They are all outside the starved queue.
   */
  find(agent: FairAgent, request: Request, starved: Queue): Grant[] | undefined {
    const { fitter, containers } = this.books;
    if (fitter.take(request, agent) !== undefined) return [];
    let candidates = this.candidates.get(agent)!;
    if (candidates.length === 0 || !fitter.choose(request.demand, agent.site, agent.capacity)) return undefined;
    candidates = candidates.filter((grant) => this.isEligible(grant) && !isAtOrBelow(grant.app, starved));
    for (;;) {
      const victims: Grant[] = [];
      let tooDear: Grant | undefined;
      try {
        if (!this.suspendEnough(candidates, request, victims)) return undefined;
        tooDear = victims.filter((victim) => this.isWronged(victim, starved)).pop();
      } finally {
        for (const victim of victims) containers.readmit(victim);
      }
      if (tooDear === undefined) return victims;
      candidates = candidates.filter(
        (grant) => grant !== tooDear && (grant.app !== tooDear.app || this.canBeSpared(grant, starved)),
      );
    }
  }

  /** Leaves those that it has suspended in `victims`, and returns whether the request then fits. */
  private suspendEnough(candidates: readonly Grant[], request: Request, victims: Grant[]): boolean {
    const { fitter, containers } = this.books;
    const fits = ({ agent }: Grant): boolean => fitter.take(request, agent) !== undefined;
    const isEnough = candidates.some((candidate) => {
      containers.suspend(candidate);
      victims.push(candidate);
      return fits(candidate);
    });
    // The last was needed. It may have made some before it needless.
    for (let i = victims.length - 2; isEnough && i >= 0; i--) {
      const victim = victims.splice(i, 1)[0]!;
      containers.readmit(victim);
      if (fits(victim)) continue;
      containers.suspend(victim);
      victims.splice(i, 0, victim);
    }
    return isEnough;
  }

  private isEligible({ app, isVictim }: Grant): boolean {
    return !isVictim && app.parent.preemption.preemptable && !this.gainers.has(app);
  }

  /** Whether this container could go, if no other did. */
  private canBeSpared(grant: Grant, starved?: Queue): boolean {
    const { containers, shares } = this.books;
    if (shares.isShort(grant.app)) return false;
    containers.suspend(grant);
    const isWronged = this.isWronged(grant, starved);
    containers.readmit(grant);
    return !isWronged;
  }

  /**
   * Whether a suspended container's app is now short, or a queue that loses by it could starve in turn: the two would
   * then preempt each other for ever.
   */
  private isWronged({ app }: Grant, starved: Queue | undefined): boolean {
    const { shares, starvation } = this.books;
    if (shares.isShort(app)) return true;
    for (let queue = app.parent; starved !== undefined && !isAtOrBelow(starved, queue); queue = queue.parent!) {
      if (starvation.isExposed(queue)) return true;
    }
    return false;
  }
}
