// Room that is kept for a request: by a reservation, or by a promise that `preempt` has made.
import { add, Cell, change, subtract } from "../kernel/arithmetic.js";
import { covers, withName, withoutFlags } from "../kernel/queries.js";
import { choose, chooseMost, removeTaken } from "../kernel/take.js";
import { PERSISTENT } from "../model/descriptor.js";
import type { Pile } from "../runtime/pile.js";
import type { FairAgent } from "./agents.js";
import type { FairBooks } from "./books.js";
import type { App, Queue } from "./nodes.js";
import type { Request } from "./requests.js";

export class Holds {
  private readonly books: FairBooks;
  /** The fraction of the agents that one app may reserve. */
  private readonly fraction: number;
  private readonly scratch = {
    held: new Cell(),
    whole: new Cell(),
    part: new Cell(),
    drawn: new Cell(),
    amount: new Cell(),
  };

  constructor(books: FairBooks, fraction: number) {
    this.books = books;
    // Just under, since 0.07 × 100 is a little over 7 in doubles.
    this.fraction = fraction * (1 - 4 * Number.EPSILON);
  }

  reserve(agent: FairAgent, request: Request | undefined): void {
    const { queues, stamps } = this.books;
    const earlier = agent.reservation;
    agent.reservation = request;
    if (request !== undefined) request.app.reservationCount++;
    if (earlier === undefined) return;
    earlier.app.reservationCount--;
    stamps.noteRoom(agent, earlier.app);
    if (queues.apps.get(earlier.app.id) === earlier.app) stamps.noteChange(earlier.app);
  }

  promise(agent: FairAgent, request: Request): void {
    if (agent.reservation === request) this.reserve(agent, undefined);
    agent.promises.push(request);
    countPromise(request, 1);
  }

  /** Moves the agent's promises, last first, onto `withdrawn`. */
  withdrawPromises(agent: FairAgent, withdrawn?: Pile<Request>): void {
    for (let request = agent.promises.pop(); request !== undefined; request = agent.promises.pop()) {
      countPromise(request, -1);
      this.books.stamps.noteRoom(agent, request.app);
      withdrawn?.push(request);
    }
  }

  dropAll(agent: FairAgent): void {
    this.reserve(agent, undefined);
    this.withdrawPromises(agent);
  }

  /** Takes out of `room`, which is free on the agent, as much as it has of what the request needs. */
  holdBack({ demand: { wanted } }: Request, agent: FairAgent, room: Cell): void {
    const { held, whole, part, amount } = this.scratch;
    chooseMost(room, wanted, held);
    // Pieces may never add up to a disk or a run of ports. What it lacks, it awaits where an empty agent would give it.
    const isFussy = !wanted.isPlain && choose(agent.capacity, wanted, whole);
    for (let i = 0; isFussy && i < wanted.names.length; i++) {
      const name = wanted.names[i]!;
      // A volume comes on top of the amount of disk.
      const drawn = withoutFlags(withName(held, name, part), PERSISTENT, this.scratch.drawn);
      if (covers(drawn, withName(wanted.quantities, name, amount))) continue;
      subtract(held, part);
      add(held, withName(whole, name, part));
    }
    removeTaken(room, held, wanted);
  }

  mayReserve(app: App): boolean {
    return app.reservationCount < this.fraction * this.books.agents.size && this.books.shares.isShort(app);
  }

  /** Whether some app with a request, at or below the queue, may reserve. */
  mayReserveIn(queue: Queue): boolean {
    const { queues, shares, stamps } = this.books;
    if (this.fraction === 0 || queue.noReserversAt === stamps.version) return false;
    const children = queues.tree.ordered(queue);
    for (let i = 0; i < children.size && children.at(i).requestCount > 0; i++) {
      const child = children.at(i);
      if (queue.hasSubqueues ? this.mayReserveIn(child as Queue) : this.mayReserve(child as App)) return true;
      // Under every policy the apps that are short come first.
      if (!queue.hasSubqueues && !shares.isShort(child as App)) break;
    }
    stamps.noteNoReservers(queue);
    return false;
  }
}

function countPromise({ app, demand }: Request, sign: 1 | -1): void {
  app.promiseCount += sign;
  for (let queue = app.parent; queue.parent !== undefined; queue = queue.parent) {
    change(queue.promised, demand.wanted.quantities, sign);
  }
}
