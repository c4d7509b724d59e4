import type { Fields } from "../model/arguments.js";
import type { Lease } from "../placement/leases.js";
import type { Demand } from "../resources/demand.js";
import type { PodRules } from "./demand.js";
import { NONE, objectsOf, mapOf } from "./objects.js";
import type { Pod } from "./pod.js";
import type { Binding } from "./storage.js";

/** What a drain does with a pod. It moves one that a controller would make again, and leaves the last three. */
export type Fate = "moves" | "unmanaged" | "daemon" | "stays" | "nominated";

/** Where a pod that was read is, or is to go. */
export interface Residence {
  /** "namespace/name". */
  readonly key: string;
  readonly hasName: boolean;
  readonly node: string;
  readonly demand: Demand;
  readonly fate: Fate;
  readonly isTerminating: boolean;
  /** The extended resources that it has through dynamic allocation. */
  readonly dynamic: readonly string[];
}

/** A pod on a node: one that was read, or one that was placed. */
export class Tenant {
  readonly rules: PodRules;
  /** Their keys. */
  readonly claims: readonly string[];
  readonly bindings: readonly Binding[];
  readonly residence: Residence | undefined;
  /** For one that was read, while its node is there. */
  lease: Lease<Tenant> | undefined = undefined;

  constructor(rules: PodRules, claims: readonly string[], bindings: readonly Binding[], residence?: Residence) {
    this.rules = rules;
    this.claims = claims;
    this.bindings = bindings;
    this.residence = residence;
  }

  get pod(): Pod {
    return this.rules.pod;
  }

  /** For a clone of its cluster. */
  copy(): Tenant {
    return new Tenant(this.rules, this.claims, this.bindings, this.residence);
  }
}

/** The keys of the claims of a pod that runs. Its ephemeral ones are named after it. */
export function claimsOf({ mounts, namespace }: Pod, key: string | undefined): readonly string[] {
  if (mounts.length === 0) return NONE;
  return mounts.map(({ claimName, volumeName }) => (claimName ? `${namespace}/${claimName}` : `${key}-${volumeName}`));
}

export function fateOf({ ownerReferences, annotations, deletionTimestamp }: Fields): Fate {
  const owners = objectsOf(ownerReferences, "ownerReferences");
  const controller = owners.find((owner) => owner.controller === true);
  const isStatic =
    mapOf(annotations, "annotations")["kubernetes.io/config.mirror"] != null ||
    owners.some(({ kind }) => kind === "Node");
  if (controller?.kind === "DaemonSet") return "daemon";
  if (isStatic || deletionTimestamp != null) return "stays";
  return controller ? "moves" : "unmanaged";
}
