import { readAttributes } from "../formats/attributes.js";
import { clone } from "../kernel/arithmetic.js";
import { checkBoolean, checkFunction, checkNewId, checkOptions, lookUp } from "../model/arguments.js";
import { fail } from "../model/error.js";
import type { AttributesLike } from "../model/json.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import { checkDemand, Demand } from "../resources/demand.js";
import { ownCellOf } from "../resources/operands.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { keepSpecimen } from "../runtime/specimens.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { howMany, placeAll, type PlaceAllOptions, readBatch } from "./batches.js";
import { type Placement, readRunningTask, type RunningTask } from "./leases.js";
import { Placer } from "./placer.js";
import { Site } from "./site.js";
import type { AgentOptions } from "../documents/agent-options.js";
import type { Strategy } from "./strategies.js";

/** Agents that tasks are placed on directly, with no offers in between. */
export class Cluster {
  readonly #sites = new SteadyMap<string, Site>();
  readonly #placer: Placer;
  readonly #strategy: Strategy;

  /** The default strategy is `"first"`. Under each, ties go to the agent added first. */
  constructor(options: { strategy?: Strategy } = {}) {
    checkOptions(options, ["strategy"], "a Cluster's options");
    this.#strategy = options.strategy ?? "first";
    this.#placer = new Placer(this.#strategy);
    keepSpecimen(busyCluster);
  }

  /** Adds an agent with no placements. `addAgent(a.id, a.total, a)` takes one of `readAgents`'. */
  addAgent(id: string, total: ResourcesLike, options?: AgentOptions): void {
    const site = Site.ofAgent(id, total, options);
    checkNewId(this.sites, id, "agent");
    this.addSite(site);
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

  /** Nothing new is placed on an agent while it is not active. What runs there stays. */
  setActive(agentId: string, active: boolean): void {
    checkBoolean(active, "active");
    this.placer.setOpen(this.site(agentId), active);
  }

  /** Returns the placements lost, which count as released. */
  removeAgent(id: string): Placement[] {
    const { placer } = this;
    const site = this.site(id);
    const lost = placer.evict(site);
    placer.remove(site);
    placer.index.trim();
    placer.log.set(this.sites, id, undefined);
    return lost;
  }

  /** The ids, in the order added. */
  agents(): string[] {
    return this.placerToRead.sites.filter((site) => site !== undefined).map(({ host }) => host.id);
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

  /** Places all or none: in the order given or else the hardest first, or with `together` all on one agent. */
  placeAll(demands: readonly Demand[], options?: PlaceAllOptions): Placement[] | undefined {
    const batch = readBatch(demands, options);
    return placeAll(this.placer, batch);
  }

  /**
   * Holds the resources of a task that already runs, as after a restart. What the agent does not have under the same
   * reservation is matched by name. Throws if one of its ports is held.
   */
  restore(task: RunningTask): Placement {
    const { agentId, resources, demand } = readRunningTask(task);
    const { placer } = this;
    const site = this.site(agentId);
    const holder = demand && placer.overseer.holderOf?.(demand, site);
    return placer.track(placer.leases.restore({}, site, resources, demand), holder).placement;
  }

  /** Gives back what was placed. It takes the very object that was handed out, once. */
  release(placement: Placement): void {
    const { placer } = this;
    placer.release(placer.leases.held(placement, "placement"));
  }

  /** How many times in a row `place` would succeed. */
  howMany(demand: Demand): number {
    checkDemand(demand);
    return howMany(this.placer, demand);
  }

  /** For each reason, such as a resource or an attribute, how many agents it rules out: of all, or of just one. */
  explain(demand: Demand, agentId?: string): Map<string, number> {
    checkDemand(demand);
    const { survey, overseer } = this.placer;
    const resolved = overseer.resolve(demand);
    return agentId === undefined ? survey.explain(resolved) : survey.explainAgent(resolved, [this.site(agentId)]);
  }

  /**
   * Runs `work` and then undoes all that it did to the cluster, even if it throws. Placements that it released are held
   * again, as the same objects, and those that it made are released. Trials may nest.
   */
  trial<T>(work: () => T): T {
    checkFunction(work, "a trial's work");
    const { log, index } = this.placer;
    // What follows an await would come after the undoing.
    if ((work as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] === "AsyncFunction") refuseAsync();
    index.trim();
    const result = log.trial(work);
    return result instanceof Promise ? refuseAsync() : result;
  }

  /** An independent copy. `placements` gives its own placement objects. */
  clone(): Cluster {
    return this.copyInto(new Cluster({ strategy: this.strategy }), () => undefined);
  }

  /** @internal */
  protected get strategy(): Strategy {
    return #strategy in this ? this.#strategy : refuseCopy("Cluster");
  }

  /** @internal */
  protected get sites(): SteadyMap<string, Site> {
    return #sites in this ? this.#sites : refuseCopy("Cluster");
  }

  /** @internal For calls that change anything or search. */
  protected get placer(): Placer {
    const placer = this.placerToRead;
    placer.leases.checkNotJudging();
    return placer;
  }

  /** @internal */
  protected site(id: string): Site {
    return lookUp(this.sites, id, "agent");
  }

  /** @internal */
  protected addSite(site: Site): void {
    const { placer } = this;
    placer.add(site);
    placer.log.set(this.sites, site.host.id, site);
  }

  /** @internal Gives an empty cluster these agents, with placements of its own. */
  protected copyInto<Copy extends Cluster>(copy: Copy, twinOf: (holder: unknown) => unknown): Copy {
    const { placer } = copy;
    for (const site of this.placerToRead.sites) {
      if (site === undefined) continue;
      const twin = site.copy();
      copy.addSite(twin);
      for (const { resources, demand, group, holder } of site.leases.toArray()) {
        placer.track(placer.leases.open({}, twin.host, twin, resources, demand, group?.signature), twinOf(holder));
      }
    }
    return copy;
  }

  private get placerToRead(): Placer {
    return #placer in this ? this.#placer : refuseCopy("Cluster");
  }
}

function refuseAsync(): never {
  return fail("INVALID_ARGUMENT", "a trial's work must finish at once, and not with a promise");
}

keepUnproxied(Cluster, "Cluster");

function busyCluster(): Cluster {
  const cluster = new Cluster();
  cluster.addAgent("a", "cpus:1");
  cluster.place(new Demand("cpus:1", { constraints: [{ attribute: "hostname", in: ["a"] }], spreadBy: "hostname" }));
  return cluster;
}
