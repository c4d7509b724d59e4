// What a workload's controller adds to its template, and how many pods it makes.
import { checkCount, type Fields } from "../model/arguments.js";
import { fieldsOf, isSet, objectsOf, textOf } from "./objects.js";
import { readTolerations } from "./taints.js";

const REVISION = "controller-revision-hash";
export const ORDINAL_LABELS = ["statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"] as const;

const tolerating = (effect: string, ...keys: string[]): string =>
  readTolerations(keys.map((key) => ({ key: `node.kubernetes.io/${key}`, operator: "Exists", effect })));

export function workloadName({ metadata }: Fields): string {
  const { name, generateName } = fieldsOf(metadata, "metadata");
  return textOf(name ?? generateName, "metadata.name");
}

export function isStateful(workload: Fields): boolean {
  return workload.kind === "StatefulSet" || claimTemplatesOf(workload).length > 0;
}

export function claimTemplatesOf({ spec }: Fields): readonly Fields[] {
  return objectsOf(fieldsOf(spec, "spec").volumeClaimTemplates, "volumeClaimTemplates");
}

export function firstOrdinal({ spec }: Fields): number {
  return countOf(fieldsOf(fieldsOf(spec, "spec").ordinals, "ordinals").start ?? 0, "ordinals.start");
}

/** A hash or a uid is not known yet, so it is one that no running pod has. */
export function controllerLabels(workload: Fields, ordinal: number): Fields {
  const name = workloadName(workload);
  const fresh = `new-${name}`;
  if (isStateful(workload)) {
    return { [REVISION]: fresh, [ORDINAL_LABELS[0]]: `${name}-${ordinal}`, [ORDINAL_LABELS[1]]: `${ordinal}` };
  }
  if (workload.kind === "Deployment") return { "pod-template-hash": fresh };
  if (workload.kind === "DaemonSet") return { [REVISION]: fresh, "pod-template-generation": "1" };
  const job = jobSpecOf(workload);
  if (job === undefined || isSet(job.manualSelector, "manualSelector")) return {};
  const jobName = workload.kind === "Job" ? name : fresh;
  return {
    "batch.kubernetes.io/job-name": jobName,
    "job-name": jobName,
    "batch.kubernetes.io/controller-uid": fresh,
    "controller-uid": fresh,
  };
}

export function daemonTolerations({ hostNetwork }: Fields): string {
  const pressures = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];
  if (isSet(hostNetwork, "hostNetwork")) pressures.push("network-unavailable");
  return tolerating("NoExecute", "not-ready", "unreachable") + tolerating("NoSchedule", ...pressures);
}

/** For any workload but a DaemonSet. */
export function replicasOf(workload: Fields): number {
  const spec = fieldsOf(workload.spec, "spec");
  const job = jobSpecOf(workload);
  if (job === undefined) return countOf(spec.replicas ?? 1, "replicas");
  if (isSet(spec.suspend, "suspend") || isSet(job.suspend, "suspend")) return 0;
  const parallelism = countOf(job.parallelism ?? 1, "parallelism");
  return Math.min(parallelism, countOf(job.completions ?? parallelism, "completions"));
}

function jobSpecOf({ kind, spec }: Fields): Fields | undefined {
  const own = fieldsOf(spec, "spec");
  if (own.jobTemplate != null) return fieldsOf(fieldsOf(own.jobTemplate, "jobTemplate").spec, "jobTemplate.spec");
  return kind === "Job" ? own : undefined;
}

function countOf(count: unknown, field: string): number {
  checkCount(count as number, 0, field);
  return count as number;
}
