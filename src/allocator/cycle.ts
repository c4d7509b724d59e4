// One allocation cycle: unmet guarantees first, then everyone by share.
import type { Siblings } from "../fairness/siblings.js";
import { add, Cell, contains, copy, isEmpty, minus, NOTHING, overlaps } from "../kernel/arithmetic.js";
import { maskOf, quantitiesOf, withFlags } from "../kernel/queries.js";
import { GPUS, RESERVED, SCALAR } from "../model/descriptor.js";
import { cutTo, reusableAt } from "../model/refill.js";
import type { Agent } from "./agent.js";
import type { Books } from "./books.js";
import { eligiblePart, isAllocatable, QuotaCut } from "./candidate.js";
import type { Filters } from "./filters.js";
import { isReusable, type Offer, offerOf, Positioned } from "./offer.js";
import { type Account, NOT_PLAIN } from "./quota.js";
import type { Member, Role, RoleTreeNode } from "./roles.js";

const NO_OFFERS: Offer[] = [];
const scratch = new Cell();

export class Cycle {
  private readonly books: Books;
  private readonly filters: Filters;
  private readonly minAllocatable: readonly Cell[];
  private readonly minAllocatableNames = new Cell();
  private readonly quotaCut = new QuotaCut();
  private offers = NO_OFFERS;
  private offerCount = 0;
  private forGuarantees = false;
  private hasNeed = false;
  private areAllSaturated = false;

  // The agent being visited.
  private agent!: Agent;
  private position = 0;
  private visit = 0;
  private flags = 0;
  private isRemainderNew = false;
  /** The top-level role under which nobody can get any more of it. */
  private spentAccount: Account | undefined = undefined;
  private readonly positions: number[] = [];

  // The last candidate. Most roles would get the same one, so it is worked out again only for those that differ.
  private candidate = NOTHING;
  private candidateRole: Role | undefined = undefined;
  private candidateRefusedFlags = -1;
  private isCandidateCut = false;

  constructor(books: Books, filters: Filters, minAllocatable: readonly Cell[]) {
    this.books = books;
    this.filters = filters;
    this.minAllocatable = minAllocatable;
    for (const minimum of minAllocatable) {
      add(this.minAllocatableNames, minus(maskOf(minimum), this.minAllocatableNames));
    }
  }

  run(agents: readonly Agent[], offers: Offer[]): void {
    const { books } = this;
    books.cycle++;
    books.changedAgentCount = 0;
    this.offers = offers;
    this.offerCount = 0;
    books.quota.refresh();
    this.hasNeed = !isEmpty(copy(books.quota.need, this.quotaCut.need));
    if (books.roles.root.activeCount > 0) {
      // The headroom counts every agent, so all must be up to date before the first is visited.
      for (let i = 0; this.hasNeed && i < agents.length; i++) books.freeOf(agents[i]!);
      this.runStage(agents, true);
      books.quota.refresh();
      this.runStage(agents, false);
    }
    cutTo(offers, this.offerCount, isReusable);
    this.offers = NO_OFFERS;
    this.candidateRole = this.spentAccount = this.agent = undefined!;
  }

  private runStage(agents: readonly Agent[], forGuarantees: boolean): void {
    this.forGuarantees = forGuarantees;
    this.areAllSaturated = false;
    for (let i = 0; i < agents.length && (this.hasNeed || !forGuarantees); i++) {
      const agent = agents[i]!;
      if (!agent.isActive) continue;
      this.agent = agent;
      this.position = i;
      if (!this.hasMoreToOffer()) continue;
      this.visit++;
      this.spentAccount = undefined;
      this.flags = agent.flags;
      const { reserved } = agent;
      for (let part = 0; reserved !== undefined && part < reserved.length; part++) {
        reserved[part]!.account.reservedOnVisit = this.visit;
      }
      if (forGuarantees) this.visitGuarantees();
      else this.visitTopLevel();
    }
  }

  private hasMoreToOffer(): boolean {
    this.candidateRefusedFlags = -1;
    this.isRemainderNew = true;
    const free = this.books.freeOf(this.agent);
    return isAllocatable(free, this.minAllocatable) && (!this.forGuarantees || this.quotaCut.isNeeded(free));
  }

  private visitGuarantees(): void {
    const { tree, root } = this.books.roles;
    const roles = tree.ordered(root);
    for (let i = 0; i < roles.size; i++) {
      const role = roles.at(i) as Role;
      if (role.activeCount === 0) return;
      if (role.account!.hasUnmetGuarantee && role.own !== undefined && !this.visitMembers(role)) return;
    }
  }

  private visitTopLevel(): void {
    // Only what limits do not cover could still go to a saturated role.
    const skipsSaturated = this.books.quota.saturatedCount > 0 && !this.hasAllocatableBesidesPlain();
    if (skipsSaturated && this.areAllSaturated) return;
    const { tree, root } = this.books.roles;
    const roles = tree.ordered(root);
    let areAllSaturated = true;
    for (let i = 0; i < roles.size; i++) {
      const role = roles.at(i) as Role;
      if (role.activeCount === 0) break;
      if (skipsSaturated && role.account!.isSaturated) continue;
      areAllSaturated = false;
      if (!this.visitRole(role)) return;
      if (this.flags & RESERVED && this.hasOnlyReserved()) return this.visitReservers(roles, i);
    }
    this.areAllSaturated ||= areAllSaturated;
  }

  private hasOnlyReserved(): boolean {
    if (!this.isRemainderNew) return false;
    this.isRemainderNew = false;
    return !isAllocatable(withFlags(this.agent.free, 0, RESERVED, scratch), this.minAllocatable);
  }

  /** Goes straight to the roles that have reservations here, in their order after `position`. */
  private visitReservers(roles: Siblings<RoleTreeNode>, position: number): void {
    const reserved = this.agent.reserved!;
    const { positions } = this;
    let count = 0;
    for (let i = 0; i < reserved.length; i++) {
      const role = this.books.roles.byPath.get(reserved[i]!.account.role);
      const later = role === undefined || role.activeCount === 0 ? -1 : roles.positionOf(role);
      if (later <= position) continue;
      let slot = count++;
      for (; slot > 0 && positions[slot - 1]! > later; slot--) positions[slot] = positions[slot - 1]!;
      positions[slot] = later;
    }
    for (let i = 0; i < count; i++) if (!this.visitRole(roles.at(positions[i]!) as Role)) return;
  }

  private hasAllocatableBesidesPlain(): boolean {
    const free = this.agent.free;
    minus(free, withFlags(free, SCALAR, NOT_PLAIN, scratch), scratch);
    return overlaps(quantitiesOf(scratch, 0, 0, scratch), this.minAllocatableNames);
  }

  /** Each visit returns whether the agent has more to offer. */
  private visitRole(role: Role): boolean {
    const children = this.books.roles.tree.ordered(role);
    for (let i = 0; i < children.size; i++) {
      const child = children.at(i);
      if (child.activeCount === 0 || role.account === this.spentAccount) break;
      if (!(child === role.own ? this.visitMembers(role) : this.visitRole(child as Role))) return false;
    }
    return true;
  }

  private visitMembers(role: Role): boolean {
    const { flags, filters } = this;
    const members = this.books.roles.tree.ordered(role.own!);
    const account = role.account!;
    const candidateRole = account.quota !== undefined || account.reservedOnVisit === this.visit ? role : undefined;
    if (candidateRole !== this.candidateRole) this.candidateRefusedFlags = -1;
    this.candidateRole = candidateRole;

    for (let i = 0; i < members.size; i++) {
      const member = members.at(i) as Member;
      if (member.activeCount === 0) break;
      if (flags & GPUS && !member.framework.takesGpus) continue;
      const refusedFlags = flags & NOT_PLAIN ? member.framework.refusedFlags & flags : 0;
      if (refusedFlags !== this.candidateRefusedFlags) this.prepareCandidate(role, refusedFlags);
      if (this.candidate === NOTHING) {
        if (refusedFlags !== 0) continue;
        if (account.reservedOnVisit !== this.visit) this.spentAccount = account;
        break;
      } else if (!filters.refuses(member.filters)) {
        this.grant(member);
        if (!this.hasMoreToOffer()) return false;
      }
    }
    return true;
  }

  private prepareCandidate(role: Role, refusedFlags: number): void {
    const account = role.account!;
    const free = this.agent.free;
    let candidate = free;
    if ((this.flags & RESERVED) | refusedFlags) {
      candidate = eligiblePart(free, account.reservedOnVisit === this.visit ? role.roleKey : undefined, refusedFlags);
    }
    this.isCandidateCut = this.hasNeed || account.quota !== undefined;
    if (this.isCandidateCut) {
      candidate = this.quotaCut.cut(candidate, account, this.books.quota.room, this.forGuarantees);
    }
    if (candidate !== free && !isAllocatable(candidate, this.minAllocatable)) candidate = NOTHING;
    else this.filters.consider(this.agent, candidate);
    this.candidate = candidate;
    this.candidateRefusedFlags = refusedFlags;
  }

  private grant(member: Member): void {
    const { books, offers, candidate } = this;
    const holding = books.holdings.open(this.agent, member);
    if (holding.offeredInCycle === books.cycle) {
      add(offers[holding.offerIndex]!.resources.cell, candidate);
    } else {
      holding.offeredInCycle = books.cycle;
      holding.offerIndex = this.offerCount++;
      const offer = offerOf(holding, candidate, reusableAt(offers, holding.offerIndex));
      Positioned.note(offer, this.position);
      offers[holding.offerIndex] = offer;
    }
    books.offer(holding, candidate);
    if (!this.isCandidateCut) return;
    const account = member.role.account!;
    if (!this.forGuarantees) return books.quota.refresh();
    this.quotaCut.grant();
    this.hasNeed = !isEmpty(this.quotaCut.need);
    account.hasUnmetGuarantee = !contains(account.consumed, account.quota!.guarantees);
  }
}
