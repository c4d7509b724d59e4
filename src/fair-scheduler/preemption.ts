// One call of `preempt`. It plays the future out on the books, with victims gone and their room assigned, so that
// order, shares, `max` and constraints are judged as a heartbeat would judge them. It then undoes all that.
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { Container } from "./containers.js";
import { hasMaxAround, staysWithinMax } from "./max.js";
import type { App, Queue, QueueTreeNode } from "./nodes.js";
import { Rehearsal } from "./rehearsal.js";
import type { Request } from "./requests.js";
import { type Room, Rooms } from "./rooms.js";
import { Victims } from "./victims.js";

/** Each lists every agent. */
const MAX_RANKINGS = 128;

export function preempt(books: FairBooks): Container[] {
  const { queues, starvation } = books;
  if (![...queues.byPath.values()].some((queue) => starvation.isStarved(queue))) return [];
  const rehearsal = new Rehearsal(books);
  try {
    rehearsal.resume();
    new Planner(books, rehearsal).plan();
    rehearsal.spareNeedless();
  } finally {
    rehearsal.undo();
  }
  return rehearsal.commit();
}

/** Makes room for one container after another, in policy order. */
class Planner {
  private readonly books: FairBooks;
  private readonly rehearsal: Rehearsal;
  private readonly victims: Victims;
  private readonly exhausted = new Set<QueueTreeNode>();
  /** By demand and scope, each with how many of the rehearsal's assignments it has allowed for. */
  private readonly rankings = new Map<string, { readonly rooms: Rooms; seen: number }>();

  constructor(books: FairBooks, rehearsal: Rehearsal) {
    this.books = books;
    this.rehearsal = rehearsal;
    this.victims = new Victims(books, rehearsal.gainers);
  }

  plan(): void {
    while (this.serveOneIn(this.books.queues.root, []));
  }

  /** `around` lists the starved queues around this one, outermost first. */
  private serveOneIn(queue: Queue, around: readonly Queue[]): boolean {
    const { queues, starvation } = this.books;
    const starved = starvation.isStarved(queue) ? [...around, queue] : around;
    if (!queue.hasSubqueues && starved.length === 0) return false;
    const children = queues.tree.ordered(queue);
    for (let i = 0; i < children.size && children.at(i).requestCount > 0; i++) {
      const child = children.at(i);
      if (this.exhausted.has(child)) continue;
      const isServed = queue.hasSubqueues
        ? this.serveOneIn(child as Queue, starved)
        : this.serveOneOf(child as App, starved);
      if (isServed) return true;
      this.exhausted.add(child);
    }
    return false;
  }

  private serveOneOf(app: App, starved: readonly Queue[]): boolean {
    for (let request = app.oldestRequest; request !== undefined; request = request.newer) {
      for (const queue of request.count > 0 ? starved : []) {
        if (!this.books.starvation.isOwed(queue, request.demand.wanted.quantities)) continue;
        const room = this.findRoom(request, queue);
        if (room === undefined) continue;
        for (const victim of room.victims) this.rehearsal.name(victim);
        this.rehearsal.assign(request, room.agent);
        return true;
      }
    }
    return false;
  }

  private findRoom(request: Request, starved: Queue): Room | undefined {
    const { assigned } = this.rehearsal;
    const tryAgent = (agent: FairAgent): Room | undefined => {
      const victims = this.victims.find(agent, request, starved);
      return victims && { agent, victims };
    };
    const scope = `${this.scopeOf(request, starved)} ${request.demand.signature}`;
    let ranking = this.rankings.get(scope);
    if (ranking === undefined) {
      if (this.rankings.size === MAX_RANKINGS) this.rankings.clear();
      const rooms = this.victims.leastRooms(request);
      this.rankings.set(scope, (ranking = { rooms: new Rooms(rooms), seen: assigned.length }));
    }
    for (const changed of new Set(assigned.slice(ranking.seen).map(({ agent }) => agent))) {
      ranking.rooms.add(tryAgent(changed));
    }
    ranking.seen = assigned.length;
    return ranking.rooms.takeBest(tryAgent);
  }

  /**
   * Equal demands in one scope find the same room, so that many starved queues cost one pass over the agents. Who asks
   * matters only through a `max`, and through the queues that it shares with possible victims.
   */
  private scopeOf({ app, demand }: Request, starved: Queue): string {
    const { quantities, details, options } = demand.wanted;
    const mayBeLarger = details !== undefined || options.disk !== undefined;
    const mayPassMax = mayBeLarger ? hasMaxAround(app.parent) : !staysWithinMax(app.parent, quantities);
    if (mayPassMax) return `${app.parent.path} ${starved.path}`;
    let queue = starved;
    while (queue.parent !== undefined && !this.victims.holders.has(queue)) queue = queue.parent;
    return queue === starved ? `${queue.path} itself/` : queue.path;
  }
}
