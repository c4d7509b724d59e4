// A Kubernetes cluster as a `Cluster`.
import type { AgentOptions } from "../documents/agent-options.js";
import { areSameAttributes, readAttributes } from "../formats/attributes.js";
import { equals } from "../kernel/arithmetic.js";
import { checkOptions, checkString, checkStrings, type Fields, isFields, isIterable } from "../model/arguments.js";
import { fail } from "../model/error.js";
import type { AttributesLike } from "../model/json.js";
import { keepUnproxied, refuseCopy } from "../model/opaque.js";
import type { PlaceAllOptions } from "../placement/batches.js";
import { Cluster } from "../placement/cluster.js";
import { Host } from "../placement/host.js";
import type { Placement, RunningTask } from "../placement/leases.js";
import type { Placer } from "../placement/placer.js";
import { Site } from "../placement/site.js";
import type { Strategy } from "../placement/strategies.js";
import { checkDemand, type Demand } from "../resources/demand.js";
import type { ResourcesLike } from "../resources/resources.js";
import { PodRules } from "./demand.js";
import { evictFrom } from "./drain.js";
import { checkKind, checkWhole, HOW_TO_DUMP, type Visitor, walk } from "./dump.js";
import { withHostPorts } from "./host-ports.js";
import { Judge } from "./judge.js";
import { keyIn, kindOf, readNode } from "./kinds.js";
import { readManifests } from "./manifests.js";
import { inObject, NONE } from "./objects.js";
import { type Plan, Planner, type Task } from "./planner.js";
import { Residents } from "./residents.js";
import { readIgnore } from "./rule-names.js";
import { copyStore, newStore, putInto, type Store, type StoredKind } from "./store.js";
import { isTaint, uncordoned } from "./taints.js";
import type { Tenant } from "./tenant.js";

/** How `readCluster` places and judges. */
export interface ReadClusterOptions {
  /** Default: `"spread"`, which is nearest to the scheduler. */
  strategy?: Strategy;
  /** Rules that are not judged, such as `"volumes"`. The answers may then be too hopeful. */
  ignore?: readonly string[];
}

/** How `drain` and `fit` may make room. */
export interface PlanOptions {
  /** A node. Copies of it are added for as long as another lets a stuck pod be placed. */
  addLike?: string;
}

interface State {
  readonly placer: Placer<Tenant>;
  readonly store: Store;
  readonly judge: Judge;
  readonly residents: Residents;
}

const HOSTNAME_LABEL = "kubernetes.io/hostname";

/**
 * Reads a List, a list of lists or an iterable of objects, or `{ nodes, pods, claims, … }`. Agent ids are node names,
 * and each bound pod that has not ended is a placement whose `demand` is that pod's.
 */
export function readCluster(input: object, options?: ReadClusterOptions): KubernetesCluster {
  const cluster = new KubernetesCluster(options);
  cluster.readWhole(input);
  return cluster;
}

/** What `readCluster` gives. Every method of `Cluster` judges `demandOf(pod)` by all that it holds. */
export class KubernetesCluster extends Cluster {
  readonly #state: State;

  /** An empty one. */
  constructor(options: ReadClusterOptions = {}) {
    checkOptions(options, ["strategy", "ignore"], "readCluster's options");
    super({ strategy: options.strategy ?? "spread" });
    const placer = this.placer as Placer<Tenant>;
    const store = newStore(placer.log);
    const judge = (placer.overseer = new Judge(placer, store, (id) => this.site(id), readIgnore(options.ignore)));
    this.#state = { placer, store, judge, residents: new Residents(placer, this.sites, judge) };
  }

  /** Takes an object, a watch event, a page, or whatever `readCluster` does. If it throws, nothing has changed. */
  apply(input: object): void {
    this.state.placer.log.attempt(() => walk(input, this.visitor()));
  }

  /** Forgets the object of this kind, namespace and name, or each of a list. A node's pods wait for it to return. */
  delete(object: object): void {
    const forget = this.visitor().delete;
    this.state.placer.log.attempt(() => walk(object, { list() {}, put: forget, delete: forget }));
  }

  /** Where the pods of these nodes would go if the nodes were cordoned and drained. It changes nothing. */
  drain(nodes: readonly string[], options?: PlanOptions): Plan {
    checkStrings(nodes, "the nodes to drain");
    const sites = Array.from(new Set(nodes), (node) => this.site(node));
    return this.plan(options, () => evictFrom(sites, this.state.placer));
  }

  /** Where the pods of parsed manifests, as from `helm template`, would go beside what runs. It changes nothing. */
  fit(manifests: object, options?: PlanOptions): Plan {
    return this.plan(options, () => readManifests(manifests, this.state.store));
  }

  /** @internal */
  override addAgent(id: string, total: ResourcesLike, options?: AgentOptions): void {
    super.addAgent(id, withHostPorts(total), options);
    this.state.residents.welcome(id);
  }

  /** @internal */
  override updateAgent(id: string, total: ResourcesLike): void {
    super.updateAgent(id, withHostPorts(total));
  }

  /** Replaces a node's labels. Its taints stay; `apply` the node to change those. */
  override setAttributes(agentId: string, attributes: AttributesLike): void {
    // A label is text, though it may look like a number.
    const given = readAttributes(attributes).map(({ name, value }) => ({ name, value: String(value) }));
    const site = this.site(agentId);
    const taints = site.host.attributes.filter(isTaint);
    this.state.placer.describe(site.host, [site], site.host.hostname, [...given, ...taints]);
  }

  /** As if the node and all its pods were deleted. */
  override removeAgent(id: string): Placement[] {
    const lost = this.placements(id);
    this.removeNode(id, true);
    return lost;
  }

  /** @internal */
  override placements(agentId: string): Placement[] {
    const leases = this.site(agentId).leases.toArray();
    return leases.flatMap(({ holder, placement }) =>
      (holder as Tenant | undefined)?.residence?.fate === "nominated" ? [] : placement,
    );
  }

  /** Releasing a pod that was read deletes it. */
  override release(placement: Placement): void {
    const { placer, residents } = this.state;
    const lease = placer.leases.held(placement, "placement");
    const { holder } = lease;
    placer.release(lease);
    residents.noteReleased(holder);
  }

  /** @internal */
  override place(demand: Demand, reuse?: Placement): Placement | undefined {
    return this.state.residents.isNominated(nameOf(demand))
      ? this.placeNominated(demand, reuse)
      : super.place(demand, reuse);
  }

  /** @internal */
  override placeAll(demands: readonly Demand[], options?: PlaceAllOptions): Placement[] | undefined {
    return this.inOwnRoom(Array.isArray(demands) ? demands : NONE, () => super.placeAll(demands, options));
  }

  /** @internal */
  override restore(task: RunningTask): Placement {
    return this.inOwnRoom([task?.demand], () => super.restore(task));
  }

  /** @internal */
  override howMany(demand: Demand): number {
    return this.inOwnRoom([demand], () => super.howMany(demand));
  }

  /** @internal */
  override explain(demand: Demand, agentId?: string): Map<string, number> {
    return this.inOwnRoom([demand], () => super.explain(demand, agentId));
  }

  /** An independent copy, with all the objects. */
  override clone(): KubernetesCluster {
    const { store, judge, residents } = this.state;
    const copy = new KubernetesCluster({ strategy: this.strategy, ignore: judge.ignore });
    const twins = new Map<Tenant, Tenant>();
    copyStore(store, copy.#state.store);
    judge.addresses.copyInto(copy.#state.judge.addresses);
    this.copyInto(copy, (holder) => {
      const tenant = holder as Tenant | undefined;
      return tenant?.residence ? twins.set(tenant, tenant.copy()).get(tenant) : tenant;
    });
    residents.copyInto(copy.#state.residents, twins);
    return copy;
  }

  /** @internal A failure leaves the cluster half read. */
  readWhole(input: object): void {
    const kinds = new Set<string>();
    const visitor = this.visitor();
    if (isFields(input) && !isIterable(input) && input.kind != null && input.items === undefined) {
      checkKind(input, undefined);
      fail("UNKNOWN_DOCUMENT", `this is no list; ${HOW_TO_DUMP}`);
    }
    checkWhole(
      walk(input, {
        ...visitor,
        list: (kind) => (kinds.add(kind), visitor.list(kind)),
        put: (kind, object) => (kinds.add(kind), visitor.put(kind, object)),
      }),
    );
    if (kinds.size > 0 && !kinds.has("Node")) fail("UNKNOWN_DOCUMENT", `there are no nodes; ${HOW_TO_DUMP}`);
  }

  private get state(): State {
    if (!(#state in this)) return refuseCopy("KubernetesCluster");
    const { placer, judge } = this.#state;
    placer.leases.checkNotJudging();
    judge.tidy();
    return this.#state;
  }

  private visitor(): Visitor {
    const { store, residents } = this.state;
    const put = (name: string, object: Fields): void => {
      const kind = kindOf(name, object);
      if (kind === "Pod") residents.apply(object);
      else if (kind === "Node") this.putNode(keyIn(kind, object), object);
      else if (kind !== undefined) {
        putInto(store, kind, keyIn(kind, object), object, false);
        store[kind].setKnown();
      }
    };
    const forget = (name: string, object: Fields): void => {
      const kind = kindOf(name, object);
      if (kind === undefined) return;
      const key = keyIn(kind, object);
      if (kind === "Pod") residents.delete(key);
      else if (kind !== "Node") store[kind].set(key, undefined);
      else if (this.sites.has(key)) this.removeNode(key, false);
    };
    return {
      list: (kind) => Object.hasOwn(store, kind) && store[kind as StoredKind].setKnown(),
      put: (kind, object) => inObject(object, kind, put),
      delete: (kind, object) => inObject(object, kind, forget),
    };
  }

  private putNode(name: string, node: Fields): void {
    const { placer, residents } = this.state;
    const { total, attributes } = readNode(node);
    const site = this.sites.get(name);
    if (site === undefined) {
      this.addSite(new Site(new Host(name, name, attributes), total));
      return residents.welcome(name);
    }
    // Most events of a node change only its conditions.
    if (!equals(site.total, total)) placer.setTotal(site, total);
    if (!areSameAttributes(site.host.attributes, attributes)) placer.describe(site.host, [site], name, attributes);
  }

  private removeNode(name: string, forgetsPods: boolean): void {
    const { placer, residents } = this.state;
    const tenants = placer.leases.on(this.site(name)).map(({ holder }) => holder);
    super.removeAgent(name);
    residents.displace(tenants, forgetsPods);
  }

  private placeNominated(demand: Demand, reuse: Placement | undefined): Placement | undefined {
    return this.inOwnRoom([demand], () => super.place(demand, reuse));
  }

  private inOwnRoom<Result>(demands: readonly unknown[], work: () => Result): Result {
    return this.state.residents.withoutRoomFor(
      demands.flatMap((demand) => nameOf(demand) ?? []),
      work,
    );
  }

  private plan(options: PlanOptions = {}, prepare: () => Task): Plan {
    checkOptions(options, ["addLike"], "a plan's options");
    const { addLike } = options;
    if (addLike !== undefined) checkString(addLike, "addLike");
    const model = addLike === undefined ? undefined : this.site(addLike);
    let serial = 0;
    const addCopy = (): Host => {
      let name;
      do name = `${addLike}-copy-${++serial}`;
      while (this.sites.has(name) || this.state.residents.isAwaited(name));
      return this.addCopy(model!, name);
    };
    return this.trial(() => new Planner(this, this.state.placer, prepare()).plan(model && addCopy));
  }

  private addCopy(model: Site, name: string): Host {
    const { placer, store, residents } = this.state;
    const labels = uncordoned(model.host.attributes).filter((attribute) => attribute.name !== HOSTNAME_LABEL);
    const host = new Host(name, name, [...labels, { name: HOSTNAME_LABEL, value: name }]);
    this.addSite(new Site(host, model.total));
    store.CSINode.set(name, store.CSINode.items.get(model.host.id));
    for (const { holder } of placer.leases.on(model)) {
      if (holder?.residence?.fate !== "daemon") continue;
      residents.put({ ...holder.residence, key: `${holder.residence.key} on ${name}`, node: name }, holder.claims);
    }
    return host;
  }
}

keepUnproxied(KubernetesCluster, "KubernetesCluster");

function nameOf(demand: unknown): string | undefined {
  if (demand === undefined) return undefined;
  checkDemand(demand, false);
  return demand.affinity instanceof PodRules ? demand.affinity.origin.name : undefined;
}
