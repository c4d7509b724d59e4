// A pod as a demand. Its rules on nodes hold on any cluster, and the rest only a KubernetesCluster can judge.
import { Affinity } from "../constraints/affinity.js";
import { Bound } from "../constraints/bound.js";
import type { Rule } from "../constraints/rule.js";
import { checkOptions, type Fields } from "../model/arguments.js";
import { AGENT_ID } from "../placement/host.js";
import { Demand } from "../resources/demand.js";
import { ADDRESSED_PORTS } from "./host-ports.js";
import { isLabelText, labelLine, labelsIn, NAMESPACE } from "./labels.js";
import { inObject, keyOf, NONE, podIn, type PodSource } from "./objects.js";
import { type Pod, readPod, spellPod } from "./pod.js";
import { readIgnore, refuseToJudge, type RuleName } from "./rule-names.js";
import { NodeRule, NOTHING } from "./selectors.js";
import { taintRules } from "./taints.js";
import { firstOrdinal, isStateful, workloadName } from "./templates.js";
import type { Owner } from "./terms.js";

/** @internal What a demand knows of its pod besides the pod's own spec. */
export interface Origin {
  readonly ignore: readonly RuleName[];
  /** "namespace/name", if it is one pod with a name. */
  readonly name?: string | undefined;
  /** For a StatefulSet's template. */
  readonly replicas?: { readonly prefix: string; readonly first: number; podAt(ordinal: number): Pod } | undefined;
}

/** @internal */
export const GATED = new NodeRule("gated", NOTHING);

const ONE_TO_A_NODE: Rule = Object.assign(new Bound("daemonSet", AGENT_ID), {
  atMost: 0,
  write: () => ({ attribute: "hostname", maxPerValue: 1 }),
});

/** @internal The affinity of a pod's demand. */
export class PodRules extends Affinity {
  readonly pod: Pod;
  readonly origin: Origin;
  /** Those that any cluster can judge. */
  readonly plainRules: readonly Rule[];

  constructor(pod: Pod, origin: Origin, plainRules = plainRulesOf(pod), spreadBy?: string) {
    const { ignore } = origin;
    const beyondNodes = rulesBeyondNodes(pod).find((rule) => !ignore.includes(rule));
    let rules = plainRules;
    if (pod.isGated && !ignore.includes("schedulingGates")) rules = rules.concat(GATED);
    if (beyondNodes) rules = [needsCluster(beyondNodes, pod, ignore)].concat(rules);
    super(rules, groupOf(pod, ignore), spreadBy);
    this.pod = pod;
    this.origin = origin;
    this.plainRules = plainRules;
  }
}

/**
 * What a pod, or one replica of a workload, needs: its requests, a pod slot, its host ports and all its hard rules.
 * Use it on the cluster that `readCluster` gives. A rule that `ignore` names is not judged.
 */
export function demandOf(pod: object, options: { ignore?: readonly string[] } = {}): Demand {
  checkOptions(options, ["ignore"], "demandOf's options");
  const ignore = readIgnore(options.ignore);
  return inObject(pod as Fields, "pod", () => {
    const source = podIn(pod);
    return readDemand(source, stageOf(source), ignore);
  });
}

/** @internal */
export function readDemand(source: PodSource, stage: Owner["stage"], ignore: readonly RuleName[]): Demand {
  const { workload, metadata } = source;
  if (workload === undefined) return demandFor(readPod(source, stage), { ignore, name: keyOf(metadata) });
  if (!isStateful(workload)) return demandFor(readPod(source, stage), { ignore });
  const copy = podIn(JSON.parse(JSON.stringify(workload)) as Fields);
  const first = firstOrdinal(workload);
  const podAt = (ordinal: number): Pod => readPod(copy, stage, ordinal);
  const pod = podAt(first);
  return demandFor(pod, { ignore, replicas: { prefix: `${pod.namespace}/${workloadName(workload)}-`, first, podAt } });
}

/** @internal */
export function demandFor(pod: Pod, origin: Origin): Demand {
  return new Demand(pod.wanted, new PodRules(pod, origin));
}

/** @internal Those that go by a node's own description. */
export function nodeRulesOf({ tolerated, selection }: Pod): readonly Rule[] {
  return selection.length === 0 ? taintRules(tolerated) : taintRules(tolerated).concat(selection);
}

/** @internal Undefined if it is no pod's. One that has been through JSON has only labels and rules on nodes. */
export function podRulesOf({ wanted, affinity }: Demand): PodRules | undefined {
  if (affinity instanceof PodRules) return affinity;
  const { group: labels, rules, spreadBy } = affinity;
  if (!isLabelText(labels)) return undefined;
  const labelOf = labelsIn(labels);
  const pod = { ...BARE, namespace: labelOf(NAMESPACE)!, labels, wanted, hostPorts: labelOf(ADDRESSED_PORTS) ?? "" };
  return new PodRules(pod, { ignore: NONE }, rules, spreadBy);
}

const BARE = {
  tolerated: "",
  selection: NONE,
  affinity: NONE,
  antiAffinity: NONE,
  isDaemon: false,
  spreads: NONE,
  mounts: NONE,
  disks: NONE,
  isGated: false,
  unjudged: NONE,
  draft: undefined,
};

function plainRulesOf(pod: Pod): readonly Rule[] {
  return pod.isDaemon ? nodeRulesOf(pod).concat(ONE_TO_A_NODE) : nodeRulesOf(pod);
}

/** Only the server gives a pod any of these. */
function stageOf({ workload, metadata, spec, status }: PodSource): Owner["stage"] {
  if (workload) return "written";
  if (spec.nodeName) return "bound";
  return (metadata.uid ?? metadata.resourceVersion ?? metadata.creationTimestamp ?? status.phase)
    ? "stored"
    : "written";
}

/** The pods of a group repel the same others, so its terms of anti-affinity are part of its name. */
function groupOf({ labels, antiAffinity }: Pod, ignore: readonly RuleName[]): string {
  if (antiAffinity.length === 0 || ignore.includes("podAntiAffinity")) return labels;
  return labels + labelLine("@avoids", antiAffinity.map(({ signature }) => signature).join());
}

function rulesBeyondNodes(pod: Pod): RuleName[] {
  const rules = pod.unjudged.map(([rule]) => rule);
  if (pod.affinity.length > 0) rules.push("podAffinity");
  if (pod.antiAffinity.length > 0) rules.push("podAntiAffinity");
  if (pod.spreads.length > 0) rules.push("topologySpreadConstraints");
  if (pod.mounts.length > 0) rules.push("volumes");
  if (pod.draft?.runtimeClassName && !pod.draft.hasRuntime) rules.push("runtimeClassName");
  return rules;
}

/** Stands for those rules wherever no KubernetesCluster has put them in its place. */
function needsCluster(reason: RuleName, pod: Pod, ignore: readonly RuleName[]): Rule {
  const refuse = (): never => refuseToJudge(reason, "that takes the cluster that readCluster gives");
  return { reason, signature: `pod ${spellPod(pod)} ${ignore.join()}`, admits: refuse, narrow: refuse, refuse };
}
