// Who holds what. Every change moves totals, shares and quota consumption by its difference.
import { add, Cell, clone, contains, copy, isEmpty, NOTHING, overlaps, plus, subtract } from "../kernel/arithmetic.js";
import { flagsIn, quantitiesOf, withFlags } from "../kernel/queries.js";
import { RESERVED, SCALAR, SHARED } from "../model/descriptor.js";
import { type Agent, withoutShared } from "./agent.js";
import { type Holding, Holdings } from "./holdings.js";
import { NOT_PLAIN, QuotaLedger } from "./quota.js";
import { type Member, Roles, type RoleTreeNode } from "./roles.js";

const scalars = new Cell();
const earlierScalars = new Cell();
const volumes = new Cell();
const otherVolumes = new Cell();

export class Books {
  readonly agents = new Map<string, Agent>();
  readonly quota: QuotaLedger;
  readonly roles: Roles;
  readonly holdings = new Holdings(this.agents);
  offerCount = 0;
  /** How many cycles have started. */
  cycle = 0;
  changedAgentCount = 0;

  constructor(minAllocatable: readonly Cell[], excluded: Cell) {
    this.quota = new QuotaLedger(minAllocatable);
    this.roles = new Roles(this.quota, excluded);
  }

  /** Counts `total` in place of `earlier`. If the cluster's sum overflows, nothing changes. */
  changeTotal(agent: Agent, earlier: Cell, total: Cell): void {
    quantitiesOf(total, SCALAR, 0, scalars);
    if (earlier !== NOTHING) quantitiesOf(earlier, SCALAR, 0, earlierScalars);
    this.roles.tree.changeTotals(earlier === NOTHING ? NOTHING : earlierScalars, scalars);
    const reserved = flagsIn(total) & RESERVED ? this.quota.reserve(total) : undefined;
    if (agent.reserved) this.quota.unreserve(agent.reserved);
    agent.reserved = reserved;
    agent.setTotal(total);
    this.markChanged(agent);
  }

  markChanged(agent: Agent): void {
    agent.isFreeStale = true;
    if (agent.changedInCycle === this.cycle) return;
    agent.changedInCycle = this.cycle;
    this.changedAgentCount++;
  }

  /** Worked out at most once a change. */
  freeOf(agent: Agent): Cell {
    if (!agent.isFreeStale) return agent.free!;
    if (agent.free !== undefined) this.quota.removeRoom(agent.free);
    const free = agent.recomputeFree();
    this.quota.addRoom(free);
    return free;
  }

  /** Headroom is not kept up until a guarantee needs it. */
  startCountingRoom(): void {
    if (this.quota.room !== undefined) return;
    this.quota.room = new Cell();
    for (const { free } of this.agents.values()) if (free !== undefined) this.quota.addRoom(free);
  }

  /** Throws if usage of this much more could not be counted. */
  checkCountable(resources: Cell): void {
    plus(this.roles.root.usage, quantitiesOf(resources, SCALAR, 0, scalars), scalars);
  }

  /** `resources` is part of what is free on the agent, and may be that very cell. */
  offer(holding: Holding, resources: Cell): void {
    const { agent } = holding;
    this.hold(holding, resources, agent.flags);
    this.roles.countGrant(holding.member);
    this.addOffered(holding, resources);
    this.quota.removeRoom(resources);
    const taken = withoutShared(resources, agent.flags);
    if (taken === agent.free) copy(NOTHING, taken);
    else subtract(agent.free!, taken);
  }

  /** For resources that were in use before the agent was added. */
  recover(holding: Holding, resources: Cell): void {
    const flags = flagsIn(resources);
    const isFirst = holding.agent.held === undefined && !(flags & SHARED);
    if (isFirst) holding.agent.held = clone(resources);
    else holding.agent.hold(resources, flags);
    this.count(holding, resources, flags, true);
    this.roles.countGrant(holding.member);
    if (holding.allocated === undefined) holding.allocated = clone(resources);
    else add(holding.allocated, resources);
  }

  accept(holding: Holding, resources: Cell): void {
    add((holding.allocated ??= new Cell()), resources);
    this.removeOffered(holding, resources);
  }

  decline(holding: Holding, resources: Cell): void {
    this.removeOffered(holding, resources);
    this.letGo(holding, resources);
    this.closeIfEmpty(holding);
  }

  release(holding: Holding, resources: Cell): void {
    subtract(holding.allocated!, resources);
    this.letGo(holding, resources);
    this.closeIfEmpty(holding);
  }

  /** Replaces part of an offer with what an operation made of it. */
  convert(holding: Holding, before: Cell, after: Cell): void {
    this.removeOffered(holding, before);
    this.letGo(holding, before);
    this.hold(holding, after, flagsIn(after));
    this.addOffered(holding, after);
  }

  /** Whether anyone holds these shared volumes, apart from the copies in `own`. */
  isSharedElsewhere(agent: Agent, sharedVolumes: Cell, own: Cell): boolean {
    this.gatherVolumes(agent, this.roles.root);
    subtract(otherVolumes, own);
    return overlaps(otherVolumes, sharedVolumes);
  }

  private addOffered(holding: Holding, resources: Cell): void {
    add((holding.offered ??= new Cell()), resources);
    if (!holding.isOffered) this.offerCount++;
    holding.isOffered = true;
  }

  private removeOffered(holding: Holding, resources: Cell): void {
    const offered = holding.offered!;
    if (!contains(resources, offered)) return subtract(offered, resources);
    copy(NOTHING, offered);
    holding.isOffered = false;
    this.offerCount--;
  }

  private closeIfEmpty(holding: Holding): void {
    if (!holding.isEmpty) return;
    const { member } = holding;
    this.holdings.close(holding);
    this.roles.pruneMember(member);
  }

  /** Call this before the holding has the resources. */
  private hold(holding: Holding, resources: Cell, flags: number): void {
    this.count(holding, resources, flags, true);
    holding.agent.hold(resources, flags);
  }

  /** Call this after the holding has lost the resources. */
  private letGo(holding: Holding, resources: Cell): void {
    const flags = flagsIn(resources);
    this.count(holding, resources, flags, false);
    holding.agent.letGo(resources, flags);
    this.markChanged(holding.agent);
  }

  private count({ member, agent }: Holding, resources: Cell, flags: number, isGained: boolean): void {
    const { tree } = this.roles;
    quantitiesOf(resources, SCALAR, SHARED, scalars);
    if (isGained) tree.charge(member, scalars);
    else tree.credit(member, scalars);

    if (flags & NOT_PLAIN) quantitiesOf(resources, SCALAR, NOT_PLAIN, scalars);
    if (isGained) this.quota.consume(member.role.account!, scalars);
    else this.quota.giveBack(member.role.account!, scalars);
    if (flags & SHARED) this.countVolumes(member, agent, withFlags(resources, SHARED, 0, volumes), isGained);
  }

  /** A shared volume counts once for each node under which any copy of it is held. */
  private countVolumes(member: Member, agent: Agent, changed: Cell, isGained: boolean): void {
    for (let node: RoleTreeNode | undefined = member; node !== undefined; node = node.parent) {
      quantitiesOf(this.gatherVolumes(agent, node), 0, 0, earlierScalars);
      add(otherVolumes, changed);
      subtract(quantitiesOf(otherVolumes, 0, 0, scalars), earlierScalars);
      if (isEmpty(scalars)) return;
      if (isGained) add(node.usage, scalars);
      else subtract(node.usage, scalars);
    }
  }

  private gatherVolumes(agent: Agent, node: RoleTreeNode): Cell {
    copy(NOTHING, otherVolumes);
    for (let holding = agent.firstHolding; holding !== undefined; holding = holding.nextOnAgent) {
      let above: RoleTreeNode | undefined = holding.member;
      while (above !== undefined && above !== node) above = above.parent;
      if (above === undefined) continue;
      add(otherVolumes, withFlags(holding.offered ?? NOTHING, SHARED, 0, scalars));
      add(otherVolumes, withFlags(holding.allocated ?? NOTHING, SHARED, 0, scalars));
    }
    return otherVolumes;
  }
}
