// Held placements. The caller gets a plain object, and a lease behind it remembers what was really placed.
import type { Rule } from "../constraints/rule.js";
import type { AttributeList } from "../formats/attributes.js";
import { type Cell, clone, copy, equals, NOTHING, seal } from "../kernel/arithmetic.js";
import { checkOptions, checkString, isFields, refuseArgument } from "../model/arguments.js";
import { Chain, Link } from "../runtime/chain.js";
import { fail, show } from "../model/error.js";
import { Existing } from "../runtime/existing.js";
import { checkDemand, type Demand } from "../resources/demand.js";
import { ownCellOf } from "../resources/operands.js";
import { Resources, resourcesFrom, type ResourcesLike } from "../resources/resources.js";
import { type Group, Groups } from "./groups.js";
import type { Host } from "./host.js";
import type { Site } from "./site.js";

/** Where a task goes, and the exact resources that it gets there. Release this very object, once. */
export interface Placement {
  agentId: string;
  resources: Resources;
  /** Undefined only if it was restored without one. */
  demand: Demand | undefined;
  /** "namespace/name", for a pod that a `KubernetesCluster` has read. */
  pod?: string | undefined;
}

/** A task that already runs. Give its demand for `maxPerValue` to count it. */
export interface RunningTask {
  agentId: string;
  resources: ResourcesLike;
  demand?: Demand | undefined;
}

/** @internal */
export const TASK_FIELDS = ["agentId", "resources", "demand", "pod"];

/** @internal */
export class Lease<Holder = unknown> implements Link<Lease> {
  readonly placement: Placement;
  resources = NOTHING;
  demand: Demand | undefined = undefined;
  /** Who handed it out. Undefined once it is released. */
  owner: Leases | undefined = undefined;
  host!: Host;
  /** Undefined when it holds no resources and only counts for its group. */
  site: Site | undefined = undefined;
  group: Group | undefined = undefined;
  /** For the policy above: whom it was granted to. */
  holder: Holder | undefined = undefined;
  /** How many placements it counts as. */
  copies = 1;
  /** Whether it is released, but an undo may hold it again. */
  isRecallable = false;
  // It is its own link in its site's chain, or else its host's, which spares an object for each placement.
  readonly value = this;
  previous: Link<Lease> | undefined = undefined;
  next: Link<Lease> | undefined = undefined;
  groupLink: Link<Lease> | undefined = undefined;

  constructor(placement: Placement) {
    this.placement = placement;
  }
}

class Leased extends Existing {
  readonly #lease: Lease;

  constructor(lease: Lease) {
    super(lease.placement);
    this.#lease = lease;
  }

  static leaseOf(object: unknown): Lease | undefined {
    if (typeof object !== "object" || object === null) return undefined;
    if (#lease in object) return object.#lease;
    // A proxy has no private fields, but Vue's says here what it stands for.
    const raw = (object as { __v_raw?: unknown }).__v_raw;
    return raw === object ? undefined : Leased.leaseOf(raw);
  }
}

/** @internal */
export function checkReusablePlacement(reuse: unknown): void {
  if (reuse != null && !isFields(reuse)) refuseArgument("reuse", "a released placement", reuse);
}

/** @internal `fields` are all that it may have. */
export function readRunningTask(
  task: RunningTask,
  fields: readonly string[] = TASK_FIELDS,
): { agentId: string; resources: Cell; demand: Demand | undefined } {
  // A placement may be restored elsewhere, with whatever its holder has noted on it.
  if (Leased.leaseOf(task) === undefined) checkOptions(task, fields, "a task to restore");
  const { agentId, demand } = task;
  checkString(agentId, "the agent id");
  if (demand !== undefined) checkDemand(demand, false);
  return { agentId, resources: ownCellOf(task.resources), demand };
}

/** @internal Whether `open` may overwrite this. Only a released placement may be. */
export function isReusable(reuse: unknown): reuse is object {
  const lease = Leased.leaseOf(reuse);
  return lease !== undefined && lease.owner === undefined && !lease.isRecallable && Object.isExtensible(reuse);
}

function chainOf(host: Host, site: Site | undefined): Chain<Lease> {
  return site === undefined ? (host.launched ??= new Chain()) : site.leases;
}

/** A take of plain scalars is just what was asked for, and then the placement can share the demand's cell. */
function sealedCopy(resources: Cell, demand: Demand | undefined): Cell {
  const asked = demand?.wanted.quantities;
  return asked !== undefined && (resources === asked || equals(resources, asked)) ? asked : seal(clone(resources));
}

/** @internal */
export class Leases<Holder = unknown> {
  readonly groups = new Groups();
  private isJudging = false;

  /** Whether the host passes every constraint of the demand. It may run a caller's `where`, which may throw. */
  admits(host: Host, demand: Demand): boolean {
    const { rules } = demand.affinity;
    if (rules.length === 0) return true;
    const group = this.groups.of(demand.groupSignature);
    for (let i = 0; i < rules.length; i++) if (!this.passes(host, rules[i]!, group)) return false;
    return true;
  }

  passes(host: Host, rule: Rule, group: Group | undefined): boolean {
    this.isJudging = true;
    try {
      return rule.admits(host, group);
    } finally {
      this.isJudging = false;
    }
  }

  /** Every public call that changes anything, or searches, starts with this. */
  checkNotJudging(): void {
    if (this.isJudging) fail("INVALID_OPERATION", "a where constraint must not call back into what it is judging for");
  }

  /** Changes a host, and moves its placements to the new values in their groups. */
  describe(host: Host, sites: readonly Site[], hostname: string, attributes: AttributeList): void {
    if (host.leaseCount === 0) return host.describe(hostname, attributes);
    const all = sites.reduce((found, { leases }) => found.concat(leases.toArray()), host.launched?.toArray() ?? []);
    for (const { group, groupLink } of all) group?.leave(groupLink!);
    host.describe(hostname, attributes);
    for (const { group, groupLink } of all) group?.join(groupLink!);
  }

  /** Records `resources` as held, and describes them in `target`. The site's own amounts are the caller's to change. */
  open(
    target: object,
    host: Host,
    site: Site | undefined,
    resources: Cell,
    demand: Demand | undefined,
    groupSignature = demand?.groupSignature,
  ): Lease<Holder> {
    const known = Leased.leaseOf(target);
    const lease = known ?? new Lease(target as Placement);
    const { placement } = lease;
    placement.agentId = host.id;
    if (known === undefined) {
      new Leased(lease);
      placement.resources = new Resources((lease.resources = sealedCopy(resources, demand)));
    } else {
      placement.resources = resourcesFrom(resources, placement.resources);
      lease.resources = copy(resources, lease.resources);
    }
    placement.demand = lease.demand = demand;
    chainOf(host, site).append(lease);
    return this.enter(lease, host, site, groupSignature);
  }

  /** Call it before the lease is closed. The function that it returns undoes that, once all since has been undone. */
  prepareRecall(lease: Lease<Holder>): () => Lease<Holder> {
    const { site, next, group } = lease;
    lease.isRecallable = true;
    return () => {
      lease.isRecallable = false;
      site!.restore(lease.resources);
      site!.leases.insertBefore(next, lease);
      return this.enter(lease, site!.host, site, group?.signature);
    };
  }

  /** The lease stands for one more placement. Its resources are the caller's to change. */
  addCopy(lease: Lease): void {
    lease.group?.leave(lease.groupLink!);
    lease.copies++;
    lease.group?.join(lease.groupLink!);
  }

  /** Holds the resources of a task that already runs. The placement shows them as they were given. */
  restore(
    target: object,
    site: Site,
    resources: Cell,
    demand: Demand | undefined,
    held = site.checkRestorable(resources),
  ): Lease<Holder> {
    site.restore(held);
    const lease = this.open(target, site.host, site, resources, demand);
    if (held !== resources) lease.resources = copy(held, lease.resources);
    return lease;
  }

  held(placement: unknown, what: string): Lease<Holder> {
    const lease = Leased.leaseOf(placement);
    if (lease?.owner === this) return lease as Lease<Holder>;
    const reason = !lease
      ? "is not one that was handed out, or is a copy"
      : lease.owner
        ? "is another's"
        : "is already released or lost";
    return fail(
      "NOT_HELD",
      `the ${what} (${lease ? `on agent ${show(lease.placement.agentId)}` : show(placement)}) ${reason}`,
    );
  }

  /** Oldest first. */
  on(site: Site): Lease<Holder>[] {
    return site.leases.toArray() as Lease<Holder>[];
  }

  /** Returns the placements on a site that is about to be removed. From now on they only count for their groups. */
  launch(site: Site): Placement[] {
    const placements: Placement[] = [];
    for (let link; (link = site.leases.first) !== undefined;) {
      placements.push(link.value.placement);
      site.leases.remove(link);
      chainOf(site.host, (link.value.site = undefined)).append(link);
    }
    return placements;
  }

  close(lease: Lease): void {
    lease.site?.giveBack(lease.resources);
    chainOf(lease.host, lease.site).remove(lease);
    lease.group?.leave(lease.groupLink!);
    lease.host.leaseCount--;
    // A released placement must not keep its cluster alive.
    lease.owner = lease.site = lease.group = lease.holder = lease.host = undefined!;
  }

  private enter(lease: Lease, host: Host, site: Site | undefined, groupSignature: string | undefined): Lease<Holder> {
    lease.owner = this;
    lease.host = host;
    lease.site = site;
    lease.group = this.groups.of(groupSignature);
    lease.group?.join((lease.groupLink ??= new Link(lease)));
    host.leaseCount++;
    return lease as Lease<Holder>;
  }
}
