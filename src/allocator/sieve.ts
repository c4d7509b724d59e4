// Every way in which a cycle passes over an agent or a role. None of them changes what is offered.
import type { Siblings } from "../fairness/siblings.js";
import { GPUS } from "../model/descriptor.js";
import type { Agent } from "./agent.js";
import type { Books } from "./books.js";
import type { Candidates } from "./candidates.js";
import { ANY_AMOUNT, loosen } from "./framework.js";
import type { Headroom } from "./headroom.js";
import type { Role, RoleTreeNode } from "./roles.js";

/** The agents of which nobody could be offered anything, from one cycle to the next. */
export class Unwanted {
  /** An agent is one of them while it bears this stamp. */
  private stamp = 0;
  private stampAtStart = 0;

  startCycle(): void {
    this.stampAtStart = this.stamp;
  }

  /** It does not count if all were forgotten since the cycle began, for some roles were asked before that. */
  add(agent: Agent): void {
    agent.unwantedStamp = this.stampAtStart;
  }

  has(agent: Agent): boolean {
    return agent.unwantedStamp === this.stamp;
  }

  /** For a change to the agent: its total, what is free there, or its filters. */
  forget(agent: Agent): void {
    agent.unwantedStamp = -1;
  }

  /** For a change to who wants offers and on what terms, to a quota, to what is consumed under one, or to the room. */
  forgetAll(): void {
    this.stamp++;
  }
}

/** Who could still be offered something of an agent. */
export type Reach = typeof NOBODY | typeof RESERVERS | typeof ANYONE;
export const NOBODY = 0;
export const RESERVERS = 1;
export const ANYONE = 2;

/** Rules out, within one stage, an agent for all roles at once, and then a role for one agent. */
export class Sieve {
  private readonly books: Books;
  private readonly headroom: Headroom;
  private readonly candidates: Candidates;
  private readonly forGuarantees: boolean;
  /** Terms that refuse nothing which any role that takes part would take. Grants only make the roles' own stricter. */
  private readonly loosest = { refusedFlags: 0, minimums: ANY_AMOUNT, spentNames: 0 };
  private isTight = false;
  private hasTakers = false;
  /** The last role that this agent could not serve. Such roles tend to be alike, and to stand together. */
  private unserved: Role | undefined = undefined;

  constructor(books: Books, headroom: Headroom, candidates: Candidates, forGuarantees: boolean) {
    this.books = books;
    this.headroom = headroom;
    this.candidates = candidates;
    this.forGuarantees = forGuarantees;
  }

  startStage(): void {
    const { roles } = this.books;
    loosen(this.loosest, roles.summed(), true);
    this.loosest.spentNames = 0;
    this.hasTakers = roles.root.activeCount > 0;
    this.isTight = false;
  }

  /** The position of the next agent that needs a look, or past the end if none does. */
  next(agents: readonly Agent[], from: number): number {
    if (!this.hasTakers || (this.forGuarantees && !this.headroom.isNeeded)) return agents.length;
    const { unwanted } = this.books;
    while (from < agents.length && (unwanted.has(agents[from]!) || !agents[from]!.isActive)) from++;
    return from;
  }

  /** Starts on an agent. It counts as unwanted once the last stage has seen it, unless something there is granted. */
  startAgent(agent: Agent): Reach {
    if (!this.forGuarantees) this.books.unwanted.add(agent);
    this.unserved = undefined;
    return this.reachOf(agent);
  }

  afterGrant(agent: Agent): Reach {
    this.books.unwanted.forget(agent);
    this.isTight = false;
    return this.reachOf(agent);
  }

  takesPart({ activeCount, account, own }: Role): boolean {
    if (!this.forGuarantees) return activeCount > 0;
    return account!.hasUnmetGuarantee && own !== undefined && own.activeCount > 0;
  }

  /** For a role with no reservations on the agent. */
  mayServe(agent: Agent, role: Role): boolean {
    if (this.unserved !== undefined && areAlike(role, this.unserved)) return false;
    if (this.candidates.mayServe(agent, role, role.account!.spentNames)) return true;
    this.unserved = role;
    return false;
  }

  /** For when an agent has got through and been put to every role, so that going through them costs little more. */
  tighten(roles: Siblings<RoleTreeNode>): void {
    const { loosest } = this;
    if (this.isTight) return;
    this.isTight = true;
    this.hasTakers = false;
    for (let i = 0; i < roles.size && roles.at(i).activeCount > 0; i++) {
      const role = roles.at(i) as Role;
      if (!this.takesPart(role)) continue;
      loosen(loosest, role, !this.hasTakers);
      loosest.spentNames = (this.hasTakers ? loosest.spentNames : -1) & role.account!.spentNames;
      this.hasTakers = true;
    }
  }

  private reachOf(agent: Agent): Reach {
    const { loosest, candidates } = this;
    if (agent.flags & loosest.refusedFlags & GPUS) return NOBODY;
    const free = this.books.freeOn(agent);
    if (!candidates.renew(free, loosest.minimums)) return NOBODY;
    if (this.forGuarantees && !this.headroom.wantsAnyOf(free)) return NOBODY;
    if (candidates.mayServe(agent, loosest, loosest.spentNames)) return ANYONE;
    return agent.reserved === undefined ? NOBODY : RESERVERS;
  }
}

function areAlike(a: Role, b: Role): boolean {
  return (
    a.refusedFlags === b.refusedFlags && a.minimums === b.minimums && a.account!.spentNames === b.account!.spentNames
  );
}
