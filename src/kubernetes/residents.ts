// The pods that were read. Each is held on its node whenever that node is there.
import { equals, NOTHING, plus, seal } from "../kernel/arithmetic.js";
import type { Fields } from "../model/arguments.js";
import type { Placer } from "../placement/placer.js";
import type { Site } from "../placement/site.js";
import type { Demand } from "../resources/demand.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { demandFor, type Origin, type PodRules } from "./demand.js";
import type { Judge } from "./judge.js";
import { labelLine, TERMINATING } from "./labels.js";
import { fieldsOf, keyOf, NONE, objectsOf, podIn, textOf } from "./objects.js";
import { type Pod, readPod, spellPod } from "./pod.js";
import { checkNoPodResize } from "./requests.js";
import { claimsOf, fateOf, type Residence, Tenant } from "./tenant.js";

/** Replicas share a demand, found by their labels. Far more of those than this are stale, or have one pod each. */
const FEW_SHARED = 1024;

let namelessCount = 0;

export class Residents {
  private readonly byKey = new SteadyMap<string, Tenant>();
  /** By node, those whose node is not there. */
  private readonly waiting = new SteadyMap<string, SteadyMap<string, Tenant>>();
  private readonly shared = new Map<string, { demand: Demand; signature: string }>();
  private readonly origin: Origin;
  private readonly placer: Placer<Tenant>;
  private readonly sites: SteadyMap<string, Site>;
  private readonly judge: Judge;

  constructor(placer: Placer<Tenant>, sites: SteadyMap<string, Site>, judge: Judge) {
    this.placer = placer;
    this.sites = sites;
    this.judge = judge;
    this.origin = { ignore: judge.ignore };
    judge.isHoused = (key) => this.byKey.get(key)?.lease !== undefined;
  }

  isAwaited(node: string): boolean {
    return this.waiting.has(node);
  }

  /** A pod that has ended, or is pending with no node kept for it, holds nothing and is not kept. */
  apply(object: Fields): void {
    const source = podIn(object);
    const { metadata, spec, status } = source;
    const name = keyOf(metadata);
    const bound = textOf(spec.nodeName, "nodeName");
    const isTerminating = metadata.deletionTimestamp != null;
    const node = bound || (isTerminating ? "" : textOf(status.nominatedNodeName, "nominatedNodeName"));
    if (node === "" || status.phase === "Succeeded" || status.phase === "Failed") return this.delete(name);
    if (!this.judge.ignore.includes("podResize")) checkNoPodResize(source);
    this.put({
      key: name ?? `pod ${namelessCount++}`,
      hasName: name !== undefined,
      node,
      demand: this.demandFor(readPod(source, bound ? "bound" : "stored")),
      fate: bound ? fateOf(metadata) : "nominated",
      isTerminating,
      dynamic: dynamicResourcesOf(status),
    });
  }

  /** `claims` are given for the copy of another pod. */
  put(residence: Residence, claims?: readonly string[]): void {
    const { key, demand } = residence;
    const earlier = this.byKey.get(key)?.residence;
    if (earlier !== undefined && isSame(earlier, residence)) return;
    if (earlier !== undefined) this.delete(key);
    const rules = demand.affinity as PodRules;
    const tenant = new Tenant(rules, claims ?? claimsOf(rules.pod, key), NONE, residence);
    this.placer.log.set(this.byKey, key, tenant);
    this.house(tenant);
  }

  delete(key: string | undefined): void {
    const tenant = key === undefined ? undefined : this.placer.log.set(this.byKey, key, undefined);
    if (tenant?.lease) this.placer.release(tenant.lease);
    else if (tenant) this.setWaiting(tenant, false);
  }

  /** The node has been added. */
  welcome(node: string): void {
    for (const tenant of this.placer.log.set(this.waiting, node, undefined)?.values() ?? NONE) this.house(tenant);
  }

  /** Their node has been removed. The cluster still holds them, unless they are to be forgotten with it. */
  displace(tenants: readonly (Tenant | undefined)[], areForgotten: boolean): void {
    for (const tenant of tenants) {
      if (tenant?.residence && !areForgotten) this.house(tenant);
      else this.noteReleased(tenant);
    }
  }

  /** The caller has released it. */
  noteReleased(tenant: Tenant | undefined): void {
    if (tenant?.residence) this.delete(tenant.residence.key);
    else this.keepRoomFor(tenant?.rules.origin.name);
  }

  /** Whether the pod of this name is pending, with room held for it. */
  isNominated(key: string | undefined): boolean {
    const tenant = key === undefined ? undefined : this.byKey.get(key);
    return tenant?.lease !== undefined && tenant.residence!.fate === "nominated";
  }

  /** The room that is held for a pod is its own to use. */
  withoutRoomFor<Result>(keys: readonly string[], work: () => Result): Result {
    for (const key of keys) if (this.isNominated(key)) this.placer.release(this.byKey.get(key)!.lease!);
    try {
      return work();
    } finally {
      for (const key of keys) this.keepRoomFor(key);
    }
  }

  /** `twins` are those that the clone already has on its nodes. */
  copyInto(other: Residents, twins: ReadonlyMap<Tenant, Tenant>): void {
    for (const [key, tenant] of this.byKey) {
      const twin = twins.get(tenant) ?? tenant.copy();
      other.byKey.set(key, twin);
      if (twin.lease === undefined) other.house(twin);
    }
  }

  private keepRoomFor(key: string | undefined): void {
    const tenant = key === undefined ? undefined : this.byKey.get(key);
    if (tenant?.residence!.fate === "nominated" && tenant.lease === undefined) this.house(tenant);
  }

  private house(tenant: Tenant): void {
    const { key, node, demand, fate, isTerminating } = tenant.residence!;
    const site = this.sites.get(node);
    if (site === undefined) return this.setWaiting(tenant, true);
    if (fate === "nominated" && this.judge.standIns.has(key)) return;
    const { quantities, amounts, fixed } = this.judge.addresses.exactWanted(tenant.pod);
    const resources = fixed === NOTHING ? quantities : seal(plus(amounts, fixed));
    const group = isTerminating ? demand.groupSignature! + labelLine(TERMINATING, "") : demand.groupSignature;
    site.restore(resources);
    // With no demand it joins no group, and so is counted by no rule.
    const shown = fate === "nominated" ? undefined : demand;
    this.placer.track(this.placer.leases.open({}, site.host, site, resources, shown, shown && group), tenant);
  }

  private setWaiting(tenant: Tenant, isWaiting: boolean): void {
    const { key, node } = tenant.residence!;
    const { log } = this.placer;
    const tenants = this.waiting.get(node) ?? new SteadyMap();
    log.set(tenants, key, isWaiting ? tenant : undefined);
    log.set(this.waiting, node, tenants.size > 0 ? tenants : undefined);
  }

  private demandFor(pod: Pod): Demand {
    const signature = spellPod(pod);
    const known = this.shared.get(pod.labels);
    if (known?.signature === signature && areSameAmounts(known.demand, pod)) return known.demand;
    if (this.shared.size > this.byKey.size / 4 + FEW_SHARED) this.shared.clear();
    const demand = demandFor(pod, this.origin);
    this.shared.set(pod.labels, { demand, signature });
    return demand;
  }
}

function areSameAmounts({ wanted }: Demand, { wanted: other }: Pick<Pod, "wanted">): boolean {
  return wanted === other || equals(wanted.quantities, other.quantities);
}

function isSame(a: Residence, b: Residence): boolean {
  if (a.node !== b.node || a.fate !== b.fate || a.isTerminating !== b.isTerminating) return false;
  if (a.dynamic.join() !== b.dynamic.join()) return false;
  const [first, second] = [a, b].map(({ demand }) => (demand.affinity as PodRules).pod) as [Pod, Pod];
  return (
    first === second ||
    (first.labels === second.labels && spellPod(first) === spellPod(second) && areSameAmounts(a.demand, second))
  );
}

function dynamicResourcesOf({ extendedResourceClaimStatus: status }: Fields): readonly string[] {
  if (status == null) return NONE;
  const mappings = objectsOf(fieldsOf(status, "extendedResourceClaimStatus").requestMappings, "requestMappings");
  return mappings.map(({ resourceName }) => textOf(resourceName, "resourceName"));
}
