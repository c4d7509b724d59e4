// The kinds of object that are read, and what is kept of the simpler ones.
import type { Rule } from "../constraints/rule.js";
import type { AttributeList } from "../formats/attributes.js";
import { text } from "../formats/fields.js";
import type { Cell } from "../kernel/arithmetic.js";
import { build } from "../kernel/entries.js";
import type { Fields } from "../model/arguments.js";
import { show, within } from "../model/error.js";
import { allHostPorts } from "./host-ports.js";
import { fieldsOf, keyOf, mapOf, objectsOf, textMapOf, textOf } from "./objects.js";
import { parseQuantity } from "./quantity.js";
import { checkedCopy, inWholeUnits, pushAmounts } from "./requests.js";
import { readNodeSelector } from "./selectors.js";
import { readTolerations, taintAttributes } from "./taints.js";
import { readAttachLimits, readClaim, readStorageClass, readVolume } from "./volumes.js";

/** For each kind: its API group, and its key in the input. */
export const KINDS = {
  Node: ["", "nodes"],
  Pod: ["", "pods"],
  Namespace: ["", "namespaces"],
  PersistentVolumeClaim: ["", "claims"],
  PersistentVolume: ["", "volumes"],
  StorageClass: ["storage.k8s.io", "storageClasses"],
  CSINode: ["storage.k8s.io", "csiNodes"],
  LimitRange: ["", "limitRanges"],
  RuntimeClass: ["node.k8s.io", "runtimeClasses"],
  DeviceClass: ["resource.k8s.io", undefined],
} as const;

export type Kind = keyof typeof KINDS;

export interface RuntimeClass {
  readonly overhead: Fields;
  readonly selection: readonly Rule[];
  readonly tolerated: string;
}

/** How each kind but nodes and pods is read. `isNew` is true for a manifest, which no server has seen. */
export const READERS = {
  Namespace: ({ metadata }: Fields) => textMapOf(fieldsOf(metadata, "metadata").labels, "labels"),
  PersistentVolumeClaim: readClaim,
  PersistentVolume: readVolume,
  StorageClass: readStorageClass,
  CSINode: readAttachLimits,
  LimitRange: readDefaultRequests,
  RuntimeClass: readRuntimeClass,
  /** The extended resource that it serves, if any. */
  DeviceClass: ({ spec }: Fields) => textOf(fieldsOf(spec, "spec").extendedResourceName, "extendedResourceName"),
} satisfies Partial<Record<Kind, (object: Fields, isNew: boolean) => unknown>>;

/** Undefined for any other, and for a custom resource that only has the name of one. */
export function kindOf(kind: string, { apiVersion }: Fields): Kind | undefined {
  if (!Object.hasOwn(KINDS, kind)) return undefined;
  return apiVersion == null || apiGroupOf(apiVersion) === KINDS[kind as Kind][0] ? (kind as Kind) : undefined;
}

export function apiGroupOf(apiVersion: unknown): string {
  const version = textOf(apiVersion, "apiVersion");
  return version.slice(0, Math.max(0, version.indexOf("/")));
}

const LARGEST_AMOUNT = "9223372036854775";

export function readNode(node: Fields): { total: Cell; attributes: AttributeList } {
  const { allocatable, capacity } = fieldsOf(node.status, "status");
  const given = mapOf(allocatable ?? capacity, "allocatable");
  const amounts = Object.entries(given).map(([name, amount]) => {
    // A virtual node says that it has all that an int64 can hold.
    const isVast =
      amount != null && within(show(name), () => parseQuantity(amount as string)) >= Number(LARGEST_AMOUNT);
    return [name, isVast ? LARGEST_AMOUNT : amount] as const;
  });
  const labels = textMapOf(fieldsOf(node.metadata, "metadata").labels, "labels");
  return {
    total: build([...inWholeUnits(pushAmounts([], Object.fromEntries(amounts))), allHostPorts()]),
    attributes: [
      ...Array.from(labels, ([name, value]) => ({ name, value })),
      ...taintAttributes(fieldsOf(node.spec, "spec")),
    ],
  };
}

/** What a container that says nothing is given. The server fills each of these in from the next. */
function readDefaultRequests({ spec }: Fields): Fields {
  const limits = objectsOf(fieldsOf(spec, "spec").limits, "limits").filter(({ type }) => type === "Container");
  // The client renames `default`.
  const all = limits.flatMap((one) => [one.min, one.max, one.default ?? one._default, one.defaultRequest]);
  return Object.assign({}, ...all.map((quantities) => checkedCopy(quantities, "a LimitRange's amounts"))) as Fields;
}

function readRuntimeClass({ overhead, scheduling }: Fields): RuntimeClass {
  const { nodeSelector, tolerations } = fieldsOf(scheduling, "scheduling");
  return {
    overhead: checkedCopy(fieldsOf(overhead, "overhead").podFixed, "podFixed"),
    selection: readNodeSelector(nodeSelector),
    tolerated: readTolerations(tolerations),
  };
}

/** The key under which an object is kept. */
export function keyIn(kind: Kind, object: Fields): string {
  const metadata = fieldsOf(object.metadata, "metadata");
  const name = text(metadata.name, "metadata.name");
  return kind === "Pod" || kind === "PersistentVolumeClaim" || kind === "LimitRange" ? keyOf(metadata)! : name;
}
