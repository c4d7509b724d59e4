// One call of `preempt`. It plays the future out on the books, with victims gone and their room assigned, so that
// order, shares, `max` and constraints are judged as a heartbeat would judge them. It then undoes all that.
import { type Cell, contains, minus, NOTHING, plus } from "../kernel/arithmetic.js";
import { cappedTo, namesIn, quantitiesOf } from "../kernel/queries.js";
import type { FairBooks } from "./books.js";
import type { Container, Grant } from "./containers.js";
import type { App, Queue, QueueTreeNode } from "./nodes.js";
import { Rehearsal } from "./rehearsal.js";
import type { Request } from "./requests.js";
import { Rooms } from "./rooms.js";
import { LEAVES_APP_SHORT, QUEUE_HAS_NO_SURPLUS, type Room } from "./victims.js";

const MOST_HARM = { min: QUEUE_HAS_NO_SURPLUS, fair: LEAVES_APP_SHORT };
const NO_VICTIMS = -1;

export function preempt(books: FairBooks): Container[] {
  books.queues.checkPolicies(books.total);
  if (!books.starvation.isAnyStarved()) return [];
  const rehearsal = new Rehearsal(books);
  return rehearsal.run(() => new Planner(books, rehearsal).plan());
}

/** Makes room for one container after another, in policy order. */
class Planner {
  private readonly books: FairBooks;
  private readonly rehearsal: Rehearsal;
  private readonly rooms: Rooms;
  private readonly exhausted = new Set<QueueTreeNode>();
  /** Each app's requests that may yet be served, oldest last. */
  private readonly untried = new Map<App, Request[]>();
  /** The amounts that found no room, by all else that decided it. Larger ones will find none. */
  private readonly hopeless = new Map<string, Cell[]>();

  constructor(books: FairBooks, rehearsal: Rehearsal) {
    this.books = books;
    this.rehearsal = rehearsal;
    this.rooms = new Rooms(rehearsal);
  }

  plan(): void {
    while (this.serveOneIn(this.books.queues.root, []));
    for (const victim of [...this.rehearsal.named].reverse()) this.spareIfNeedless(victim);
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
    const requests = this.untried.get(app) ?? app.requests().reverse();
    this.untried.set(app, requests);
    while (requests.length > 0 && !starved.some((queue) => this.serve(requests.at(-1)!, queue))) requests.pop();
    return requests.length > 0;
  }

  private serve(request: Request, starved: Queue): boolean {
    const { rehearsal } = this;
    const { quantities } = request.demand.wanted;
    const debt = request.count > 0 && this.books.starvation.debtTo(starved, quantities);
    if (!debt) return false;
    const key = `${starved.path} ${request.app.parent.path} ${debt} ${request.counted.groupSignature} ${request.terms}`;
    if (this.hopeless.size > 0 && this.hopeless.get(key)?.some((failed) => contains(quantities, failed))) return false;
    const forMax: Grant[] = [];
    const room =
      this.getUnderMax(request, starved, MOST_HARM[debt], forMax) && this.findRoom(request, starved, MOST_HARM[debt]);
    if (!room) {
      for (const victim of forMax) rehearsal.spare(victim);
      this.hopeless.set(key, [...(this.hopeless.get(key) ?? []), quantities]);
      return false;
    }
    for (const victim of room.victims) rehearsal.name(victim);
    return rehearsal.assign(request, room.agent) !== undefined;
  }

  /** Names containers on any agent, and lists them in `named`, until the request would pass no `max`. */
  private getUnderMax({ app, demand }: Request, starved: Queue, mostHarm: number, named: Grant[]): boolean {
    const { quantities } = demand.wanted;
    for (;;) {
      const full = this.books.fitter.maxPassed(app.parent, quantities);
      if (full === undefined) return true;
      if (!full.max!.leaveRoomFor(quantities, starved.usage)) return false;
      const excess = excessOf(full, quantities);
      const room = this.rooms.find({
        key: `${starved.path} ${mostHarm} under ${full.path} ${namesIn(excess).join()}`,
        quantities: NOTHING,
        starved,
        mostHarm,
        isMet: () => !contains(excessOf(full, quantities), excess),
        mayBeMet: () => true,
      });
      if (room === undefined) return false;
      this.rehearsal.name(room.victims[0]!);
      named.push(room.victims[0]!);
    }
  }

  private findRoom(request: Request, starved: Queue, mostHarm: number): Room | undefined {
    const { fitter } = this.books;
    const { app, counted, pins } = request;
    return this.rooms.find(
      {
        key: `${starved.path} ${mostHarm} ${app.parent.hasMaxAround ? app.parent.path : ""} ${counted.signature}`,
        quantities: counted.wanted.quantities,
        starved,
        mostHarm,
        isMet: (agent) => fitter.take(request, agent) !== undefined,
        mayBeMet: ({ site, capacity }) => fitter.choose(counted, site, capacity) !== undefined,
      },
      pins?.flatMap(({ lane }) => [...lane.agents]),
    );
  }

  /** Later victims may have left enough over, on its agent or on others, for the containers that it was named for. */
  private spareIfNeedless(victim: Grant): void {
    const { books, rehearsal, rooms } = this;
    const { agent, app, lease } = victim;
    if (app.parent.hasMaxAround && books.fitter.maxPassed(app.parent, quantitiesOf(lease.resources))) return;
    const hasRoom = (): boolean => contains(agent.site.free, lease.resources);
    const movable = books.containers.on(agent).filter((grant) => {
      const request = rehearsal.assigned.get(grant);
      return request !== undefined && rooms.mayHaveFree(request.demand.wanted.quantities);
    });
    const displaced: Request[] = [];
    while (!hasRoom() && movable.length > 0) displaced.unshift(rehearsal.unassign(movable.pop()!));
    if (hasRoom()) {
      rehearsal.spare(victim);
      const moved = displaced.flatMap((request) => {
        const room = this.findRoom(request, books.queues.root, NO_VICTIMS);
        return (room && rehearsal.assign(request, room.agent)) ?? [];
      });
      if (moved.length === displaced.length) return;
      for (const grant of moved) rehearsal.unassign(grant);
      rehearsal.name(victim);
    }
    for (const request of displaced) rehearsal.assign(request, agent);
  }
}

/** How far these quantities would take the queue past its `max`. */
function excessOf({ usage, max }: Queue, quantities: Cell): Cell {
  const sum = plus(usage, quantities);
  return minus(sum, cappedTo(sum, NOTHING, max!));
}
