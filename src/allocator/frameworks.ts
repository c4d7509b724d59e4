import { type Cell, clone } from "../kernel/arithmetic.js";
import { checkNewId, lookUp } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import type { Books } from "./books.js";
import type { DeclineFilters } from "./filters.js";
import { Framework, type Minimums } from "./framework.js";
import type { Holding } from "./holdings.js";
import { type Offer, offerOf } from "./offers.js";
import type { Client } from "./roles.js";
import type { Subscription } from "./settings.js";

/** Frameworks as they come, change and go, and what that does to their offers and filters. */
export class Frameworks {
  addedCount = 0;
  private readonly byId = new Map<string, Framework>();
  private readonly books: Books;
  private readonly filters: DeclineFilters;
  private readonly minAllocatable: Minimums;
  /** The flags that no framework needs a capability for. */
  private readonly openFlags: number;

  constructor(books: Books, filters: DeclineFilters, minAllocatable: Minimums, openFlags: number) {
    this.books = books;
    this.filters = filters;
    this.minAllocatable = minAllocatable;
    this.openFlags = openFlags;
  }

  /** Added, or known from what agents report it to use. */
  known(id: string): Framework {
    return lookUp(this.byId, id, "framework");
  }

  knownOrNew(id: string): Framework {
    let framework = this.byId.get(id);
    if (framework === undefined) this.byId.set(id, (framework = new Framework(id)));
    return framework;
  }

  add(id: string, subscription: Subscription): void {
    if (this.byId.get(id)?.isAdded !== false) checkNewId(this.byId, id, "framework");
    const framework = this.knownOrNew(id);
    framework.isAdded = framework.isActive = true;
    this.addedCount++;
    this.subscribe(framework, subscription);
  }

  update(id: string, subscription: Subscription): Offer[] {
    return this.subscribe(this.added(id), subscription);
  }

  remove(id: string): Offer[] {
    const framework = this.known(id);
    const offers = framework.subscribedTo([]).flatMap((client) => this.unsubscribe(client));
    for (const client of [...framework.clients.values()]) this.releaseAll(client.holdings.toArray());
    if (framework.isAdded) this.addedCount--;
    this.byId.delete(id);
    return offers;
  }

  activate(id: string): void {
    this.setActive(this.added(id), true);
  }

  deactivate(id: string): Offer[] {
    const framework = this.added(id);
    this.setActive(framework, false);
    return framework.subscribedTo([]).flatMap((client) => this.withdraw(client));
  }

  suppress(id: string, roles: readonly string[]): void {
    for (const client of this.added(id).subscribedTo(roles)) this.setSuppressed(client, true);
  }

  revive(id: string, roles: readonly string[]): void {
    for (const client of this.added(id).subscribedTo(roles)) {
      this.filters.clear(client.filters);
      this.setSuppressed(client, false);
    }
  }

  takeBack(holdings: readonly Holding[]): Offer[] {
    return holdings
      .filter(({ isOffered }) => isOffered)
      .map((holding) => {
        const offer = offerOf(holding, holding.offered);
        this.books.decline(holding, offer.resources.cell);
        return offer;
      });
  }

  release(holding: Holding, resources: Cell): void {
    const { framework } = holding.client;
    this.books.release(holding, resources);
    if (!framework.isAdded && framework.clients.size === 0) this.byId.delete(framework.id);
  }

  /** None of the holdings may have anything offered. */
  releaseAll(holdings: readonly Holding[]): void {
    for (const holding of holdings) this.release(holding, clone(holding.allocated));
  }

  private added(id: string): Framework {
    const framework = this.known(id);
    return framework.isAdded ? framework : fail("UNKNOWN_ID", `framework ${show(id)} has not been added`);
  }

  private subscribe(framework: Framework, { roles, suppressed, refusedFlags, minimums }: Subscription): Offer[] {
    const dropped = framework.subscribedTo([]).filter(({ role }) => !roles.has(role.path));
    for (const role of roles) {
      const client = this.books.roles.join(framework, role);
      client.isSubscribed = true;
      client.refusedFlags = refusedFlags & ~this.openFlags;
      client.minimums = minimums.get(role) ?? this.minAllocatable;
      if (client.isSuppressed && !suppressed.has(role)) this.filters.clear(client.filters);
      this.setSuppressed(client, suppressed.has(role));
    }
    return dropped.flatMap((client) => this.unsubscribe(client));
  }

  private unsubscribe(client: Client): Offer[] {
    const offers = this.withdraw(client);
    client.isSubscribed = false;
    this.setSuppressed(client, false);
    this.books.roles.prune(client);
    return offers;
  }

  private setActive(framework: Framework, isActive: boolean): void {
    framework.isActive = isActive;
    for (const client of framework.clients.values()) this.books.roles.refresh(client);
  }

  private setSuppressed(client: Client, isSuppressed: boolean): void {
    client.isSuppressed = isSuppressed;
    this.books.roles.refresh(client);
  }

  private withdraw(client: Client): Offer[] {
    this.filters.clear(client.filters);
    return this.takeBack(client.holdings.toArray());
  }
}
