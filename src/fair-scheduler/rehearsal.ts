import { checkLimit } from "../model/limits.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { Container, Grant } from "./containers.js";
import type { Queue } from "./nodes.js";
import { MAX_AT_ONCE, type Request } from "./requests.js";
import { SHIELDED } from "./victims.js";

/** What one call of `preempt` has done to the books, with victims gone and their room assigned. */
export class Rehearsal {
  readonly assigned = new Map<Grant, Request>();
  readonly named = new Set<Grant>();
  /** The leaves that room has been made for. */
  readonly gainers = new Set<Queue>();
  /** For whoever keeps figures on the agents to empty. */
  readonly changed = new Set<FairAgent>();
  /** Those whose harm has grown lately, perhaps only because others were named. */
  readonly dearer: Grant[] = [];
  readonly books: FairBooks;

  constructor(books: FairBooks) {
    this.books = books;
  }

  /** Runs `plan` and undoes it, keeping only its victims and promises. Earlier ones count as gone and as kept. */
  run(plan: () => void): Container[] {
    const { containers, holds } = this.books;
    const agents = [...this.books.agents.values()];
    const earlier = agents.flatMap((agent) => (agent.victimCount > 0 ? containers.on(agent) : []));
    const namedEarlier = earlier.filter(({ isVictim }) => isVictim);
    let promises = agents.flatMap((agent) => agent.promises.toArray().map((request) => ({ request, agent })));
    for (const agent of agents) holds.withdrawPromises(agent);
    for (const victim of namedEarlier) containers.suspend(victim);
    try {
      for (const { request, agent } of promises) this.assign(request, agent);
      plan();
      promises = Array.from(this.assigned, ([{ agent }, request]) => ({ request, agent }));
    } finally {
      for (const [grant, request] of this.assigned) containers.unassign(request, grant);
      for (const victim of [...namedEarlier, ...this.named]) containers.readmit(victim);
      for (const { request, agent } of promises) holds.promise(agent, request);
    }
    for (const victim of this.named) containers.setVictim(victim, true);
    return Array.from(this.named, ({ container }) => container);
  }

  name(victim: Grant): void {
    this.books.containers.suspend(victim);
    this.named.add(victim);
    victim.harm = SHIELDED;
    this.changed.add(victim.agent);
  }

  spare(victim: Grant): void {
    this.books.containers.readmit(victim);
    this.named.delete(victim);
    this.changed.add(victim.agent);
    victim.harm = 0;
  }

  /** Spares them, and forgets what their going did to the harm of others since `dearer` was emptied. */
  takeBack(victims: readonly Grant[]): void {
    for (const victim of victims) this.spare(victim);
    for (const grant of victims.length > 0 ? this.dearer : []) {
      grant.harm = 0;
      this.changed.add(grant.agent);
    }
  }

  assign(request: Request, agent: FairAgent): Grant | undefined {
    const resources = this.books.fitter.take(request, agent);
    if (resources === undefined) return undefined;
    checkLimit(this.assigned.size + 1, MAX_AT_ONCE, "containers to make room for");
    const grant = this.books.containers.assign(request, agent, resources, {});
    this.assigned.set(grant, request);
    this.gainers.add(request.app.parent);
    this.changed.add(agent);
    return grant;
  }

  /** Returns whom it was for. */
  unassign(grant: Grant): Request {
    const request = this.assigned.get(grant)!;
    this.assigned.delete(grant);
    this.changed.add(grant.agent);
    this.books.containers.unassign(request, grant);
    return request;
  }
}
