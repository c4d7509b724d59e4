import { type Cell, clone } from "../kernel/arithmetic.js";
import { checkNewId, lookUp } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import type { Books } from "./books.js";
import type { Filters } from "./filters.js";
import { Framework, readSubscription, type Subscription } from "./framework.js";
import type { Holding } from "./holdings.js";
import { type Offer, offerOf } from "./offer.js";
import type { Member } from "./roles.js";

/** Frameworks as they come, change and go, and what that does to their offers and filters. */
export class Frameworks {
  addedCount = 0;
  private readonly byId = new Map<string, Framework>();
  private readonly books: Books;
  private readonly filters: Filters;

  constructor(books: Books, filters: Filters) {
    this.books = books;
    this.filters = filters;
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
    const offers = this.subscribe(framework, readSubscription({ roles: [] }));
    for (const member of [...framework.members.values()]) this.releaseAll(member.holdings.toArray());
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
    return framework.subscribedTo([]).flatMap((member) => this.withdraw(member));
  }

  suppress(id: string, roles: readonly string[]): void {
    for (const member of this.added(id).subscribedTo(roles)) this.setSuppressed(member, true);
  }

  revive(id: string, roles: readonly string[]): void {
    for (const member of this.added(id).subscribedTo(roles)) {
      this.filters.clear(member.filters);
      this.setSuppressed(member, false);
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
    const { framework } = holding.member;
    this.books.release(holding, resources);
    if (!framework.isAdded && framework.members.size === 0) this.byId.delete(framework.id);
  }

  /** None of the holdings may have anything offered. */
  releaseAll(holdings: readonly Holding[]): void {
    for (const holding of holdings) this.release(holding, clone(holding.allocated));
  }

  private added(id: string): Framework {
    const framework = this.known(id);
    return framework.isAdded ? framework : fail("UNKNOWN_ID", `framework ${show(id)} has not been added`);
  }

  private subscribe(framework: Framework, { roles, suppressed, takesGpus, refusedFlags }: Subscription): Offer[] {
    const dropped = framework.subscribedTo([]).filter(({ role }) => !roles.has(role.path));
    framework.takesGpus = takesGpus;
    framework.refusedFlags = refusedFlags;
    for (const role of roles) {
      const member = this.books.roles.join(framework, role);
      member.isSubscribed = true;
      if (member.isSuppressed && !suppressed.has(role)) this.filters.clear(member.filters);
      this.setSuppressed(member, suppressed.has(role));
    }
    return dropped.flatMap((member) => {
      const offers = this.withdraw(member);
      member.isSubscribed = false;
      this.setSuppressed(member, false);
      this.books.roles.pruneMember(member);
      return offers;
    });
  }

  private setActive(framework: Framework, isActive: boolean): void {
    framework.isActive = isActive;
    for (const member of framework.members.values()) this.books.roles.refreshActivity(member);
  }

  private setSuppressed(member: Member, isSuppressed: boolean): void {
    member.isSuppressed = isSuppressed;
    this.books.roles.refreshActivity(member);
  }

  private withdraw(member: Member): Offer[] {
    this.filters.clear(member.filters);
    return this.takeBack(member.holdings.toArray());
  }
}
