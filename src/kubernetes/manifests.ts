// Sorting manifests into the pods that they make, and the objects that those pods are judged by.
import { checkOneOf, type Fields, isFields } from "../model/arguments.js";
import { fail } from "../model/error.js";
import { checkLimit } from "../model/limits.js";
import type { Demand } from "../resources/demand.js";
import { demandFor, type PodRules, readDemand } from "./demand.js";
import { checkWhole, walk } from "./dump.js";
import { apiGroupOf, kindOf, keyIn } from "./kinds.js";
import { fieldsOf, inObject, mapOf, namespaceOf, NONE, podIn, textOf } from "./objects.js";
import { type Batch, MAX_PLANNED_PODS, type Task } from "./planner.js";
import { putInto, type Store, type StoredKind } from "./store.js";
import { replicasOf, workloadName } from "./templates.js";

const WORKLOADS = [
  "Pod",
  "Deployment",
  "ReplicaSet",
  "ReplicationController",
  "StatefulSet",
  "DaemonSet",
  "Job",
  "CronJob",
];
/** Kubernetes's own groups have no dot, or are among these. Others that end so, such as gateway's, are custom. */
const BUILT_IN =
  /^(?:[^.]*|(?:admissionregistration|apiextensions|apiregistration|(?:rbac\.)?authorization|authentication|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|resource|scheduling|storage)\.k8s\.io)$/;

/** Puts their claims, volumes and the like into the store. */
export function readManifests(input: unknown, store: Store): Task {
  const workloads = new Map<unknown, Fields>();
  const unread = new Set<string>();
  const claims = new Set<string>();
  const putObject = (kind: StoredKind, object: Fields): void => {
    const key = keyIn(kind, object);
    const isClaim = kind === "PersistentVolumeClaim";
    // Installing a claim or a volume that exists leaves it as it is.
    if ((isClaim || kind === "PersistentVolume") && store[kind].items.has(key)) return;
    putInto(store, kind, key, object, true);
    // A chart's own claims do not tell which others there are.
    if (isClaim) claims.add(key);
    else store[kind].setKnown();
  };
  const put = (kind: string, object: Fields): void => {
    if (!runsOnInstall(object)) return;
    const known = kindOf(kind, object);
    const isBuiltIn = BUILT_IN.test(apiGroupOf(object.apiVersion));
    const name = workloadName(object);
    if (known === "Pod" || hasTemplate(object) || (isBuiltIn && WORKLOADS.includes(kind))) {
      if (isBuiltIn && object.apiVersion != null) checkOneOf(kind, WORKLOADS, "the kind of a workload");
      const { name: own, ...metadata } = fieldsOf(object.metadata, "metadata");
      workloads.set(own ? `${kind} ${namespaceOf(metadata)}/${name}` : object, { ...object, kind });
    } else if (known !== undefined && known !== "Node") putObject(known, object);
    else if (!isBuiltIn) unread.add(`${kind}/${name}`);
  };
  const unfinished = walk(input, {
    list() {},
    put: (kind, object) => inObject(object, kind, () => put(kind, object)),
    delete: () => fail("UNKNOWN_DOCUMENT", "fit takes manifests, and no watch event"),
  });
  checkWhole(unfinished);

  const task: Task = { batches: [], daemonSets: [], unmanaged: [], unread: [...unread] };
  for (const key of claims) bindToNamedVolume(store, key);
  let podCount = 0;
  for (const workload of workloads.values()) {
    inObject(workload, "pod", () => {
      const demand = readDemand(podIn(workload), "written", NONE);
      const { pod } = demand.affinity as PodRules;
      const name = `${pod.namespace}/${workloadName(workload)}`;
      if (pod.isDaemon) return task.daemonSets.push({ name, pod });
      if (workload.kind === "Pod") return task.batches.push({ demand, names: [name] });
      const count = replicasOf(workload);
      checkLimit((podCount += count), MAX_PLANNED_PODS, "pods in a plan");
      for (const batch of batchesOf(demand, name, count)) task.batches.push(batch);
    });
  }
  return task;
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

/** A claim that names its volume gets it at once, unless another claim has it. */
function bindToNamedVolume({ PersistentVolume, PersistentVolumeClaim }: Store, key: string): void {
  const claim = PersistentVolumeClaim.items.get(key)!;
  const volume = PersistentVolume.items.get(claim.volumeName);
  if (volume === undefined) return;
  if ((volume.claimRef?.key ?? key) !== key) PersistentVolumeClaim.set(key, { ...claim, state: "unbound" });
  else PersistentVolume.set(volume.name, { ...volume, claimRef: { key, uid: "" } });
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
