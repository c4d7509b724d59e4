import { checkArray, checkOneOf, checkOptions, isFields } from "../model/arguments.js";
import { REVOCABLE, SHARED } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import { checkRole } from "../model/roles.js";
import type { Member } from "./roles.js";

/** How a framework subscribes. */
export interface FrameworkSettings {
  /** The roles that it wants offers in. */
  roles: readonly string[];
  /** Mesos's names. `GPU_RESOURCES`, `REVOCABLE_RESOURCES` and `SHARED_RESOURCES` affect offers. */
  capabilities?: readonly (string | { type: string })[];
  /** Those of `roles` in which it wants no offers for now. */
  suppressed?: readonly string[];
}

const CAPABILITIES = [
  "GPU_RESOURCES",
  "REVOCABLE_RESOURCES",
  "SHARED_RESOURCES",
  "MULTI_ROLE",
  "PARTITION_AWARE",
  "REGION_AWARE",
  "RESERVATION_REFINEMENT",
  "TASK_KILLING_STATE",
];

/** @internal */
export interface Subscription {
  readonly roles: ReadonlySet<string>;
  readonly suppressed: ReadonlySet<string>;
  readonly takesGpus: boolean;
  /** The flags of the resources that it must not be offered. */
  readonly refusedFlags: number;
}

/** @internal */
export class Framework {
  readonly id: string;
  readonly members = new Map<string, Member>();
  /** False for one known only from what agents report it to use. */
  isAdded = false;
  isActive = false;
  takesGpus = false;
  refusedFlags = 0;

  constructor(id: string) {
    this.id = id;
  }

  /** The members for these roles, or for all its roles if none is named. */
  subscribedTo(roles: readonly string[]): Member[] {
    checkArray(roles, "roles");
    if (roles.length === 0) return [...this.members.values()].filter(({ isSubscribed }) => isSubscribed);
    return Array.from(roles, (role) => {
      const member = this.members.get(role);
      return member?.isSubscribed
        ? member
        : fail("INVALID_ROLE", `framework ${show(this.id)} has no role ${show(role)}`);
    });
  }
}

/** @internal */
export function readSubscription(settings: FrameworkSettings): Subscription {
  checkOptions(settings, ["roles", "capabilities", "suppressed"], "a framework's settings");
  const { capabilities = [] } = settings;
  const roles = readRoles(settings.roles, "roles");
  const suppressed = readRoles(settings.suppressed ?? [], "suppressed");
  for (const role of suppressed) {
    if (!roles.has(role))
      fail("INVALID_ROLE", `the suppressed role ${show(role)} must be one of the framework's roles`);
  }
  checkArray(capabilities, "capabilities");
  const names = Array.from(capabilities, (capability) => (isFields(capability) ? capability.type : capability));
  for (const name of names) checkOneOf(name, CAPABILITIES, "a capability");
  const lacks = (name: string): boolean => !names.includes(name);
  return {
    roles,
    suppressed,
    takesGpus: !lacks("GPU_RESOURCES"),
    refusedFlags: (lacks("REVOCABLE_RESOURCES") ? REVOCABLE : 0) | (lacks("SHARED_RESOURCES") ? SHARED : 0),
  };
}

function readRoles(roles: readonly string[], what: string): Set<string> {
  checkArray(roles, what);
  const distinct = new Set<string>();
  for (const role of roles) {
    checkRole(role);
    if (distinct.has(role)) fail("INVALID_ROLE", `role ${show(role)} is listed twice in ${what}`);
    distinct.add(role);
  }
  return distinct;
}
