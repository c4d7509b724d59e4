// The one planner behind `drain` and `fit`. It runs inside a trial, so it changes the cluster freely.
import { rethrowAt, show } from "../model/error.js";
import { checkLimit } from "../model/limits.js";
import type { Cluster } from "../placement/cluster.js";
import { hardestFirst } from "../placement/hardness.js";
import type { Host } from "../placement/host.js";
import type { Placer } from "../placement/placer.js";
import type { Demand } from "../resources/demand.js";
import { demandFor, nodeRulesOf, podRulesOf } from "./demand.js";
import { NONE } from "./objects.js";
import type { Pod } from "./pod.js";
import { pinTo } from "./selectors.js";

/** What would come of a drain or an install. */
export interface Plan {
  /** In an order that the scheduler's filters allow. */
  placed: { pod: string; node: string }[];
  /** With how many nodes each reason rules out, as `explain` gives it. */
  stuck: { pod: string; reasons: Map<string, number> }[];
  /** How many copies of the node `addLike` it takes. */
  nodesAdded: number;
  /** "Kind/name" of each custom resource that has no pod template. Its operator may make pods that the plan lacks. */
  unread: string[];
}

/** @internal Pods that are alike, and wait for a node. */
export interface Batch {
  readonly demand: Demand;
  readonly names: readonly string[];
  /** For a DaemonSet's pod, its node. */
  readonly node?: string;
}

/** @internal What there is to plan. */
export interface Task {
  readonly batches: Batch[];
  /** Each makes a pod for every node that suits it. */
  readonly daemonSets: { readonly name: string; readonly pod: Pod }[];
  /** Pods that nothing would make again. */
  readonly unmanaged: string[];
  readonly unread: string[];
}

/** @internal */
export const MAX_PLANNED_PODS = 200_000;

/** A batch, of which the first `done` are placed. */
interface Progress {
  readonly batch: Batch;
  done: number;
}

/** @internal */
export class Planner {
  private readonly placed: Plan["placed"] = [];
  private waiting: Progress[] = [];
  private readonly daemonCounts: number[];
  private readonly cluster: Cluster;
  private readonly placer: Placer;
  private readonly task: Task;

  constructor(cluster: Cluster, placer: Placer, task: Task) {
    this.cluster = cluster;
    this.placer = placer;
    this.task = task;
    this.daemonCounts = task.daemonSets.map(() => 0);
  }

  /** `addCopy` adds a node, if nodes may be added. */
  plan(addCopy: (() => Host) | undefined): Plan {
    const { placer } = this;
    const { batches, unmanaged, unread } = this.task;
    const resolved = batches.map(({ demand, names }) =>
      naming(demand, names[0]!, () => placer.overseer.resolve(demand)),
    );
    const order = hardestFirst(placer.survey, resolved);
    // No other node can help a DaemonSet's pod, so those go first.
    if (this.daemonCounts.length > 0)
      this.waiting = this.placeEach(this.daemonsFor(placer.sites.flatMap((site) => site?.host ?? [])));
    for (const at of order) this.waiting.push({ batch: batches[at]!, done: 0 });
    this.settle();

    let nodesAdded = 0;
    while (addCopy && this.waiting.length > 0 && placer.log.attempt(() => this.grow(addCopy))) nodesAdded++;
    const stuck = this.waiting.flatMap(({ batch: { demand, names, node }, done }) => {
      const reasons = this.cluster.explain(demand, node);
      return names.slice(done).map((pod) => ({ pod, reasons: new Map(reasons) }));
    });
    for (const pod of unmanaged) stuck.push({ pod, reasons: new Map([["unmanaged", 1]]) });
    return { placed: this.placed, stuck, nodesAdded, unread };
  }

  /** Undefined if the new node lets no stuck pod be placed. */
  private grow(addCopy: () => Host): true | undefined {
    const before = this.placed.length;
    const stuckDaemons = this.placeEach(this.daemonsFor([addCopy()]));
    const withDaemons = this.placed.length;
    this.waiting = this.placeEach(this.waiting);
    if (this.placed.length === withDaemons) return void (this.placed.length = before);
    this.waiting.push(...stuckDaemons);
    this.settle();
    return true;
  }

  /** One pod may be what another's affinity or spread waits for. */
  private settle(): void {
    for (let before = -1; this.placed.length > before;) {
      before = this.placed.length;
      this.waiting = this.placeEach(this.waiting);
    }
  }

  /** Returns those that are not done. */
  private placeEach(all: readonly Progress[]): Progress[] {
    return all.filter((progress) => {
      const { demand, names } = progress.batch;
      for (; progress.done < names.length; progress.done++) {
        const pod = names[progress.done]!;
        const placement = naming(demand, pod, () => this.cluster.place(demand));
        if (placement === undefined) return true;
        this.placed.push({ pod, node: placement.agentId });
      }
      return false;
    });
  }

  private daemonsFor(hosts: readonly Host[]): Progress[] {
    const { daemonSets } = this.task;
    checkLimit(daemonSets.length * hosts.length, MAX_PLANNED_PODS, "pods in a plan");
    return daemonSets.flatMap(({ name, pod }, i) => {
      const rules = nodeRulesOf(pod);
      return hosts
        .filter((host) => rules.every((rule) => rule.admits(host, undefined)))
        .map(({ id }) => {
          const demand = demandFor({ ...pod, selection: [...pod.selection, pinTo(id)] }, { ignore: NONE });
          return { batch: { demand, names: [`${name}-${this.daemonCounts[i]!++}`], node: id }, done: 0 };
        });
    });
  }
}

/** Replicas share a demand, which then cannot name its pod in an error. */
function naming<Result>(demand: Demand, pod: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (podRulesOf(demand)?.origin.name !== undefined) throw error;
    return rethrowAt(`Pod ${show(pod)}`, error);
  }
}
