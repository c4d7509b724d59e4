// Who holds what. Every change moves totals, shares and quota consumption by its difference.
import { add, Cell, contains, copy, isEmpty, NOTHING, plus, seal, subtract, writable } from "../kernel/arithmetic.js";
import { flagsIn, scalarTotals, scalarTotalsWithout, withoutFlags } from "../kernel/queries.js";
import { assert } from "../model/assert.js";
import { RESERVED, SHARED } from "../model/descriptor.js";
import { freeOf } from "../resources/usage.js";
import type { Agent } from "./agent.js";
import { type Holding, Holdings } from "./holdings.js";
import { NOT_PLAIN, QuotaLedger } from "./quota.js";
import { Roles } from "./roles.js";
import { SharedVolumes } from "./shared-volumes.js";
import { Unwanted } from "./sieve.js";

export class Books {
  readonly unwanted = new Unwanted();
  readonly quota = new QuotaLedger(this.unwanted);
  readonly roles: Roles;
  private readonly byId = new Map<string, Agent>();
  readonly agents: ReadonlyMap<string, Agent> = this.byId;
  readonly holdings = new Holdings(this.agents);
  readonly volumes = new SharedVolumes();
  offerCount = 0;
  /** How many cycles have started. */
  cycle = 0;
  changedAgentCount = 0;
  private readonly scalars = new Cell();
  private readonly earlierScalars = new Cell();
  private readonly held = new Cell();
  private readonly unshared = new Cell();

  constructor(excluded: Cell) {
    this.roles = new Roles(this.quota, this.unwanted, excluded);
  }

  startCycle(): void {
    this.cycle++;
    this.changedAgentCount = 0;
  }

  /** If the cluster's sum overflows, nothing changes. */
  addAgent(agent: Agent, total: Cell): void {
    this.setTotal(agent, total);
    this.byId.set(agent.id, agent);
  }

  removeAgent(agent: Agent): void {
    assert(agent.firstHolding === undefined, "an agent is removed only once nothing is held there");
    this.setTotal(agent, NOTHING);
    this.byId.delete(agent.id);
    this.changedAgentCount--;
  }

  /** If the cluster's sum overflows, nothing changes. */
  setTotal(agent: Agent, total: Cell): void {
    const earlier = agent.total === NOTHING ? NOTHING : scalarTotals(agent.total, this.earlierScalars);
    this.roles.tree.changeTotals(earlier, scalarTotals(total, this.scalars));
    agent.total = seal(total);
    agent.flags = flagsIn(total);
    if (agent.reserved) this.quota.unreserve(agent.reserved);
    agent.reserved = agent.flags & RESERVED ? this.quota.reserve(total) : undefined;
    this.markStale(agent);
    this.markChanged(agent);
  }

  /** Worked out when the total has changed, and from then on kept by difference. */
  freeOn(agent: Agent): Cell {
    if (agent.isFreeStale) this.recomputeFree(agent);
    return agent.free;
  }

  /** The room is not kept up until a guarantee needs it. */
  startCountingRoom(): void {
    if (this.quota.room !== undefined) return;
    this.quota.room = new Cell();
    for (const agent of this.agents.values()) if (!agent.isFreeStale) this.quota.addRoom(agent.free);
  }

  /** Throws if usage of this much more could not be counted. */
  checkCountable(resources: Cell): void {
    plus(this.roles.root.usage, scalarTotals(resources, this.scalars), this.scalars);
  }

  /** Throws if offering all that is free could overflow, which takes agents that hold more than their totals. */
  checkOfferable(): void {
    const { root, tree } = this.roles;
    try {
      plus(root.usage, tree.totals, this.scalars);
    } catch {
      const sum = copy(root.usage, this.earlierScalars);
      for (const agent of this.agents.values()) {
        if (agent.isActive) add(sum, scalarTotals(this.freeOn(agent), this.scalars));
      }
    }
  }

  /** `resources` is part of what is free on the agent, and may be that very cell. */
  offer(holding: Holding, resources: Cell): void {
    const { agent } = holding;
    this.count(holding, resources, agent.flags, true);
    this.roles.countGrant(holding.client);
    this.quota.removeRoom(resources);
    if (resources === agent.free && !holding.isOffered && !(agent.flags & SHARED)) {
      swapOfferedAndFree(holding);
    } else {
      add((holding.offered = writable(holding.offered)), resources);
      subtract((agent.free = writable(agent.free)), withoutShared(resources, agent.flags, this.unshared));
    }
    this.setOffered(holding, true);
  }

  /** For resources that were in use before the agent was added. */
  recover(holding: Holding, resources: Cell): void {
    if (CHECKED) assert(holding.agent.isFreeStale, "usage is recovered before anything is free");
    this.count(holding, resources, flagsIn(resources), true);
    this.roles.countGrant(holding.client);
    if (holding.allocated === NOTHING) holding.allocated = seal(resources);
    else add((holding.allocated = writable(holding.allocated)), resources);
  }

  accept(holding: Holding, resources: Cell): void {
    add((holding.allocated = writable(holding.allocated)), resources);
    this.removeOffered(holding, resources);
  }

  decline(holding: Holding, resources: Cell): void {
    const flags = flagsIn(resources);
    const { agent } = holding;
    const isExact = !agent.isFreeStale && !agent.isOverdrawn && !(flags & SHARED);
    if (isExact && isEmpty(agent.free) && contains(resources, holding.offered)) {
      swapOfferedAndFree(holding);
      this.setOffered(holding, false);
    } else {
      this.removeOffered(holding, resources);
      this.addFree(agent, resources, flags);
    }
    this.letGo(holding, resources, flags);
  }

  release(holding: Holding, resources: Cell): void {
    const flags = flagsIn(resources);
    subtract((holding.allocated = writable(holding.allocated)), resources);
    this.addFree(holding.agent, resources, flags);
    this.letGo(holding, resources, flags);
  }

  /** Replaces part of an offer, and the agent's total, with what operations have made of them. */
  convert(holding: Holding, before: Cell, after: Cell, total: Cell): void {
    this.setTotal(holding.agent, total);
    subtract((holding.offered = writable(holding.offered)), before);
    this.count(holding, before, flagsIn(before), false);
    this.count(holding, after, flagsIn(after), true);
    add(holding.offered, after);
  }

  private markChanged(agent: Agent): void {
    this.unwanted.forget(agent);
    if (agent.changedInCycle === this.cycle) return;
    agent.changedInCycle = this.cycle;
    this.changedAgentCount++;
  }

  private markStale(agent: Agent): void {
    if (!agent.isFreeStale) this.quota.removeRoom(agent.free);
    agent.isFreeStale = true;
  }

  private recomputeFree(agent: Agent): void {
    if (agent.firstHolding === undefined) {
      agent.isOverdrawn = false;
      agent.free = agent.total;
    } else {
      const held = this.heldOn(agent);
      agent.isOverdrawn = !contains(agent.total, held);
      agent.free = freeOf(agent.total, held, agent.free);
    }
    agent.isFreeStale = false;
    this.quota.addRoom(agent.free);
  }

  private heldOn(agent: Agent): Cell {
    const held = copy(NOTHING, this.held);
    for (let holding = agent.firstHolding; holding !== undefined; holding = holding.nextOnAgent) {
      if (holding.isOffered) add(held, holding.offered);
      add(held, holding.allocated);
    }
    return withoutShared(held, flagsIn(held), held);
  }

  private setOffered(holding: Holding, isOffered: boolean): void {
    if (holding.isOffered !== isOffered) this.offerCount += isOffered ? 1 : -1;
    holding.isOffered = isOffered;
  }

  private removeOffered(holding: Holding, resources: Cell): void {
    subtract((holding.offered = writable(holding.offered)), resources);
    this.setOffered(holding, !isEmpty(holding.offered));
  }

  private addFree(agent: Agent, resources: Cell, flags: number): void {
    if (agent.isOverdrawn) this.markStale(agent);
    if (!agent.isFreeStale) add((agent.free = writable(agent.free)), withoutShared(resources, flags, this.unshared));
  }

  /** For resources that have gone from the holding to the agent. */
  private letGo(holding: Holding, resources: Cell, flags: number): void {
    const { agent, client } = holding;
    this.count(holding, resources, flags, false);
    if (!agent.isFreeStale) this.quota.addRoom(resources);
    this.markChanged(agent);
    if (!holding.isEmpty) return;
    this.holdings.close(holding);
    this.roles.prune(client);
  }

  /** The holding does not have the resources at this point, whether it is gaining or losing them. */
  private count({ client, agent }: Holding, resources: Cell, flags: number, isGained: boolean): void {
    const { tree } = this.roles;
    const scalars = scalarTotalsWithout(resources, SHARED, this.scalars);
    if (isGained) tree.charge(client, scalars);
    else tree.credit(client, scalars);

    const plain = flags & NOT_PLAIN ? scalarTotalsWithout(resources, NOT_PLAIN, scalars) : scalars;
    if (isGained) this.quota.hold(client.role.account!, plain);
    else this.quota.letGo(client.role.account!, plain);
    if (flags & SHARED) this.volumes.count(client, agent, resources, isGained);
  }
}

function withoutShared(resources: Cell, flags: number, into: Cell): Cell {
  return flags & SHARED ? withoutFlags(resources, SHARED, into) : resources;
}

/** An agent is usually offered whole and declined whole, and then its resources need not be copied at all. */
function swapOfferedAndFree(holding: Holding): void {
  const { agent, offered } = holding;
  holding.offered = agent.free;
  agent.free = offered;
}
