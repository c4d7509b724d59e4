import type { AgentOptions } from "../documents/agent-options.js";
import { writeAttributes } from "../formats/attributes.js";
import { type Cell, clone, contains, isEmpty, NOTHING, seal } from "../kernel/arithmetic.js";
import { maskOf } from "../kernel/queries.js";
import {
  checkArray,
  checkBoolean,
  checkObject,
  checkOneOf,
  checkOptions,
  checkSeconds,
  checkStrings,
  checkWeight,
  refuseArgument,
} from "../model/arguments.js";
import { GPUS, SHARED } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import type { FlatAttributes, OperationJSON } from "../model/json.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { checkReusable } from "../runtime/refill.js";
import { checkRole } from "../model/roles.js";
import type { LimitsLike } from "../resources/limits.js";
import { cellOf, ownCellOf, quantitiesCell } from "../resources/operands.js";
import { readOperations } from "../resources/operations.js";
import type { QuantitiesLike } from "../resources/quantities.js";
import { withoutAllocations } from "../resources/reservations.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { matchUsage } from "../resources/usage.js";
import { brief } from "../resources/value.js";
import { Clock } from "../runtime/clock.js";
import { keepSpecimen } from "../runtime/specimens.js";
import { AgentOrder } from "./agent-order.js";
import { Agents } from "./agents.js";
import { Books } from "./books.js";
import { Cycle } from "./cycle.js";
import { DeclineFilters } from "./filters.js";
import { Frameworks } from "./frameworks.js";
import { findHolding, type Holding } from "./holdings.js";
import { type AllocatorMetrics, roleMetrics } from "./metrics.js";
import { Issued, type Offer, type OfferLike } from "./offers.js";
import { admit, offerAfter, totalAfter } from "./operations.js";
import { type FrameworkSettings, readQuota, readSubscription } from "./settings.js";
import type { Usage } from "./usage.js";

/** How an `Allocator` decides. */
export interface AllocatorOptions {
  /** An offer must cover one of these in full. Default: `["cpus:0.01", "mem:32"]`. An empty list allows anything. */
  minAllocatable?: readonly QuantitiesLike[];
  /** Names that no share counts. */
  fairnessExclude?: readonly string[];
  /** Whether an agent that has gpus is offered only to frameworks with `GPU_RESOURCES`. Default: true. */
  filterGpus?: boolean;
  /** The clock for decline filters, in milliseconds. Default: a monotonic one. */
  now?: () => number;
  /** The order in which a cycle visits agents. Default: `"random"`, shuffled for each cycle. */
  agentOrder?: "random" | "added";
  /** A whole number that decides the random order. Default: 1. */
  seed?: number;
}

const OPTIONS = ["minAllocatable", "fairnessExclude", "filterGpus", "now", "agentOrder", "seed"];

interface Parts {
  readonly books: Books;
  readonly clock: Clock;
  readonly filters: DeclineFilters;
  readonly frameworks: Frameworks;
  readonly order: AgentOrder;
  readonly agents: Agents;
  readonly cycle: Cycle;
}

/** Mesos's hierarchical DRF allocator. No timers run: the caller decides when to allocate. */
export class Allocator {
  readonly #parts: Parts;

  constructor(options: AllocatorOptions = {}) {
    checkOptions(options, OPTIONS, "an Allocator's options");
    const { minAllocatable = ["cpus:0.01", "mem:32"], fairnessExclude = [], agentOrder = "random", seed = 1 } = options;
    const { filterGpus = true, now } = options;
    const clock = new Clock(now);
    checkBoolean(filterGpus, "filterGpus");
    checkArray(minAllocatable, "minAllocatable");
    checkStrings(fairnessExclude, "fairnessExclude");
    checkOneOf(agentOrder, ["random", "added"], "agentOrder");
    if (!Number.isInteger(seed)) refuseArgument("seed", "a whole number", seed);

    const minimums = Array.from(minAllocatable, (minimum) => seal(quantitiesCell(minimum)));
    const books = new Books(maskOf(quantitiesCell(Object.fromEntries(fairnessExclude.map((name) => [name, 1])))));
    const filters = new DeclineFilters(books, clock);
    const frameworks = new Frameworks(books, filters, minimums, filterGpus ? 0 : GPUS);
    const order = new AgentOrder(agentOrder === "random" ? seed : undefined);
    const agents = new Agents(books, frameworks, filters, order);
    this.#parts = { books, clock, filters, frameworks, order, agents, cycle: new Cycle(books, order) };
    keepSpecimen(busyAllocator);
  }

  /** Adds an active framework. What agents have reported it to use counts toward its share. */
  addFramework(id: string, settings: FrameworkSettings): void {
    this.parts.frameworks.add(id, readSubscription(settings));
  }

  /** Replaces all its settings. Returns the offers taken back from dropped roles. */
  updateFramework(id: string, settings: FrameworkSettings): Offer[] {
    return this.parts.frameworks.update(id, readSubscription(settings));
  }

  /** Frees all that it holds, even if it is known only from `used`. Returns the offers taken back. */
  removeFramework(id: string): Offer[] {
    return this.parts.frameworks.remove(id);
  }

  /** Lets it get offers again. */
  activateFramework(id: string): void {
    this.parts.frameworks.activate(id);
  }

  /** Stops its offers and clears its filters. Returns the offers taken back. */
  deactivateFramework(id: string): Offer[] {
    return this.parts.frameworks.deactivate(id);
  }

  /**
   * Adds an agent. `used` is what already runs there: it is matched to the total by name, and is never offered.
   * The options may be an agent from `readAgents`, whose `used` is held for the framework `""` in the role `"*"`.
   */
  addAgent(id: string, total: ResourcesLike, options?: AgentOptions<readonly Usage[] | Resources>): void {
    this.parts.agents.add(id, withoutAllocations(ownCellOf(total)), options);
  }

  /** Replaces the total, which may be less than is held. Offers stand, so the list is empty. */
  updateAgent(id: string, total: ResourcesLike): Offer[] {
    const { books, agents } = this.parts;
    const resources = withoutAllocations(ownCellOf(total));
    books.setTotal(agents.known(id), resources);
    return [];
  }

  /** Forgets the agent and all that is held there. Returns the offers taken back. */
  removeAgent(id: string): Offer[] {
    return this.parts.agents.remove(id);
  }

  /** Lets its resources be offered again. */
  activateAgent(id: string): void {
    this.parts.agents.known(id).isActive = true;
  }

  /** Stops offering its resources. Returns the offers taken back. */
  deactivateAgent(id: string): Offer[] {
    return this.parts.agents.deactivate(id);
  }

  /**
   * Runs one cycle and returns its new offers, one for each framework, role and agent.
   * With `reuse`, that array and the offers in it are overwritten, and nothing is allocated.
   */
  allocate(reuse?: Offer[]): Offer[] {
    const { filters, cycle } = this.parts;
    checkReusable(reuse);
    filters.expire();
    return cycle.run(reuse ?? undefined);
  }

  /** Turns an offer, or part of one, into an allocation. */
  accept(offer: OfferLike): void {
    const resources = resourcesOf(offer);
    const holding = this.offering(offer, resources);
    if (holding) this.parts.books.accept(holding, resources);
  }

  /** Frees an offer, or part of one, and keeps it from this framework for 1 second to 365 days, unless given 0. */
  decline(offer: OfferLike, refuseSeconds = 5): void {
    const { books, clock, filters } = this.parts;
    checkSeconds(refuseSeconds, "refuseSeconds");
    const now = refuseSeconds > 0 ? clock.read() : undefined;
    const resources = resourcesOf(offer);
    const holding = this.offering(offer, resources);
    if (!holding) return;
    if (now) filters.add(holding.client.filters, holding.agent, resources, now, refuseSeconds);
    books.decline(holding, resources);
  }

  /** Frees what was accepted or reported as used, or part of it. */
  release(offer: OfferLike): void {
    const named = resourcesOf(offer);
    const holding = this.holdingOf(offer);
    const allocated = holding?.allocated ?? NOTHING;
    const resources = holding?.isMatchedByName ? matchUsage(allocated, named) : named;
    if (!contains(allocated, resources)) refuseUnheld(offer, named, "allocated", allocated);
    if (!isEmpty(resources)) this.parts.frameworks.release(holding!, resources);
  }

  /**
   * Converts an offer, or part of one, and the agent's total. Returns the result, which stays offered.
   * It refuses the operations that a master would.
   */
  apply(offer: OfferLike, operations: OperationJSON | readonly OperationJSON[]): Offer {
    const read = readOperations(operations);
    const before = seal(resourcesOf(offer));
    const { frameworkId, role, agentId } = offer;
    const holding = this.offering({ frameworkId, role, agentId }, before);
    const admitted = admit(read, { role, takesShared: !((holding?.client.refusedFlags ?? 0) & SHARED) });
    const after = offerAfter(before, admitted);
    if (holding) this.parts.books.convert(holding, before, after, totalAfter(holding.agent, admitted, before));
    return { frameworkId, role, agentId, resources: new Resources(after) };
  }

  /** Stops offers in these roles, or in all its roles if none is named. */
  suppress(id: string, roles: readonly string[] = []): void {
    this.parts.frameworks.suppress(id, copyOfRoles(roles));
  }

  /** Undoes `suppress` and clears the filters of these roles, or of all. It does not activate the framework. */
  revive(id: string, roles: readonly string[] = []): void {
    this.parts.frameworks.revive(id, copyOfRoles(roles));
  }

  /** Sets what a role's share is divided by. Default: 1. */
  setWeight(role: string, weight: number): void {
    checkRole(role);
    checkWeight(weight);
    this.parts.books.roles.setWeight(role, weight);
  }

  /**
   * Replaces a top-level role's guarantees and limits. Giving neither removes its quota. A `QuotaConfig` is read too.
   */
  setQuota(role: string, quota: { guarantees?: QuantitiesLike; limits?: LimitsLike }): void {
    const { books } = this.parts;
    const read = readQuota(role, quota);
    books.quota.setQuota(role, read);
    if (read && !isEmpty(read.guarantees)) books.startCountingRoom();
  }

  /** The agent's total. */
  total(agentId: string): Resources {
    return new Resources(clone(this.parts.agents.known(agentId).total));
  }

  /** What is neither offered nor allocated there. Shared volumes are always available. */
  available(agentId: string): Resources {
    const { books, agents } = this.parts;
    return new Resources(clone(books.freeOn(agents.known(agentId))));
  }

  /** All that is offered to the framework in this role on this agent. */
  offered(frameworkId: string, role: string, agentId: string): Resources {
    return new Resources(clone(this.holding(frameworkId, role, agentId)?.offered ?? NOTHING));
  }

  /** All that the framework has accepted, or was reported to use, in this role on this agent. */
  allocated(frameworkId: string, role: string, agentId: string): Resources {
    return new Resources(clone(this.holding(frameworkId, role, agentId)?.allocated ?? NOTHING));
  }

  /**
   * The attributes that the agent was added with, and its `hostname` if it had one. They play no part in allocation.
   */
  attributes(agentId: string): FlatAttributes {
    return writeAttributes(this.parts.agents.known(agentId).attributes);
  }

  /** Counts, shares, quota use and cycle times. */
  metrics(): AllocatorMetrics {
    const { books, filters, frameworks, cycle } = this.parts;
    filters.expire();
    return {
      agents: books.agents.size,
      frameworks: frameworks.addedCount,
      offers: books.offerCount,
      filters: filters.count,
      changedAgents: books.changedAgentCount,
      roles: roleMetrics(books),
      cycles: cycle.times.summary(),
    };
  }

  private get parts(): Parts {
    return #parts in this ? this.#parts : refuseCopy("Allocator");
  }

  private holding(frameworkId: string, role: string, agentId: string): Holding | undefined {
    const { frameworks, agents } = this.parts;
    const client = frameworks.known(frameworkId).clients.get(role);
    if (client === undefined) checkRole(role);
    return findHolding(agents.known(agentId), client);
  }

  private holdingOf(offer: Holder): Holding | undefined {
    const { frameworkId, role, agentId } = offer;
    // An offer is usually the newest holding on its agent, and finding it so spares three lookups.
    const newest = this.parts.order.at(Issued.positionOf(offer))?.firstHolding;
    return newest?.isFor(frameworkId, role, agentId) ? newest : this.holding(frameworkId, role, agentId);
  }

  /** The holding that is offered these resources. Undefined if they are empty, when there is nothing to do. */
  private offering(offer: Holder, resources: Cell): Holding | undefined {
    const holding = this.holdingOf(offer);
    const offered = holding?.offered ?? NOTHING;
    if (!contains(offered, resources)) refuseUnheld(offer, resources, "offered", offered);
    return isEmpty(resources) ? undefined : holding;
  }
}

keepUnproxied(Allocator, "Allocator");

function busyAllocator(): unknown {
  const allocator = new Allocator({ now: () => 0.5 });
  allocator.addFramework("f", { roles: ["r"] });
  allocator.setQuota("r", { guarantees: "cpus:1" });
  for (const id of ["a", "b"]) allocator.addAgent(id, "cpus:1");
  const offers = allocator.allocate();
  allocator.decline(offers[0]!);
  return [allocator, offers];
}

type Holder = Omit<Offer, "resources">;

function resourcesOf(offer: OfferLike): Cell {
  checkObject(offer, "an offer");
  return withoutAllocations(cellOf(offer.resources));
}

function refuseUnheld({ frameworkId, role, agentId }: Holder, resources: Cell, state: string, held: Cell): never {
  const holder = `framework ${show(frameworkId)} in role ${show(role)} on agent ${show(agentId)}`;
  return fail("NOT_HELD", `${brief(resources)} is not ${state} to ${holder}, which has ${brief(held)}`);
}

/** A copy, so that none of the caller's code runs once the roles are being looked up. */
function copyOfRoles(roles: readonly string[]): string[] {
  checkArray(roles, "roles");
  return Array.from(roles);
}
