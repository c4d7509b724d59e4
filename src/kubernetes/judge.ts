// Puts a pod's rules in terms of all that the cluster holds, and keeps the counts that they go by.
import { NOTHING as NO_PORTS, overlaps } from "../kernel/arithmetic.js";
import { membersOf } from "../kernel/queries.js";
import { rethrowAt, show } from "../model/error.js";
import type { Lease } from "../placement/leases.js";
import type { Overseer, Placer } from "../placement/placer.js";
import type { Site } from "../placement/site.js";
import { Demand } from "../resources/demand.js";
import type { Wanted } from "../resources/wanted.js";
import { addCount, SteadyMap } from "../runtime/steady-map.js";
import { Admission } from "./admission.js";
import { Census } from "./census.js";
import { GATED, PodRules, podRulesOf } from "./demand.js";
import { AddressBook } from "./host-ports.js";
import { Neighbours, type Nominees } from "./neighbours.js";
import { NONE } from "./objects.js";
import { spellPod } from "./pod.js";
import { Resolution, Resolved } from "./resolution.js";
import { refuseToJudge, type RuleName } from "./rule-names.js";
import { NodeRule, NOTHING } from "./selectors.js";
import { Storage } from "./storage.js";
import type { Store } from "./store.js";
import { ORDINAL_LABELS } from "./templates.js";
import { claimsOf, Tenant } from "./tenant.js";

const NO_RUNTIME_CLASS = new NodeRule("runtimeClassMissing", NOTHING);
const DEVICE_CLASS_RESOURCE = "deviceclass.resource.kubernetes.io/";

export class Judge implements Overseer<Tenant> {
  readonly addresses = new AddressBook();
  readonly ignore: readonly RuleName[];
  /** How many placements there are of each named pod, besides the pod that was read. */
  readonly standIns = new SteadyMap<string, number>();
  /** Whether a pod of this name has been read, and has room on a node. */
  isHoused: (key: string) => boolean = () => false;
  private readonly nominees = new Set<Tenant>();
  /** How many pods have each extended resource through dynamic allocation. */
  private readonly dynamic = new SteadyMap<string, number>();
  private readonly servedByClasses: () => ReadonlySet<string>;
  private readonly placer: Placer<Tenant>;
  private readonly census: Census;
  private readonly neighbours: Neighbours;
  private readonly storage: Storage;
  private readonly admission: Admission;
  private readonly resolution: Resolution;
  private readonly lodgers = new WeakMap<PodRules, Tenant>();
  /** No ordinal of this StatefulSet below this is free, unless a pod has gone since. */
  private lastOrdinal: { of: unknown; ordinal: number } | undefined = undefined;

  constructor(placer: Placer<Tenant>, store: Store, siteOf: (id: string) => Site, ignore: readonly RuleName[]) {
    this.placer = placer;
    this.ignore = ignore;
    this.census = new Census(placer.leases.groups, store.Namespace);
    this.neighbours = new Neighbours(this.census, store.Namespace, placer.index);
    this.storage = new Storage(store, ({ id }) => this.mountersOn(siteOf(id)));
    this.admission = new Admission(store);
    this.resolution = new Resolution(ignore);
    this.servedByClasses = store.DeviceClass.derive((classes) => new Set(classes.map(([, name]) => name)));
  }

  resolve(demand: Demand): Demand {
    const given = podRulesOf(demand);
    if (given === undefined) return demand;
    try {
      const source = this.gather(given.origin.replicas ? this.nextReplica(given) : given);
      const affinity = this.resolution.end();
      const wanted = this.addresses.exactWanted(source.pod);
      return affinity === demand.affinity && wanted === demand.wanted ? demand : new Demand(wanted, affinity);
    } catch (error) {
      if (given.origin.name === undefined) throw error;
      return rethrowAt(`Pod ${show(given.origin.name)}`, error);
    }
  }

  holderOf(demand: Demand, { host }: Site): Tenant | undefined {
    const { affinity } = demand;
    const rules = affinity instanceof Resolved ? affinity.source : podRulesOf(demand);
    if (rules === undefined) return undefined;
    if (affinity instanceof Resolved && affinity.uses.length > 0) {
      const { claims, bindings } = this.storage.bind(affinity.uses, host);
      return new Tenant(rules, claims, bindings);
    }
    // Replicas that bind nothing can share one.
    let tenant = this.lodgers.get(rules);
    if (!tenant) this.lodgers.set(rules, (tenant = new Tenant(rules, claimsOf(rules.pod, rules.origin.name), NONE)));
    return tenant;
  }

  /** Addresses are forgotten only while no undo could bring their pods back. */
  tidy(): void {
    const { addresses, placer } = this;
    if (!addresses.isCrowded || placer.log.depth > 0) return;
    const leases = placer.sites.flatMap((site) => (site ? placer.leases.on(site) : []));
    addresses.keepOnly(leases.flatMap(({ holder }) => holder?.pod ?? []));
  }

  noteHeld(lease: Lease<Tenant>): void {
    const { holder: tenant, group, placement } = lease;
    const name = tenant?.residence?.hasName ? tenant.residence.key : undefined;
    if (placement.pod !== name) placement.pod = name;
    if (tenant === undefined) return;
    const { rules } = tenant;
    if (group)
      this.census.enroll(group, this.resolution.judges("podAntiAffinity", rules) ? rules.pod.antiAffinity : NONE);
    if (tenant.residence) tenant.lease = lease;
    this.count(tenant, lease.host.id, 1);
  }

  noteReleased(tenant: Tenant | undefined, site: Site): void {
    if (mayHavePorts(tenant)) this.keepPortsHeld(site);
    if (tenant === undefined) return;
    tenant.lease = this.lastOrdinal = undefined;
    this.count(tenant, site.host.id, -1);
  }

  /** Fills the resolution, and returns the pod's rules as they are once it is admitted. */
  private gather(given: PodRules): PodRules {
    const { resolution, neighbours } = this;
    const admitted = this.admission.admit(given.pod, resolution.judges("runtimeClassName", given));
    const source = admitted === undefined || admitted === given.pod ? given : new PodRules(admitted, given.origin);
    const { pod } = source;
    this.census.refresh();
    resolution.begin(source);
    this.checkJudgeable(source);
    const nominees = this.nominees.size === 0 ? NONE : this.listNominees();
    if (admitted === undefined) resolution.add(NO_RUNTIME_CLASS);
    if (pod.isGated && resolution.judges("schedulingGates")) resolution.add(GATED);
    if (pod.affinity.length > 0 && resolution.judges("podAffinity")) neighbours.addAffinity(resolution, pod);
    if (pod.antiAffinity.length > 0 && resolution.judges("podAntiAffinity"))
      neighbours.addAntiAffinity(resolution, pod);
    neighbours.addAversions(resolution, pod);
    if (pod.spreads.length > 0 && resolution.judges("topologySpreadConstraints"))
      neighbours.addSpreads(resolution, pod, nominees);
    if (nominees.length > 0 && !this.ignore.includes("podAntiAffinity"))
      neighbours.addNominees(resolution, pod, nominees);
    if (pod.mounts.length > 0 && resolution.judges("volumes")) this.storage.add(resolution, pod);
    if (source.origin.replicas && this.goesByOrdinal(source)) resolution.noteCopies("distinct");
    return source;
  }

  private checkJudgeable({ pod: { unjudged, wanted } }: PodRules): void {
    for (let i = 0; i < unjudged.length; i++)
      if (this.resolution.judges(unjudged[i]![0])) refuseToJudge(...unjudged[i]!);
    const name = this.dynamicNameIn(wanted);
    if (name !== undefined && this.resolution.judges("resourceClaims")) {
      refuseToJudge("resourceClaims", `${show(name)} is allocated dynamically in this cluster, which is not modelled`);
    }
  }

  private dynamicNameIn({ names }: Wanted): string | undefined {
    for (let i = 0; i < names.length; i++) {
      const { name } = names[i]!;
      // Only an extended resource has a slash.
      if (!name.includes("/")) continue;
      if (name.startsWith(DEVICE_CLASS_RESOURCE) || this.dynamic.has(name) || this.servedByClasses().has(name))
        return name;
    }
    return undefined;
  }

  /** The first whose pod has no room yet. */
  private nextReplica({ origin }: PodRules): PodRules {
    const replicas = origin.replicas!;
    let ordinal = this.lastOrdinal?.of === replicas ? this.lastOrdinal.ordinal : replicas.first;
    while (this.standIns.has(replicas.prefix + ordinal) || this.isHoused(replicas.prefix + ordinal)) ordinal++;
    this.lastOrdinal = { of: replicas, ordinal };
    return new PodRules(replicas.podAt(ordinal), { ...origin, name: replicas.prefix + ordinal });
  }

  private goesByOrdinal({ pod }: PodRules): boolean {
    if (pod.mounts.some(({ claimName, template }) => claimName && template)) return true;
    return ORDINAL_LABELS.some((key) => spellPod(pod).includes(key) || this.census.hasAversionOn(key));
  }

  private count(tenant: Tenant, node: string, change: 1 | -1): void {
    const { residence, rules } = tenant;
    this.storage.attachments.note(tenant, node, change);
    if (residence?.fate === "nominated") return void this.nominees[change > 0 ? "add" : "delete"](tenant);
    if (tenant.claims.length > 0) this.storage.note(tenant, change);
    if (residence !== undefined) for (const name of residence.dynamic) addCount(this.dynamic, name, change);
    else if (rules.origin.name !== undefined) addCount(this.standIns, rules.origin.name, change);
  }

  private listNominees(): Nominees {
    return Array.from(this.nominees, ({ lease, pod }) => ({ host: lease!.host, pod }));
  }

  private mountersOn(site: Site): Tenant[] {
    const tenants = this.placer.leases.on(site).map(({ holder }) => holder);
    return tenants.filter((one): one is Tenant => one !== undefined && one.claims.length + one.pod.disks.length > 0);
  }

  /** Pods that no scheduler bound may share a port, and then it is not free until the last of them has gone. */
  private keepPortsHeld(site: Site): void {
    for (let link = site.leases.first; link !== undefined; link = link.next) {
      const { holder, resources } = link.value as Lease<Tenant>;
      if (!mayHavePorts(holder)) continue;
      const ports = membersOf(resources);
      if (overlaps(site.free, ports)) site.restore(ports);
    }
  }
}

function mayHavePorts(tenant: Tenant | undefined): boolean {
  return tenant?.pod.wanted.fixed !== NO_PORTS;
}
