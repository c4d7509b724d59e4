// Sorting manifests into the pods that they make, and the objects that those pods are judged by.
import { type Fields, isFields } from "../model/arguments.js";
import { fail } from "../model/error.js";
import { checkLimit } from "../model/limits.js";
import type { Demand } from "../resources/demand.js";
import { demandFor, type PodRules, readDemand } from "./demand.js";
import { checkWhole, walk } from "./dump.js";
import { apiGroupOf, type Kind, kindOf, keyIn } from "./kinds.js";
import { fieldsOf, inObject, mapOf, namespaceOf, NONE, podIn, textOf } from "./objects.js";
import { putInto, type Store } from "./store.js";
import { replicasOf, workloadName } from "./templates.js";

/** Pods that are alike, and wait for a node. */
export interface Batch {
  readonly demand: Demand;
  readonly names: readonly string[];
  /** For a DaemonSet's pod, its node. */
  readonly node?: string;
}

export interface Manifests {
  readonly batches: readonly Batch[];
  /** Each makes a pod for every node that suits it. `prefix` starts their names. */
  readonly daemonSets: readonly { readonly prefix: string; readonly rules: PodRules }[];
  readonly unread: string[];
}

export const MAX_PLANNED_PODS = 200_000;

const WORKLOADS = ["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "CronJob"];
/** Kubernetes's own groups have no dot, or are among these. Others that end so, such as gateway's, are custom. */
const BUILT_IN =
  /^(?:[^.]*|(?:admissionregistration|apiextensions|apiregistration|(?:rbac\.)?authorization|authentication|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|resource|scheduling|storage)\.k8s\.io)$/;

/** Puts their claims, volumes and the like into the store. */
export function readManifests(input: unknown, store: Store): Manifests {
  const workloads = new Map<unknown, Fields>();
  const unread = new Set<string>();
  const put = (kind: string, object: Fields): void => {
    if (!runsOnInstall(object)) return;
    const known = kindOf(kind, object);
    const isBuiltIn = BUILT_IN.test(apiGroupOf(object.apiVersion));
    const name = workloadName(object);
    if (known === "Pod" || (isBuiltIn ? WORKLOADS.includes(kind) : hasTemplate(object))) {
      const { name: own, ...metadata } = fieldsOf(object.metadata, "metadata");
      workloads.set(own ? `${kind} ${namespaceOf(metadata)}/${name}` : object, { ...object, kind });
    } else if (known !== undefined) putObject(store, known, object);
    else if (!isBuiltIn) unread.add(`${kind}/${name}`);
  };
  const unfinished = walk(input, {
    list() {},
    put: (kind, object) => inObject(object, kind, () => put(kind, object)),
    delete: () => fail("UNKNOWN_DOCUMENT", "fit takes manifests, and no watch event"),
  });
  checkWhole(unfinished);

  const manifests = {
    batches: [] as Batch[],
    daemonSets: [] as Manifests["daemonSets"][number][],
    unread: [...unread],
  };
  let podCount = 0;
  for (const workload of workloads.values()) {
    inObject(workload, "pod", () => {
      const demand = readDemand(podIn(workload), "written", NONE);
      const rules = demand.affinity as PodRules;
      const name = `${rules.pod.namespace}/${workloadName(workload)}`;
      if (workload.kind === "DaemonSet") return manifests.daemonSets.push({ prefix: `${name}-`, rules });
      if (workload.kind === "Pod") return manifests.batches.push({ demand, names: [name] });
      const count = replicasOf(workload);
      checkLimit((podCount += count), MAX_PLANNED_PODS, "pods in a plan");
      for (const batch of batchesOf(demand, name, count)) manifests.batches.push(batch);
    });
  }
  return manifests;
}

/** Each replica of a StatefulSet has labels and claims of its own. */
function batchesOf(demand: Demand, workload: string, count: number): Batch[] {
  const { replicas } = (demand.affinity as PodRules).origin;
  const ordinals = Array.from({ length: count }, (_, i) => (replicas?.first ?? 0) + i);
  if (!replicas) return count === 0 ? [] : [{ demand, names: ordinals.map((ordinal) => `${workload}-${ordinal}`) }];
  return ordinals.map((ordinal) => ({
    demand: demandFor(replicas.podAt(ordinal), { ignore: NONE }),
    names: [`${workload}-${ordinal}`],
  }));
}

/** Installing a claim or a volume that exists leaves it as it is. A node is not installed. */
function putObject(store: Store, kind: Kind, object: Fields): void {
  if (kind === "Node" || kind === "Pod") return;
  const key = keyIn(kind, object);
  const isKept = (kind === "PersistentVolumeClaim" || kind === "PersistentVolume") && store[kind].items.has(key);
  if (!isKept) putInto(store, kind, key, object, true);
}

function runsOnInstall({ metadata }: Fields): boolean {
  const hooks = textOf(
    mapOf(fieldsOf(metadata, "metadata").annotations, "annotations")["helm.sh/hook"],
    "helm.sh/hook",
  );
  return hooks === "" || hooks.split(",").some((hook) => /^\s*(?:pre|post)-install\s*$/.test(hook));
}

/** A custom resource's fields can be anything. */
function hasTemplate({ spec }: Fields): boolean {
  const at = (value: unknown, ...path: string[]): unknown =>
    path.reduce((inner, field) => (isFields(inner) ? inner[field] : undefined), value);
  const owner = at(spec, "jobTemplate", "spec") ?? spec;
  return Array.isArray(at(owner, "template", "spec", "containers"));
}
