// Reading how a framework subscribes, and a role's quota, in our own form or as Mesos's messages.
import { present } from "../formats/fields.js";
import { type Cell, isEmpty, NOTHING, seal } from "../kernel/arithmetic.js";
import { isWithin } from "../kernel/queries.js";
import {
  checkArray,
  checkObject,
  checkOptions,
  type Fields,
  isFields,
  isIterable,
  refuseArgument,
} from "../model/arguments.js";
import { GPUS, REFINED, REVOCABLE, SHARED } from "../model/descriptor.js";
import { fail, show, within } from "../model/error.js";
import { checkRole, parentOf, UNRESERVED } from "../model/roles.js";
import { Limits, type LimitsLike } from "../resources/limits.js";
import { quantitiesCell } from "../resources/operands.js";
import type { QuantitiesLike } from "../resources/quantities.js";
import { brief } from "../resources/value.js";
import type { Minimums } from "./framework.js";
import type { Quota } from "./quota.js";

/** How a framework subscribes. A whole `FrameworkInfo`, which has a `user` and a `name`, is read too. */
export interface FrameworkSettings {
  /** The roles that it wants offers in. */
  roles: readonly string[];
  /**
   * Mesos's names or numbers. `GPU_RESOURCES`, `REVOCABLE_RESOURCES`, `SHARED_RESOURCES` and `RESERVATION_REFINEMENT`
   * affect offers.
   */
  capabilities?: readonly (string | number | { type?: string | number })[];
  /** Those of `roles` in which it wants no offers for now. */
  suppressed?: readonly string[];
  /** By role, what takes the place of the allocator's `minAllocatable`. */
  offer_filters?: Readonly<
    Record<string, { min_allocatable_resources?: { quantities?: readonly { quantities: QuantitiesLike }[] } }>
  >;
}

/** @internal */
export interface Subscription {
  readonly roles: ReadonlySet<string>;
  readonly suppressed: ReadonlySet<string>;
  readonly refusedFlags: number;
  /** For the roles that have their own. */
  readonly minimums: ReadonlyMap<string, Minimums>;
}

/** By number. A protobuf library gives one that is newer than its schema as UNKNOWN, which a master ignores. */
const CAPABILITIES = [
  "UNKNOWN",
  "REVOCABLE_RESOURCES",
  "TASK_KILLING_STATE",
  "GPU_RESOURCES",
  "SHARED_RESOURCES",
  "PARTITION_AWARE",
  "MULTI_ROLE",
  "RESERVATION_REFINEMENT",
  "REGION_AWARE",
];

/** The flag that a framework without each capability is spared. */
const GUARDED = {
  GPU_RESOURCES: GPUS,
  REVOCABLE_RESOURCES: REVOCABLE,
  SHARED_RESOURCES: SHARED,
  RESERVATION_REFINEMENT: REFINED,
};

const SETTINGS = ["roles", "capabilities", "suppressed", "offer_filters"];
const OTHERS_OF_FRAMEWORK_INFO = "user name id failover_timeout checkpoint role hostname principal webui_url labels";

/** @internal */
export function readSubscription(settings: unknown): Subscription {
  const isInfo = isFields(settings) && typeof settings.user === "string" && typeof settings.name === "string";
  const fields = isInfo
    ? readMessage(settings, [...SETTINGS, ...OTHERS_OF_FRAMEWORK_INFO.split(" ")], "a FrameworkInfo")
    : readMessage(settings, SETTINGS, "a framework's settings");
  const capabilities = readCapabilities(fields.capabilities ?? []);
  const roles = readRoles(isInfo ? rolesOfInfo(fields, capabilities) : fields.roles, "roles");
  const suppressed = readRoles(fields.suppressed ?? [], "suppressed");
  for (const role of suppressed) {
    if (!roles.has(role))
      fail("INVALID_ROLE", `the suppressed role ${show(role)} must be one of the framework's roles`);
  }
  const lacking = Object.entries(GUARDED).filter(([capability]) => !capabilities.includes(capability));
  const refusedFlags = lacking.reduce((flags, [, flag]) => flags | flag, 0);
  return { roles, suppressed, refusedFlags, minimums: readOfferFilters(fields.offer_filters ?? {}) };
}

function readMessage(value: unknown, known: readonly string[], what: string): Fields {
  if (!isFields(value) || isIterable(value)) refuseArgument(what, "a plain object", value);
  const fields = present(value, what);
  checkOptions(fields, known, what);
  return fields;
}

/** Protobuf libraries fill in the `role` "*" and an empty `roles`, whichever of the two was meant. */
function rolesOfInfo({ role = UNRESERVED, roles = [] }: Fields, capabilities: readonly string[]): unknown {
  const isSingle = Array.isArray(roles) && roles.length === 0 && !capabilities.includes("MULTI_ROLE");
  if (!isSingle && role !== UNRESERVED) fail("INVALID_ROLE", `a framework with several roles takes no "role"`);
  return isSingle ? [role] : roles;
}

function readCapabilities(capabilities: unknown): string[] {
  checkArray(capabilities, "capabilities");
  return Array.from(capabilities as unknown[], (capability) => {
    const type = isFields(capability) ? (readMessage(capability, ["type"], "a capability").type ?? 0) : capability;
    const name = CAPABILITIES.find((name, number) => type === name || type === number);
    return name ?? refuseArgument("a capability", `one of ${CAPABILITIES.slice(1).join(", ")}, or its number`, type);
  });
}

function readRoles(roles: unknown, what: string): Set<string> {
  checkArray(roles, what);
  const distinct = new Set<string>();
  for (const role of roles as unknown[]) {
    checkRole(role);
    if (distinct.has(role)) fail("INVALID_ROLE", `role ${show(role)} is listed twice in ${what}`);
    distinct.add(role);
  }
  return distinct;
}

/** google-protobuf gives a map as an array of pairs. */
function readOfferFilters(byRole: unknown): Map<string, Minimums> {
  if (!isIterable(byRole)) checkObject(byRole, "offer_filters");
  const minimums = new Map<string, Minimums>();
  for (const pair of isIterable(byRole) ? byRole : Object.entries(byRole as Fields)) {
    checkArray(pair, "each pair of offer_filters");
    const [role, filters] = pair as unknown[];
    checkRole(role);
    within(`offer_filters of ${show(role)}`, () => {
      const own = readMessage(filters, ["min_allocatable_resources"], "a role's filters").min_allocatable_resources;
      if (own !== undefined) minimums.set(role, readMinimums(own));
    });
  }
  return minimums;
}

function readMinimums(message: unknown): Cell[] {
  const { quantities: all = [] } = readMessage(message, ["quantities"], "min_allocatable_resources");
  checkArray(all, "min_allocatable_resources.quantities");
  return Array.from(all as unknown[], (minimum) => {
    const quantities = (readMessage(minimum, ["quantities"], "a minimum").quantities ?? {}) as QuantitiesLike;
    if (isEmpty(Limits.from(quantities).mask)) fail("INVALID_ARGUMENT", "a minimum must name at least one quantity");
    return seal(quantitiesCell(quantities));
  });
}

/** @internal Undefined if it sets nothing. A `QuotaConfig` also names its role. */
export function readQuota(role: string, quota: unknown): Quota | undefined {
  checkRole(role);
  if (role === UNRESERVED || parentOf(role) !== undefined) {
    fail("INVALID_ROLE", `quota needs a top-level role other than "*", not ${show(role)}`);
  }
  const fields = readMessage(quota, ["guarantees", "limits", "role"], "a quota");
  if ((fields.role ?? role) !== role) refuseArgument("the quota's role", show(role), fields.role);
  const guarantees = seal(quantitiesCell((fields.guarantees ?? "") as QuantitiesLike));
  const limits = Limits.from(fields.limits as LimitsLike | undefined);
  if (!isWithin(guarantees, NOTHING, limits)) {
    fail("INVALID_ARGUMENT", `the guarantees ${brief(guarantees)} must be within the limits ${limits.toString()}`);
  }
  return isEmpty(guarantees) && isEmpty(limits.mask) ? undefined : { guarantees, limits };
}
