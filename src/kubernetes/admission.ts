// What the server adds to a pod as it is written: a LimitRange's requests, and all that a RuntimeClass brings.
import type { Fields } from "../model/arguments.js";
import { compareText } from "../model/roles.js";
import { wantedOf } from "./host-ports.js";
import { type PodSource, textOf } from "./objects.js";
import type { Pod } from "./pod.js";
import { requestsOf, slimSource } from "./requests.js";
import type { Store } from "./store.js";

/** What admission goes by. */
export interface Draft {
  readonly source: PodSource;
  readonly runtimeClassName: string;
  /** Whether it has its RuntimeClass's overhead already, and so all else that the class adds. */
  readonly hasRuntime: boolean;
}

export function draftOf(source: PodSource): Draft {
  const { spec, workload } = source;
  const runtimeClassName = textOf(spec.runtimeClassName, "runtimeClassName");
  return { source: slimSource(source), runtimeClassName, hasRuntime: workload === undefined && spec.overhead != null };
}

export class Admission {
  private readonly runtimeClasses: Store["RuntimeClass"];
  private readonly defaults: () => Map<string, Fields>;

  constructor({ LimitRange, RuntimeClass }: Store) {
    this.runtimeClasses = RuntimeClass;
    this.defaults = LimitRange.derive(defaultsByNamespace);
  }

  /** The very pod if nothing is added, and undefined if its RuntimeClass does not exist. */
  admit(pod: Pod, heedsRuntimeClass: boolean): Pod | undefined {
    if (pod.draft === undefined) return pod;
    const { source, runtimeClassName, hasRuntime } = pod.draft;
    const defaults = this.defaults().get(pod.namespace);
    const name = heedsRuntimeClass ? runtimeClassName : "";
    const runtime = this.runtimeClasses.items.get(name);
    if (name !== "" && !hasRuntime && !this.runtimeClasses.find(name, "runtimeClassName")) return undefined;
    if (defaults === undefined && runtime === undefined) return pod;
    const spec = { ...source.spec, overhead: runtime?.overhead ?? source.spec.overhead };
    return {
      ...pod,
      wanted: wantedOf(requestsOf({ ...source, spec }, defaults), pod.hostPorts),
      selection: [...pod.selection, ...(runtime?.selection ?? [])],
      tolerated: pod.tolerated + (runtime?.tolerated ?? ""),
      draft: undefined,
    };
  }
}

/** Where several LimitRanges give a default, the server takes any. This takes the first by name. */
function defaultsByNamespace(ranges: [string, Fields][]): Map<string, Fields> {
  const byNamespace = new Map<string, Fields>();
  for (const [key, defaults] of ranges.sort(([a], [b]) => compareText(a, b))) {
    const namespace = key.slice(0, key.indexOf("/"));
    byNamespace.set(namespace, { ...defaults, ...byNamespace.get(namespace) });
  }
  return byNamespace;
}
