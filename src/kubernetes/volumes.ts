// Reading claims, volumes and classes, and the volumes of a pod.
import type { Rule } from "../constraints/rule.js";
import { allOf, anyOf, hasLabel, labelIn, type LabelOf, not, type Selector } from "../constraints/selector.js";
import { message, text } from "../formats/fields.js";
import { checkCount, type Fields } from "../model/arguments.js";
import { fieldsOf, mapOf, namespaceOf, objectsOf, textMapOf, textOf, textsOf } from "./objects.js";
import { parseQuantity } from "./quantity.js";
import { attributeFor, EVERYTHING, NodeRule, NOTHING, readLabelSelector, readNodeTerms } from "./selectors.js";

/** One use of a node's attach limit. Equal ones count once. */
export interface Attachment {
  readonly driver: string;
  readonly handle: string;
}

/** What a claim asks for, or a volume has. */
interface Storage {
  readonly bytes: number;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
}

export interface Claim extends Storage {
  /** Undefined if it names none, which is not the same as naming "". */
  readonly className: string | undefined;
  readonly selector: Selector;
  readonly uid: string;
  readonly volumeName: string;
  readonly selectedNode: string;
  /** A new one is yet to be made, from a template or a manifest. */
  readonly state: "new" | "unbound" | "bound" | "claimLost" | "claimDeleted";
}

export interface Volume extends Storage {
  readonly name: string;
  readonly className: string;
  readonly labelOf: LabelOf;
  readonly isAvailable: boolean;
  readonly isDeleted: boolean;
  readonly claimRef: { readonly key: string; readonly uid: string } | undefined;
  readonly attachment: Attachment | undefined;
  readonly affinity: Selector;
  /** Those for a pod whose claim is bound to it. */
  readonly rules: readonly Rule[];
}

export interface StorageClass {
  readonly name: string;
  /** Undefined if it makes no volumes. */
  readonly driver: string | undefined;
  readonly waits: boolean;
  readonly topologies: Selector;
  /** When it was made, if it is a default class. */
  readonly defaultSince: number | undefined;
}

/** A claim that a pod uses, by name; or makes from a template, if it has no name or there is none of that name. */
export interface Mount {
  readonly claimName?: string;
  readonly template?: Claim;
  /** For an ephemeral one, whose claim is named after the pod and this. */
  readonly volumeName?: string;
}

/** The older kinds of disk, which now count under a CSI driver. `handle` is the field that names one. */
const MIGRATED: Readonly<Record<string, readonly [driver: string, handle: string, provisioner: string]>> = {
  awsElasticBlockStore: ["ebs.csi.aws.com", "volumeID", "aws-ebs"],
  azureDisk: ["disk.csi.azure.com", "diskURI", "azure-disk"],
  cinder: ["cinder.csi.openstack.org", "volumeID", "cinder"],
  gcePersistentDisk: ["pd.csi.storage.gke.io", "pdName", "gce-pd"],
  portworxVolume: ["pxd.portworx.com", "volumeID", "portworx-volume"],
  vsphereVolume: ["csi.vsphere.vmware.com", "volumePath", "vsphere-volume"],
};
/** Disks that only some nodes can attach, or that only one pod on a node can. */
const ATTACHED = [...Object.keys(MIGRATED), "iscsi", "rbd"];
const CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";
const ZONE_LABELS = ["zone", "region"].map((place) => ({
  newer: `topology.kubernetes.io/${place}`,
  older: `failure-domain.beta.kubernetes.io/${place}`,
}));
const NO_LABELS: LabelOf = () => undefined;

export function attachedKindOf(volume: Fields): string | undefined {
  for (const field in volume) if (volume[field] != null && ATTACHED.includes(field)) return field;
  return undefined;
}

/** Of a volume's spec, or of a disk that a pod names itself. */
export function migratedAttachmentOf(source: Fields): Attachment | undefined {
  const kind = attachedKindOf(source) ?? "";
  if (!Object.hasOwn(MIGRATED, kind)) return undefined;
  const [driver, handle] = MIGRATED[kind]!;
  return { driver, handle: textOf(message(source[kind], kind)[handle], handle) };
}

export function readClaim(claim: Fields, isNew: boolean): Claim {
  const { metadata, spec, status, annotations } = partsOf(claim);
  const volumeName = textOf(spec.volumeName, "volumeName");
  const className = annotations[CLASS_ANNOTATION] ?? spec.storageClassName;
  let state: Claim["state"] = isNew ? "new" : "unbound";
  if (volumeName !== "" && (isNew || annotations["pv.kubernetes.io/bind-completed"] != null)) state = "bound";
  if (metadata.deletionTimestamp != null) state = "claimDeleted";
  return {
    bytes: bytesOf(fieldsOf(spec.resources, "resources").requests),
    accessModes: textsOf(spec.accessModes, "accessModes"),
    volumeMode: textOf(spec.volumeMode, "volumeMode") || "Filesystem",
    className: className == null ? undefined : text(className, "storageClassName"),
    selector: spec.selector == null ? EVERYTHING : allOf(readLabelSelector(spec.selector, "selector")),
    uid: textOf(metadata.uid, "uid"),
    volumeName,
    selectedNode: textOf(annotations["volume.kubernetes.io/selected-node"], "selected-node"),
    state: status.phase === "Lost" ? "claimLost" : state,
  };
}

export function readVolume(volume: Fields, isNew: boolean): Volume {
  const { metadata, spec, status, annotations } = partsOf(volume);
  const labels = metadata.labels == null ? undefined : textMapOf(metadata.labels, "labels");
  const labelOf: LabelOf = labels ? (key) => labels.get(key) : NO_LABELS;
  const { required } = fieldsOf(spec.nodeAffinity, "nodeAffinity");
  const affinity = required == null ? EVERYTHING : readNodeTerms(required, false);
  const ref = spec.claimRef == null ? undefined : message(spec.claimRef, "claimRef");
  const csi = spec.csi == null ? undefined : message(spec.csi, "csi");
  return {
    bytes: bytesOf(spec.capacity),
    accessModes: textsOf(spec.accessModes, "accessModes"),
    volumeMode: textOf(spec.volumeMode, "volumeMode") || "Filesystem",
    name: text(metadata.name, "metadata.name"),
    className: textOf(annotations[CLASS_ANNOTATION] ?? spec.storageClassName, "storageClassName"),
    labelOf,
    isAvailable: isNew || status.phase === "Available",
    isDeleted: metadata.deletionTimestamp != null,
    claimRef: ref && { key: `${namespaceOf(ref)}/${textOf(ref.name, "claimRef.name")}`, uid: textOf(ref.uid, "uid") },
    attachment: csi
      ? { driver: text(csi.driver, "csi.driver"), handle: textOf(csi.volumeHandle, "volumeHandle") }
      : migratedAttachmentOf(spec),
    affinity,
    rules: [
      ...(required == null ? [] : [new NodeRule("volumeAffinity", affinity)]),
      ...(labels ? zoneRules(labelOf) : []),
    ],
  };
}

export function readStorageClass(storageClass: Fields, isNew: boolean): StorageClass {
  const { metadata, annotations } = partsOf(storageClass);
  const provisioner = text(storageClass.provisioner, "provisioner");
  const migrated = Object.values(MIGRATED).find(([, , older]) => provisioner === `kubernetes.io/${older}`);
  const isDefault = ["", "beta."].some(
    (beta) => annotations[`storageclass.${beta}kubernetes.io/is-default-class`] === "true",
  );
  const topologies = objectsOf(storageClass.allowedTopologies, "allowedTopologies").map(({ matchLabelExpressions }) => {
    const parts = objectsOf(matchLabelExpressions, "matchLabelExpressions").map(({ key, values }) =>
      labelIn(attributeFor(text(key, "a topology's key")), textsOf(values, "values")),
    );
    return parts.length === 0 ? NOTHING : allOf(parts);
  });
  // The client makes a Date of it.
  const madeAt = isNew ? Infinity : new Date(metadata.creationTimestamp as string).getTime() || 0;
  return {
    name: text(metadata.name, "metadata.name"),
    driver: provisioner === "kubernetes.io/no-provisioner" ? undefined : (migrated?.[0] ?? provisioner),
    waits: storageClass.volumeBindingMode === "WaitForFirstConsumer",
    topologies: topologies.length === 0 ? EVERYTHING : anyOf(topologies),
    defaultSince: isDefault ? madeAt : undefined,
  };
}

/** A CSINode's limits, by driver. */
export function readAttachLimits({ spec }: Fields): ReadonlyMap<string, number> {
  const limits = new Map<string, number>();
  for (const { name, allocatable } of objectsOf(fieldsOf(spec, "spec").drivers, "drivers")) {
    const count = fieldsOf(allocatable, "allocatable").count as number | undefined;
    if (count == null) continue;
    checkCount(count, 0, "allocatable.count");
    limits.set(text(name, "a driver's name"), count);
  }
  return limits;
}

function partsOf(object: Fields): Record<"metadata" | "spec" | "status" | "annotations", Fields> {
  const metadata = fieldsOf(object.metadata, "metadata");
  const annotations = mapOf(metadata.annotations, "annotations");
  return { metadata, spec: fieldsOf(object.spec, "spec"), status: fieldsOf(object.status, "status"), annotations };
}

function bytesOf(quantities: unknown): number {
  return parseQuantity((mapOf(quantities, "an amount of storage").storage ?? 0) as string);
}

/** A node's newer label stands in for a missing older one. A node with none of these labels passes. */
function zoneRules(labelOf: LabelOf): Rule[] {
  const parts = ZONE_LABELS.flatMap(({ newer, older }) => {
    const [newValues, oldValues] = [newer, older].map((key) => labelOf(key)?.split("__"));
    const byOlder =
      oldValues && anyOf([labelIn(older, oldValues), allOf([not(hasLabel(older)), labelIn(newer, oldValues)])]);
    return [newValues && labelIn(newer, newValues), byOlder].filter((part) => part !== undefined);
  });
  if (parts.length === 0) return [];
  const hasNoZone = allOf(ZONE_LABELS.flatMap(({ newer, older }) => [not(hasLabel(newer)), not(hasLabel(older))]));
  return [new NodeRule("volumeZone", anyOf([hasNoZone, allOf(parts)]))];
}
