// All that is kept of a pod or a template. It holds nothing of the caller's.
import { delimited, type Rule } from "../constraints/rule.js";
import { message, text } from "../formats/fields.js";
import type { Fields } from "../model/arguments.js";
import { ResourceError } from "../model/error.js";
import type { Wanted } from "../resources/wanted.js";
import { type Draft, draftOf } from "./admission.js";
import { ADDRESSED_PORTS, readHostPorts, wantedOf } from "./host-ports.js";
import { labelLine, labelsIn, labelText } from "./labels.js";
import { fieldsOf, mapOf, namespaceOf, NONE, objectsOf, type PodSource, textOf } from "./objects.js";
import { requestsOf } from "./requests.js";
import type { RuleName } from "./rule-names.js";
import { pinTo, readSelection } from "./selectors.js";
import { hasKnownOperator, readTolerations } from "./taints.js";
import { claimTemplatesOf, controllerLabels, daemonTolerations, workloadName } from "./templates.js";
import { type Owner, readAffinity, readAntiAffinity, readSpreads, type Spread, type Term } from "./terms.js";
import { type Attachment, attachedKindOf, migratedAttachmentOf, type Mount, readClaim } from "./volumes.js";

export interface Pod {
  readonly namespace: string;
  /** See labels.ts. */
  readonly labels: string;
  readonly wanted: Wanted;
  /** See host-ports.ts. */
  readonly hostPorts: string;
  /** See taints.ts. */
  readonly tolerated: string;
  /** Its rules on a node's labels and name. */
  readonly selection: readonly Rule[];
  readonly affinity: readonly Term[];
  readonly antiAffinity: readonly Term[];
  /** Whether it is a DaemonSet's template. */
  readonly isDaemon: boolean;
  readonly spreads: readonly Spread[];
  readonly mounts: readonly Mount[];
  /** Those that it names itself. */
  readonly disks: readonly Attachment[];
  readonly isGated: boolean;
  /** Its rules that no cluster can judge, and why. */
  readonly unjudged: readonly (readonly [RuleName, string])[];
  /** What admission goes by, if it has yet to pass that. */
  readonly draft: Draft | undefined;
}

/** `ordinal` says which replica of a StatefulSet it is. */
export function readPod(source: PodSource, stage: Owner["stage"], ordinal = 0): Pod {
  const { spec, metadata, workload } = source;
  const namespace = namespaceOf(workload ? fieldsOf(workload.metadata, "metadata") : metadata);
  const own = mapOf(metadata.labels, "labels");
  const hostPorts = readHostPorts(source);
  let labels = labelText(namespace, workload ? { ...own, ...controllerLabels(workload, ordinal) } : own);
  if (hostPorts.includes("@")) labels += labelLine(ADDRESSED_PORTS, hostPorts);
  const owner = { namespace, labelOf: labelsIn(labels), stage };
  const isDaemon = workload?.kind === "DaemonSet";
  const selection = readSelection(spec);
  // A bound pod's nodeName only says where it runs now.
  if (stage === "written" && textOf(spec.nodeName, "nodeName") !== "") selection.push(pinTo(spec.nodeName as string));
  const volumes = objectsOf(spec.volumes, "volumes");
  const requests = requestsOf(source);
  const unjudged = unjudgedIn(source, volumes);
  return {
    namespace,
    labels,
    wanted: wantedOf(requests, hostPorts),
    hostPorts,
    tolerated: readTolerations(spec.tolerations) + (isDaemon ? daemonTolerations(spec) : ""),
    selection: selection.length === 0 ? NONE : selection.slice(),
    affinity: readAffinity(spec, owner),
    antiAffinity: readAntiAffinity(spec, owner),
    isDaemon,
    spreads: spreadsOf(spec, owner, unjudged),
    mounts: workload ? mountsOfReplica(volumes, workload, ordinal) : mountsOf(volumes),
    disks: volumes.length === 0 ? NONE : volumes.flatMap((volume) => migratedAttachmentOf(volume) ?? []),
    isGated: objectsOf(spec.schedulingGates, "schedulingGates").length > 0,
    unjudged: unjudged.length === 0 ? NONE : unjudged,
    draft: stage === "written" ? draftOf(source) : undefined,
  };
}

/** Equal for pods that every cluster judges alike, if their labels and amounts are equal too. */
export function spellPod(pod: Pod): string {
  let signature = `${pod.hostPorts} ${pod.tolerated} ${pod.isGated}`;
  for (const { signature: rule } of pod.selection) signature += ` on ${rule}`;
  for (const { signature: term } of pod.affinity) signature += ` beside ${term}`;
  for (const { signature: term } of pod.antiAffinity) signature += ` apart ${term}`;
  for (const spread of pod.spreads) signature += ` ${spread.signature}`;
  for (const { claimName, volumeName, template } of pod.mounts) {
    signature += ` ${delimited(claimName ?? volumeName!)}${template ? JSON.stringify(template) : ""}`;
  }
  for (const { driver, handle } of pod.disks) signature += ` ${driver} ${handle}`;
  return `${signature} ${pod.unjudged.join()} ${pod.draft?.runtimeClassName}`;
}

/** A spread binds no other pod, so a fault in one matters only if its own pod is to be placed. */
function spreadsOf(spec: Fields, owner: Owner, unjudged: [RuleName, string][]): readonly Spread[] {
  try {
    return readSpreads(spec, owner);
  } catch (error) {
    if (!(error instanceof ResourceError)) throw error;
    unjudged.push(["topologySpreadConstraints", error.message]);
    return NONE;
  }
}

function unjudgedIn({ spec }: PodSource, volumes: readonly Fields[]): [RuleName, string][] {
  const unjudged: [RuleName, string][] = [];
  for (const volume of volumes) {
    const kind = attachedKindOf(volume);
    if (kind !== undefined) unjudged.push(["volumes", `it names a disk of the kind ${kind}, and not a claim`]);
  }
  if (objectsOf(spec.resourceClaims, "resourceClaims").length > 0) {
    unjudged.push(["resourceClaims", "devices that are allocated dynamically are not modelled"]);
  }
  if (!objectsOf(spec.tolerations, "tolerations").every(hasKnownOperator)) {
    unjudged.push(["tolerations", "one has an operator other than Equal and Exists"]);
  }
  return unjudged;
}

function mountsOf(volumes: readonly Fields[]): readonly Mount[] {
  let mounts: readonly Mount[] = NONE;
  for (const { name, persistentVolumeClaim: named, ephemeral } of volumes) {
    if (named != null) {
      mounts = [...mounts, { claimName: text(message(named, "persistentVolumeClaim").claimName, "claimName") }];
    } else if (ephemeral != null) {
      const template = readClaim(
        message(message(ephemeral, "ephemeral").volumeClaimTemplate, "volumeClaimTemplate"),
        true,
      );
      mounts = [...mounts, { template, volumeName: textOf(name, "a volume's name") }];
    }
  }
  return mounts;
}

/** A claim template takes the place of a volume of the same name. */
function mountsOfReplica(volumes: readonly Fields[], workload: Fields, ordinal: number): readonly Mount[] {
  const templates = new Map(claimTemplatesOf(workload).map((one) => [workloadName(one), readClaim(one, true)]));
  return [
    ...mountsOf(volumes.filter(({ name }) => !templates.has(name as string))),
    ...Array.from(templates, ([name, template]) => ({
      claimName: `${name}-${workloadName(workload)}-${ordinal}`,
      template,
    })),
  ];
}
