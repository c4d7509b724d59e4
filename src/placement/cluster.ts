import { readAttributes } from "../formats/attributes.js";
import { clone } from "../kernel/arithmetic.js";
import { checkNewId, checkOptions, lookUp } from "../model/arguments.js";
import type { AttributesLike } from "../model/json.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { checkDemand, Demand } from "../resources/demand.js";
import { ownCellOf } from "../resources/operands.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { keepSpecimen } from "../runtime/specimens.js";
import { type Placement, readRunningTask, type RunningTask } from "./leases.js";
import { type PlaceAllOptions, Placer, readBatch } from "./placer.js";
import { Site } from "./site.js";
import type { AgentOptions } from "../documents/agent-options.js";
import type { Strategy } from "./strategies.js";

/** Agents that tasks are placed on directly, with no offers in between. */
export class Cluster {
  readonly #sites = new Map<string, Site>();
  readonly #placer: Placer;
  readonly #strategy: Strategy;

  /** The default strategy is `"first"`. Under each, ties go to the agent added first. */
  constructor(options: { strategy?: Strategy } = {}) {
    checkOptions(options, ["strategy"], "a Cluster's options");
    this.#strategy = options.strategy ?? "first";
    this.#placer = new Placer(this.#strategy, false);
    keepSpecimen(busyCluster);
  }

  /** Adds an agent with no placements. `addAgent(a.id, a.total, a)` takes one of `readAgents`'. */
  addAgent(id: string, total: ResourcesLike, options?: AgentOptions): void {
    const site = Site.ofAgent(id, total, options);
    checkNewId(this.sites, id, "agent");
    this.placer.add(site);
    this.sites.set(id, site);
  }

  /** Replaces the total. Placements stay, even if they now pass it. */
  updateAgent(id: string, total: ResourcesLike): void {
    const resources = ownCellOf(total);
    this.placer.setTotal(this.site(id), resources);
  }

  /** Replaces the attributes. Placements stay, and count under the new values. */
  setAttributes(agentId: string, attributes: AttributesLike): void {
    const list = readAttributes(attributes);
    const site = this.site(agentId);
    this.placer.describe(site.host, [site], site.host.hostname, list);
  }

  /** Returns the placements lost, which count as released. */
  removeAgent(id: string): Placement[] {
    const { placer } = this;
    const site = this.site(id);
    const lost = placer.evict(site);
    placer.remove(site);
    placer.trim();
    this.sites.delete(id);
    return lost;
  }

  /** The ids, in the order added. */
  agents(): string[] {
    return [...this.sites.keys()];
  }

  /** The agent's total. */
  total(id: string): Resources {
    return new Resources(clone(this.site(id).total));
  }

  /** The total less what is held, never negative. */
  available(id: string): Resources {
    return new Resources(clone(this.site(id).free));
  }

  /** The very objects that are held on the agent, oldest first. */
  placements(agentId: string): Placement[] {
    const leases = this.site(agentId).leases.toArray();
    return leases.map(({ placement }) => placement);
  }

  /**
   * Takes the demand from the agent that the strategy picks, or returns undefined if none fits.
   * A released placement given as `reuse` is overwritten and returned, and nothing is allocated.
   */
  place(demand: Demand, reuse?: Placement): Placement | undefined {
    checkDemand(demand);
    return this.placer.place(demand, reuse)?.placement;
  }

  /** Places each in turn, or with `together` all on one agent. If any does not fit, nothing is placed. */
  placeAll(demands: readonly Demand[], options?: PlaceAllOptions): Placement[] | undefined {
    const batch = readBatch(demands, options);
    return this.placer.placeAll(batch);
  }

  /**
   * Holds the resources of a task that already runs, as after a restart. What the agent does not have under the same
   * reservation is matched by name. Throws if one of its ports is held.
   */
  restore(task: RunningTask): Placement {
    const { agentId, resources, demand } = readRunningTask(task);
    return this.placer.restore(this.site(agentId), resources, demand).placement;
  }

  /** Gives back what was placed. It takes the very object that was handed out, once. */
  release(placement: Placement): void {
    const { placer } = this;
    placer.release(placer.leaseOf(placement));
  }

  /** How many times in a row `place` would succeed. */
  howMany(demand: Demand): number {
    checkDemand(demand);
    return this.placer.howMany(demand);
  }

  /** For each reason, such as a resource or an attribute, how many agents it rules out: of all, or of just one. */
  explain(demand: Demand, agentId?: string): Map<string, number> {
    checkDemand(demand);
    const { placer } = this;
    return agentId === undefined ? placer.explain(demand, []) : placer.explainAgent(demand, [this.site(agentId)]);
  }

  /** An independent copy, for asking what if. `placements` gives its own placement objects. */
  clone(): Cluster {
    const { sites } = this;
    const copy = new Cluster({ strategy: this.#strategy });
    for (const [id, site] of sites) {
      const twin = site.copy();
      copy.#sites.set(id, twin);
      copy.#placer.addCopy(twin, site);
    }
    return copy;
  }

  private get sites(): Map<string, Site> {
    return #sites in this ? this.#sites : refuseCopy("Cluster");
  }

  /** For calls that change anything or search. */
  private get placer(): Placer {
    if (!(#placer in this)) return refuseCopy("Cluster");
    this.#placer.checkNotJudging();
    return this.#placer;
  }

  private site(id: string): Site {
    return lookUp(this.sites, id, "agent");
  }
}

keepUnproxied(Cluster, "Cluster");

function busyCluster(): Cluster {
  const cluster = new Cluster();
  cluster.addAgent("a", "cpus:1");
  cluster.place(new Demand("cpus:1", { constraints: [{ attribute: "hostname", in: ["a"] }], spreadBy: "hostname" }));
  return cluster;
}
