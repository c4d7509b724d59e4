// One call of `preempt`. It plays the future out on the books, with victims gone and their room assigned, so that
// order, shares, `max` and constraints are judged as a heartbeat would judge them. It then undoes all that.
import { type Cell, contains, isEmpty, minus, NOTHING, plus } from "../kernel/arithmetic.js";
import { cappedTo, namesIn, quantitiesOf } from "../kernel/queries.js";
import { Clock } from "../runtime/clock.js";
import { keepSpecimen } from "../runtime/specimens.js";
import type { FairAgent } from "./agents.js";
import { FairBooks } from "./books.js";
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
  keepSpecimen(idleRoomMaker);
  const rehearsal = new Rehearsal(books);
  return rehearsal.run(() => new RoomMaker(rehearsal).plan());
}

const idleRoomMaker = (): RoomMaker => new RoomMaker(new Rehearsal(new FairBooks("drf", 0, new Clock())));

/** Makes room for one container after another, in policy order. */
class RoomMaker {
  private readonly books: FairBooks;
  private readonly rehearsal: Rehearsal;
  private readonly rooms: Rooms;
  private readonly exhausted = new Set<QueueTreeNode>();
  /** Each app's requests that may yet be served, oldest last. */
  private readonly untried = new Map<App, Request[]>();
  /** The starved queues that a request has found no room for. */
  private readonly thwarted = new Set<Queue>();

  constructor(rehearsal: Rehearsal) {
    this.books = rehearsal.books;
    this.rehearsal = rehearsal;
    this.rooms = new Rooms(rehearsal);
  }

  plan(): void {
    while (this.serveOneIn(this.books.queues.root, []));
    const { assigned, named } = this.rehearsal;
    const requests = [...new Set(assigned.values())];
    const movable = new Set(requests.filter(({ demand }) => this.rooms.mayHaveFree(demand.wanted.quantities)));
    for (const victim of [...named].reverse()) this.spareIfNeedless(victim, movable);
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
    const debt = request.count > 0 && this.books.starvation.debtTo(starved, request.demand.wanted.quantities);
    if (!debt) return false;
    const mostHarm = MOST_HARM[debt];
    if (this.thwarted.has(starved) && !request.pins && !this.hasRoomForAnyFloor(starved, mostHarm)) return false;
    const room = this.findRoomUnderMax(request, starved, mostHarm);
    if (!room) {
      this.thwarted.add(starved);
      return false;
    }
    for (const victim of room.victims) rehearsal.name(victim);
    return rehearsal.assign(request, room.agent) !== undefined;
  }

  /** The victims for a `max` are the cheapest on any agent, unless that leaves too few for the room itself. */
  private findRoomUnderMax(request: Request, starved: Queue, mostHarm: number): Room | undefined {
    const isOverMax = this.books.fitter.maxPassed(request.app.parent, request.demand.wanted.quantities) !== undefined;
    const onOneAgent = this.findRoom(request, starved, mostHarm, isOverMax);
    if (!isOverMax) return onOneAgent;
    const forMax: Grant[] = [];
    this.rehearsal.dearer.length = 0;
    const room = this.getUnderMax(request, starved, mostHarm, forMax) && this.findRoom(request, starved, mostHarm);
    if (room) return room;
    this.rehearsal.takeBack(forMax);
    return onOneAgent;
  }

  /** Names containers on any agent, and lists them in `named`, until the request would pass no `max`. */
  private getUnderMax({ app, demand }: Request, starved: Queue, mostHarm: number, named: Grant[]): boolean {
    const { quantities } = demand.wanted;
    for (;;) {
      const full = this.books.fitter.maxPassed(app.parent, quantities);
      if (full === undefined) return true;
      if (!full.max!.leaveRoomFor(quantities, starved.usage)) return false;
      const excess = excessOf(full, quantities);
      const key = `${starved.path} ${mostHarm} under ${full.path} ${namesIn(excess).join()}`;
      const isMet = (): boolean => !contains(excessOf(full, quantities), excess);
      const room = this.rooms.find({ key, starved, mostHarm, isMet });
      if (room === undefined) return false;
      this.rehearsal.name(room.victims[0]!);
      named.push(room.victims[0]!);
    }
  }

  private findRoom(request: Request, starved: Queue, mostHarm: number, isOverMax = false): Room | undefined {
    const { app, counted, pins } = request;
    // Siblings find the same room, unless one could take the other's containers.
    const isApart = mostHarm === MOST_HARM.min && !isEmpty(starved.usage);
    const scope = isApart ? starved.path : `${starved.parent?.path}/`;
    const key = `${scope} ${app.parent.hasMaxAround && app.parent.path} ${mostHarm} ${isOverMax} ${counted.signature}`;
    const isMet = (agent: FairAgent): boolean => this.books.fitter.take(request, agent) !== undefined;
    const agents = pins?.flatMap(({ lane }) => [...lane.agents]);
    return this.rooms.find({ key, starved, mostHarm, demand: counted, needs: counted.wanted, isMet }, agents);
  }

  /** A search that fails has tried every agent. This one can fail for all of the queue's requests at once. */
  private hasRoomForAnyFloor(starved: Queue, mostHarm: number): boolean {
    for (let i = 0; i < starved.floors.size; i++) {
      const needs = starved.floors.at(i);
      const { demand } = needs;
      const isMet = ({ site }: FairAgent): boolean => !!this.books.fitter.choose(demand!, site, site.free, needs);
      const key = `${starved.path} ${mostHarm} floor ${i}`;
      if (!demand || this.rooms.find({ key, starved, mostHarm, demand, needs, isMet })) return true;
    }
    return false;
  }

  /** Later victims may have left enough over, on its agent or on others, for the containers that it was named for. */
  private spareIfNeedless(victim: Grant, movable: ReadonlySet<Request | undefined>): void {
    const { books, rehearsal } = this;
    const { agent, app, lease } = victim;
    if (app.parent.hasMaxAround && books.fitter.maxPassed(app.parent, quantitiesOf(lease.resources))) return;
    const hasRoom = (): boolean => contains(agent.site.free, lease.resources);
    const isMovable = (grant: Grant): boolean => movable.has(rehearsal.assigned.get(grant));
    const grants = movable.size > 0 ? books.containers.on(agent).filter(isMovable) : [];
    const displaced: Request[] = [];
    while (!hasRoom() && grants.length > 0) displaced.unshift(rehearsal.unassign(grants.pop()!));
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
