// Finding the parts of Kubernetes objects, which are plain JSON or the official client's instances. Null is absent.
import { readAttributeValue } from "../formats/attributes.js";
import { list, message, text } from "../formats/fields.js";
import { checkBoolean, type Fields, isFields, isRecord, refuseArgument } from "../model/arguments.js";
import { fail, rethrowAt, show } from "../model/error.js";

export const NO_FIELDS: Fields = Object.freeze({});

export const NONE: readonly never[] = [];
export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

/** The parts of a pod or a template, as the caller gave them. */
export interface PodSource {
  readonly metadata: Fields;
  readonly spec: Fields;
  readonly status: Fields;
  readonly containers: readonly Fields[];
  readonly initContainers: readonly Fields[];
  /** The object whose template it is, if it is one. */
  readonly workload: Fields | undefined;
}

export function fieldsOf(value: unknown, field: string): Fields {
  return value == null ? NO_FIELDS : message(value, field);
}

/** For an object whose keys are data. */
export function mapOf(value: unknown, field: string): Fields {
  if (value == null) return NO_FIELDS;
  return isRecord(value) ? value : refuseArgument(field, "a plain object", value);
}

export function objectsOf(value: unknown, field: string): readonly Fields[] {
  const all = list(value, field);
  for (let i = 0; i < all.length; i++) if (!isFields(all[i])) refuseArgument(`each of ${field}`, "an object", all[i]);
  return all as readonly Fields[];
}

/** Empty where it is absent, as in Go. */
export function textOf(value: unknown, field: string): string {
  return value == null ? "" : text(value, field);
}

/** A copy. */
export function textsOf(value: unknown, field: string): readonly string[] {
  return value == null ? NONE : Array.from(list(value, field), (item) => text(item, `each of ${field}`));
}

/** A copy. */
export function textMapOf(value: unknown, field: string): ReadonlyMap<string, string> {
  const given = Object.entries(mapOf(value, field)).filter(([, item]) => item !== undefined);
  return new Map(given.map(([key, item]) => [key, labelValueOf(item)]));
}

/** YAML makes a number or a boolean of one that was not quoted. */
export function labelValueOf(value: unknown): string {
  return String(readAttributeValue(value ?? "", "the value of each label"));
}

export function namespaceOf({ namespace }: Fields): string {
  return textOf(namespace, "namespace") || "default";
}

/** "namespace/name", from an object's metadata. */
export function keyOf(metadata: Fields): string | undefined {
  return metadata.name == null ? undefined : `${namespaceOf(metadata)}/${text(metadata.name, "metadata.name")}`;
}

export function isSet(value: unknown, field: string): boolean {
  if (value != null) checkBoolean(value, field);
  return value === true;
}

export function isSidecar(initContainer: Fields): boolean {
  return initContainer.restartPolicy === "Always";
}

/** The pod itself, or a workload's template. */
export function podIn(input: unknown): PodSource {
  if (!isFields(input))
    refuseArgument("a pod", "a Pod, or a workload with a pod template; parse any text first", input);
  const own = fieldsOf(input.spec, "spec");
  if (own.containers != null && (input.kind ?? "Pod") === "Pod") return sourceOf(input, undefined);
  const owner = own.jobTemplate == null ? own : fieldsOf(message(own.jobTemplate, "jobTemplate").spec, "spec");
  const template = owner.template ?? input.template;
  if (template != null) return sourceOf(message(template, "template"), input);
  if (input.containers != null && input.kind == null) return sourceOf({ spec: input }, undefined);
  return fail("UNKNOWN_DOCUMENT", "this is no Pod with spec.containers, and has no pod template");
}

function sourceOf(pod: Fields, workload: Fields | undefined): PodSource {
  const spec = message(pod.spec, "template.spec");
  if (spec.containers == null) fail("UNKNOWN_DOCUMENT", "the pod template has no containers");
  return {
    metadata: fieldsOf(pod.metadata, "metadata"),
    spec,
    status: fieldsOf(pod.status, "status"),
    containers: objectsOf(spec.containers, "containers"),
    initContainers: objectsOf(spec.initContainers, "initContainers"),
    workload,
  };
}

/** Does the work, and adds the object's kind and name to any error. */
export function inObject<Result>(
  object: Fields,
  usualKind: string,
  work: (kind: string, object: Fields) => Result,
): Result {
  try {
    return work(usualKind, object);
  } catch (error) {
    return rethrowIn(object, usualKind, error);
  }
}

function rethrowIn(object: unknown, usualKind: string, error: unknown): never {
  if (!isFields(object)) throw error;
  const { name, namespace } = isFields(object.metadata) ? object.metadata : NO_FIELDS;
  const kind = typeof object.kind === "string" ? object.kind : usualKind;
  const path = [namespace, name].filter((part) => typeof part === "string").join("/");
  return rethrowAt(path === "" ? kind : `${kind} ${show(path)}`, error);
}
