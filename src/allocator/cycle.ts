// One allocation cycle: unmet guarantees first, then everyone by share.
import type { AgentOrder } from "./agent-order.js";
import type { Books } from "./books.js";
import { Headroom } from "./headroom.js";
import { CycleTimes } from "./metrics.js";
import { NewOffers, type Offer } from "./offers.js";
import { Stage } from "./stage.js";

export class Cycle {
  readonly times = new CycleTimes();
  private readonly books: Books;
  private readonly order: AgentOrder;
  private readonly headroom: Headroom;
  private readonly offers = new NewOffers();
  private readonly guarantees: Stage;
  private readonly shares: Stage;

  constructor(books: Books, order: AgentOrder) {
    this.books = books;
    this.order = order;
    this.headroom = new Headroom(books.quota);
    this.guarantees = new Stage(books, this.headroom, this.offers, true);
    this.shares = new Stage(books, this.headroom, this.offers, false);
  }

  /** The caller's array, which may be a proxy, is read before anything changes and written after everything has. */
  run(reuse: Offer[] | undefined): Offer[] {
    const { books, headroom } = this;
    this.offers.collect(reuse);
    books.checkOfferable();
    this.times.start();
    books.startCycle();
    headroom.startCycle();
    const agents = this.order.next();
    // The room counts every agent, so all must be up to date before the first is visited.
    for (let i = 0; headroom.isNeeded && i < agents.length; i++) books.freeOn(agents[i]!);
    books.unwanted.startCycle();
    this.guarantees.run(agents);
    this.shares.run(agents);
    this.times.stop();
    return this.offers.handOver();
  }
}
