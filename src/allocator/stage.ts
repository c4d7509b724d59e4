// One pass over the agents, offering each to the roles and frameworks in order of share.
import type { Siblings } from "../fairness/siblings.js";
import type { Cell } from "../kernel/arithmetic.js";
import type { Agent } from "./agent.js";
import type { Books } from "./books.js";
import { Candidates } from "./candidates.js";
import type { Headroom } from "./headroom.js";
import type { NewOffers } from "./offers.js";
import type { Account } from "./quota.js";
import type { Client, Role, RoleTreeNode } from "./roles.js";
import { ANYONE, NOBODY, type Reach, RESERVERS, Sieve } from "./sieve.js";

export class Stage {
  private readonly books: Books;
  private readonly headroom: Headroom;
  private readonly offers: NewOffers;
  private readonly forGuarantees: boolean;
  private readonly candidates: Candidates;
  private readonly sieve: Sieve;
  private readonly positions: number[] = [];

  constructor(books: Books, headroom: Headroom, offers: NewOffers, forGuarantees: boolean) {
    this.books = books;
    this.headroom = headroom;
    this.offers = offers;
    this.forGuarantees = forGuarantees;
    this.candidates = new Candidates(books.quota, headroom, forGuarantees);
    this.sieve = new Sieve(books, headroom, this.candidates, forGuarantees);
  }

  run(agents: readonly Agent[]): void {
    const { sieve } = this;
    sieve.startStage();
    for (let i = sieve.next(agents, 0); i < agents.length; i = sieve.next(agents, i + 1)) {
      const agent = agents[i]!;
      const reach = sieve.startAgent(agent);
      if (reach === NOBODY) continue;
      agent.position = i;
      this.visit(agent, reach);
    }
  }

  private visit(agent: Agent, reach: Reach): void {
    const { tree, root } = this.books.roles;
    const roles = tree.ordered(root);
    let position = 0;
    for (; reach === ANYONE && position < roles.size; position++) {
      const role = roles.at(position) as Role;
      if (role.activeCount === 0) break;
      if (!this.sieve.takesPart(role)) continue;
      const hasReserved = agent.reserved !== undefined && reservesOn(agent, role.account!);
      if (hasReserved || this.sieve.mayServe(agent, role)) reach = this.visitRole(agent, role, hasReserved, reach);
    }
    if (reach === RESERVERS) this.visitReservers(agent, roles, position);
    else if (reach === ANYONE) this.sieve.tighten(roles);
  }

  /** Goes straight to the roles that have reservations here, in their order from position `from` on. */
  private visitReservers(agent: Agent, roles: Siblings<RoleTreeNode>, from: number): void {
    const reserved = agent.reserved!;
    const { positions } = this;
    let count = 0;
    for (let i = 0; i < reserved.length; i++) {
      const role = this.books.roles.byPath.get(reserved[i]!.account.role);
      const position = role !== undefined && this.sieve.takesPart(role) ? roles.positionOf(role) : -1;
      if (position < from) continue;
      let slot = count++;
      for (; slot > 0 && positions[slot - 1]! > position; slot--) positions[slot] = positions[slot - 1]!;
      positions[slot] = position;
    }
    let reach: Reach = RESERVERS;
    for (let i = 0; reach !== NOBODY && i < count; i++) {
      reach = this.visitRole(agent, roles.at(positions[i]!) as Role, true, reach);
    }
  }

  private visitRole(agent: Agent, role: Role, hasReserved: boolean, reach: Reach): Reach {
    // A guarantee serves only the frameworks of that very role.
    if (this.forGuarantees) return this.visitClients(agent, role, hasReserved, reach);
    const children = this.books.roles.tree.ordered(role);
    for (let i = 0; reach !== NOBODY && i < children.size; i++) {
      const child = children.at(i) as Role;
      if (child.activeCount === 0) break;
      if (child === role.own) reach = this.visitClients(agent, role, hasReserved, reach);
      else reach = this.visitRole(agent, child, hasReserved, reach);
    }
    return reach;
  }

  private visitClients(agent: Agent, role: Role, hasReserved: boolean, reach: Reach): Reach {
    const clients = this.books.roles.tree.ordered(role.own!);
    const reserver = hasReserved ? role : undefined;
    for (let i = 0; reach !== NOBODY && i < clients.size; i++) {
      const client = clients.at(i) as Client;
      if (client.activeCount === 0) break;
      const resources = this.candidates.offerFor(agent, client, reserver);
      if (resources === undefined) continue;
      this.grant(agent, client, resources);
      reach = this.sieve.afterGrant(agent);
      if (this.forGuarantees && !role.account!.hasUnmetGuarantee) break;
    }
    return reach;
  }

  private grant(agent: Agent, client: Client, resources: Cell): void {
    const { books } = this;
    const holding = books.holdings.open(agent, client);
    // The resources may be the agent's free cell, so they are copied before the books change that.
    this.offers.add(holding, resources, books.cycle);
    books.offer(holding, resources);
    books.quota.refresh();
    if (this.forGuarantees) this.headroom.grant(this.candidates.cut);
  }
}

function reservesOn({ reserved }: Agent, account: Account): boolean {
  for (let i = 0; i < reserved!.length; i++) if (reserved![i]!.account === account) return true;
  return false;
}
