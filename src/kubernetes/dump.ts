// Walking whatever is given as objects: lists, pages, iterables, watch events and `{ nodes, pods }`.
import { type Fields, isFields, isIterable } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkLimit } from "../model/limits.js";
import { type Kind, kindOf, KINDS } from "./kinds.js";
import { fieldsOf } from "./objects.js";

export interface Visitor {
  /** The input lists this kind, perhaps with no objects. */
  readonly list: (kind: string) => void;
  readonly put: (kind: string, object: Fields) => void;
  readonly delete: (kind: string, object: Fields) => void;
}

export const HOW_TO_DUMP =
  "pass { nodes, pods }, or the parsed output of `kubectl get nodes,pods,namespaces,pvc,pv,storageclasses,csinodes," +
  "limitranges,runtimeclasses -A -o json`";

const KINDS_BY_KEY = new Map(
  Object.entries(KINDS).flatMap(([kind, [, key]]) => (key ? [[key as string, kind as Kind]] : [])),
);
const EVENTS = ["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"];
const MISSPELT = /^(?:nodes?|pods?|list)$/i;
const MAX_DEPTH = 16;

/** Returns the kinds of which the last list was a page with more to come. */
export function walk(input: unknown, visitor: Visitor): ReadonlySet<string> {
  const unfinished = new Set<string>();

  /** The items of a typed list, and the client's objects, need not state their kind. */
  function visit(given: unknown, expected: string | undefined, depth: number): void {
    checkLimit(depth, MAX_DEPTH, "lists within lists");
    checkParsed(given);
    if (isIterable(given)) {
      // An empty YAML document is null.
      for (const item of given) if (item != null) visit(item, expected, depth + 1);
    } else if (!isFields(given) || Symbol.asyncIterator in given || given instanceof Promise) {
      fail(
        "UNKNOWN_DOCUMENT",
        `${show(given)} is no Kubernetes object or list; await a stream or a promise, and pass what it gives`,
      );
    } else if (isList(given)) {
      visitList(given, expected, depth);
    } else if (given.kind != null || (expected !== undefined && !isEvent(given))) {
      visitor.put(checkKind(given, expected), given);
    } else if (isEvent(given)) {
      visitEvent(given, expected);
    } else {
      visitKeys(given, depth);
    }
  }

  function visitList(list: Fields, expected: string | undefined, depth: number): void {
    const own = typeof list.kind === "string" ? list.kind.replace(/List$/, "") : "";
    const kind = own === "" ? expected : checkKind({ ...list, kind: own }, expected);
    const { continue: token, _continue: clientsToken } = fieldsOf(list.metadata, "metadata");
    if (token || clientsToken) unfinished.add(kind ?? "List");
    else unfinished.delete(kind ?? "List");
    // A custom resource may have the name of a kind that is read, and its items need not say whose they are.
    if (kind !== undefined && Object.hasOwn(KINDS, kind) && kindOf(kind, list) === undefined) return;
    if (kind !== undefined) visitor.list(kind);
    visit(list.items ?? [], kind, depth + 1);
  }

  function visitEvent({ type, object }: Fields, expected: string | undefined): void {
    if (type === "BOOKMARK") return;
    checkParsed(object);
    const fields = fieldsOf(object, "an event's object");
    if (type === "ERROR") fail("UNKNOWN_DOCUMENT", `the watch has failed: ${show(fields.message)}; list again`);
    if (object == null) fail("UNKNOWN_DOCUMENT", `the ${String(type)} event has no object`);
    visitor[type === "DELETED" ? "delete" : "put"](checkKind(fields, expected), fields);
  }

  function visitKeys(lists: Fields, depth: number): void {
    const keys = Object.keys(lists).filter((key) => lists[key] != null);
    if (!keys.some((key) => KINDS_BY_KEY.has(key))) checkKind(lists, undefined);
    for (const key of keys) {
      const kind = KINDS_BY_KEY.get(key);
      if (kind !== undefined) {
        visitor.list(kind);
        visit(lists[key], kind, depth + 1);
      } else if (lists.pods === undefined || holdsObjects(lists[key])) {
        // A misspelt key would leave its objects out.
        fail(
          "INVALID_ARGUMENT",
          `${show(key)} is no part of a cluster, which takes ${[...KINDS_BY_KEY.keys()].join(", ")}`,
        );
      }
    }
  }

  visit(input, undefined, 0);
  return unfinished;
}

function checkParsed(given: unknown): void {
  if (typeof given === "string" || given instanceof ArrayBuffer || ArrayBuffer.isView(given)) {
    fail("UNKNOWN_DOCUMENT", "this is text or bytes; parse it first, as with JSON.parse, and pass the objects");
  }
}

/** Go writes the items of an empty list as null. */
function isList({ items, kind, spec }: Fields): boolean {
  return (
    items !== undefined && spec === undefined && (kind == null || (typeof kind === "string" && kind.endsWith("List")))
  );
}

function isEvent({ type }: Fields): boolean {
  return EVENTS.includes(type as string);
}

function holdsObjects(value: unknown): boolean {
  return Array.isArray(value) ? isFields(value[0]) : isFields(value) && isList(value);
}

/** Refuses what would leave nodes looking emptier than they are. */
export function checkKind({ apiVersion, kind, metadata, message }: Fields, expected: string | undefined): string {
  const own = kind ?? expected;
  // A custom resource may be called Table.
  const answer = typeof apiVersion === "string" && /^(?!meta\.k8s\.io\/).*\//.test(apiVersion) ? undefined : own;
  if (answer === "Status") fail("UNKNOWN_DOCUMENT", `the server answered with an error, and no list: ${show(message)}`);
  if (answer === "Table" || answer === "PartialObjectMetadata") {
    fail("UNKNOWN_DOCUMENT", `a ${answer} has no specs; ask for whole objects, as \`-o json\` does`);
  }
  if (expected !== undefined && own !== expected)
    fail("UNKNOWN_DOCUMENT", `there is a ${show(own)} where a ${expected} belongs`);
  if (typeof own === "string" && (own === "Pod" || own === "Node" || (/^[A-Z]\w*$/.test(own) && !MISSPELT.test(own))))
    return own;
  const name = isFields(metadata) && metadata.name != null ? show(metadata.name) : "an object";
  return fail("UNKNOWN_DOCUMENT", `the kind of ${name} is ${show(own)}, where one such as "Node" or "Pod" belongs`);
}

/** For what `walk` returned, where the input must be all that there is. */
export function checkWhole([kind]: ReadonlySet<string>): void {
  if (kind !== undefined) fail("UNKNOWN_DOCUMENT", "a list is one page of several; pass all its pages, or apply each");
}
