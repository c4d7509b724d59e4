// What a pod asks for, as the scheduler counts it. Amounts are lists of entries, which the kernel sums.
import { checkQuantity } from "../formats/values.js";
import { build, entriesOf } from "../kernel/entries.js";
import { totalOf } from "../kernel/queries.js";
import { checkOptions, type Fields } from "../model/arguments.js";
import { type Entry, quantityNamed } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { Quantities } from "../resources/quantities.js";
import { isSameEntry } from "../resources/wanted.js";
import { fieldsOf, isSidecar, mapOf, objectsOf, inObject, NO_FIELDS, podIn, type PodSource } from "./objects.js";
import { readAmount } from "./quantity.js";
import { refuseToJudge } from "./rule-names.js";

const REQUIREMENTS = ["requests", "limits", "claims"];

/** Appends what a container's spec says. */
type Push = (entries: Entry[], container: Fields) => Entry[];

/**
 * What the scheduler counts for a pod, or for one replica of a workload with a pod template: `cpu` in cores, and the
 * rest in bytes or units. It covers sidecars, init containers, resizing, pod-level resources and overhead.
 */
export function podRequests(pod: object): Quantities {
  return inObject(pod as Fields, "pod", () => {
    const source = podIn(pod);
    checkNoPodResize(source);
    return new Quantities(build(requestsOf(source)));
  });
}

/** A pod's limits, summed as its requests are. A container with no limit adds nothing. */
export function podLimits(pod: object): Quantities {
  return inObject(pod as Fields, "pod", () => {
    const source = podIn(pod);
    const { resources, overhead } = source.spec;
    const own = pushLimits([], { resources }).filter(({ descriptor }) => isPodLevel(descriptor.name));
    const total = replaced(sumOfContainers(source, "limits", pushLimits), own);
    // Overhead does not make a limit where there is none.
    const limited = total.filter(({ amount }) => amount > 0);
    const isLimited = ({ descriptor }: Entry): boolean => hasName(limited, descriptor.name);
    return new Quantities(
      build(inWholeUnits([...total, ...pushAmounts([], mapOf(overhead, "overhead")).filter(isLimited)])),
    );
  });
}

/** @internal Names may repeat. `defaults` are for what a container neither requests nor limits. */
export function requestsOf(pod: PodSource, defaults?: Fields): Entry[] {
  const { spec } = pod;
  const push: Push = defaults ? (entries, container) => pushRequests(entries, container, defaults) : pushRequests;
  let total = sumOfContainers(pod, "requests", push);
  if (spec.resources != null) total = withPodLevel(total, pod);
  if (spec.overhead != null) pushAmounts(total, mapOf(spec.overhead, "overhead"));
  return inWholeUnits(total);
}

/** @internal A copy of just what `requestsOf` reads of a pod that does not run yet. */
export function slimSource({ spec, containers, initContainers }: PodSource): PodSource {
  const resourcesOf = ({ resources }: Fields): Fields => {
    const { requests, limits } = fieldsOf(resources, "resources");
    return { requests: { ...mapOf(requests, "requests") }, limits: { ...mapOf(limits, "limits") } };
  };
  const slim = (container: Fields): Fields => ({
    restartPolicy: container.restartPolicy,
    resources: resourcesOf(container),
  });
  return {
    metadata: NO_FIELDS,
    spec: { resources: spec.resources && resourcesOf(spec), overhead: spec.overhead && { ...spec.overhead } },
    status: NO_FIELDS,
    containers: containers.map(slim),
    initContainers: initContainers.map(slim),
    workload: undefined,
  };
}

/** @internal */
export function checkedCopy(quantities: unknown, field: string): Fields {
  const copy = { ...mapOf(quantities, field) };
  pushAmounts([], copy);
  return copy;
}

/** @internal From 1.35 a pod's own resources can be resized, and the scheduler then goes by its status too. */
export function checkNoPodResize(pod: PodSource): void {
  const { status, spec } = pod;
  if (status.resources == null && status.allocatedResources == null) return;
  const stated = [fieldsOf(status.resources, "status.resources").requests, status.allocatedResources];
  const [counted, bare] = [pod, { ...pod, spec: { resources: spec.resources } }].map((one) => build(requestsOf(one)));
  for (const entry of stated.flatMap((quantities) => pushAmounts([], mapOf(quantities, "a pod's status")))) {
    const [most, least] = [counted!, bare!].map((cell) => totalOf(cell, entry.descriptor)) as [number, number];
    if (entry.amount > most || (spec.resources != null && entry.amount < least)) {
      refuseToJudge(
        "podResize",
        `its own ${entry.descriptor.name} is being resized, which Kubernetes 1.34 does not do`,
      );
    }
  }
}

/** @internal Appends those of the quantities whose names `except` lacks. The server reads null as zero. */
export function pushAmounts(entries: Entry[], quantities: Fields, except?: Fields): Entry[] {
  for (const name in quantities) {
    if (except?.[name] !== undefined || quantities[name] === undefined) continue;
    try {
      if (name === "") fail("INVALID_RESOURCE", "the name is empty");
      const amount = readAmount(quantities[name] ?? 0);
      entries.push(amountEntry(quantityNamed(name), checkQuantity(Number(amount), amount), amount));
    } catch (error) {
      rethrowAt(show(name), error);
    }
  }
  return entries;
}

/** @internal Each total but that of cpu is rounded up. */
export function inWholeUnits(entries: Entry[]): Entry[] {
  if (entries.every(isWhole)) return entries;
  return entriesOf(build(entries)).map((entry) => {
    const { descriptor, amount, exact } = entry;
    if (isWhole(entry)) return entry;
    return amountEntry(descriptor, Math.ceil(amount), exact && String((exact + 999n) / 1000n));
  });
}

function isWhole({ descriptor, amount, exact }: Entry): boolean {
  return (exact === undefined ? Number.isInteger(amount) : exact % 1000n === 0n) || descriptor.name === "cpu";
}

function larger(a: Entry[], b: Entry[]): Entry[] {
  return b.length === 0 ? a : entriesOf(new Quantities(build(a)).max(new Quantities(build(b))).cell);
}

function requirementsOf({ resources }: Fields): Fields {
  if (resources != null) checkOptions(resources, REQUIREMENTS, "resources");
  return (resources ?? NO_FIELDS) as Fields;
}

/** A missing request copies the limit. */
function pushRequests(entries: Entry[], container: Fields, defaults?: Fields): Entry[] {
  const { requests, limits } = requirementsOf(container);
  const requested = mapOf(requests, "requests");
  const limited = mapOf(limits, "limits");
  pushAmounts(pushAmounts(entries, requested), limited, requested);
  return defaults ? pushAmounts(entries, defaults, { ...limited, ...requested }) : entries;
}

function pushLimits(entries: Entry[], container: Fields): Entry[] {
  return pushAmounts(entries, mapOf(requirementsOf(container).limits, "limits"));
}

/** Sidecars run beside the containers, and beside each init container that comes after them. */
function sumOfContainers(pod: PodSource, side: "requests" | "limits", push: Push): Entry[] {
  const { containers, initContainers, status } = pod;
  const pushRunning = (entries: Entry[], container: Fields, statuses: unknown): void => {
    const own = statuses == null ? undefined : statusOf(container, statuses);
    if (own?.resources == null) push(entries, container);
    else entries.push(...mostOf(isResizeInfeasible(pod) ? [] : push([], container), own, side));
  };
  const total: Entry[] = [];
  for (const container of containers) pushRunning(total, container, status.containerStatuses);
  if (initContainers.length === 0) return total;
  const sidecars: Entry[] = [];
  const stages: Entry[][] = [];
  for (const container of initContainers) {
    if (isSidecar(container)) pushRunning(sidecars, container, status.initContainerStatuses);
    else stages.push(push(sidecars.slice(), container));
  }
  return stages.reduce(larger, total.concat(sidecars));
}

/** A container that is being resized counts the most of what it asks for, what it has, and what is set aside for it. */
function mostOf(asked: Entry[], status: Fields, side: "requests" | "limits"): Entry[] {
  const has = fieldsOf(status.resources, "a status's resources")[side];
  let most = asked;
  for (const quantities of side === "requests" ? [has, status.allocatedResources] : [has]) {
    const other = pushAmounts([], mapOf(quantities, "a status's resources"));
    // Nearly always they are the same, and then need no trip to the kernel.
    if (!other.every((entry) => most.some((own) => isSameEntry(own, entry)))) most = larger(most, other);
  }
  return most;
}

function statusOf({ name }: Fields, statuses: unknown): Fields | undefined {
  return objectsOf(statuses, "container statuses").find((status) => status.name === name);
}

function isResizeInfeasible({ status }: PodSource): boolean {
  const conditions = objectsOf(status.conditions, "conditions");
  return conditions.some(({ type, reason }) => type === "PodResizePending" && reason === "Infeasible");
}

function withPodLevel(total: Entry[], pod: PodSource): Entry[] {
  const requests = mapOf(requirementsOf(pod.spec).requests, "requests");
  const named = [...pod.containers, ...pod.initContainers].flatMap((container) => pushRequests([], container));
  const own = pushRequests([], pod.spec).filter(({ descriptor: { name } }) => {
    if (name === "cpu" || name === "memory") return requests[name] !== undefined || !hasName(named, name);
    return isPodLevel(name);
  });
  return replaced(total, own);
}

function isPodLevel(name: string): boolean {
  return name === "cpu" || name === "memory" || name.startsWith("hugepages-");
}

function replaced(total: Entry[], own: Entry[]): Entry[] {
  return [...total.filter(({ descriptor }) => !hasName(own, descriptor.name)), ...own];
}

function hasName(entries: readonly Entry[], name: string): boolean {
  return entries.some(({ descriptor }) => descriptor.name === name);
}
