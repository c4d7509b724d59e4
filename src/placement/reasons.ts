// What `explain` says of one site.
import type { Rule } from "../constraints/rule.js";
import { compareText } from "../model/roles.js";
import type { Demand } from "../resources/demand.js";
import { shortNames } from "../resources/fit.js";
import type { Wanted } from "../resources/wanted.js";
import type { Leases } from "./leases.js";
import type { Site } from "./site.js";

export const OTHER_ROLE = "other role";

/** Empty if the demand fits there. */
export function reasonsAgainst(site: Site, demand: Demand, leases: Leases<unknown>): Set<string> {
  const { wanted } = demand;
  if (!site.isFor(wanted.options.role)) return new Set([OTHER_ROLE]);
  const group = leases.groups.of(demand.groupSignature);
  const broken = demand.affinity.rules.filter((rule) => !leases.passes(site.host, rule, group));
  const reasons = new Set([...shortNames(site.free, wanted), ...broken.map((rule) => reasonOf(rule, wanted))]);
  return site.isOpen ? reasons : reasons.add(closedReason(wanted));
}

export function closedReason({ access }: Wanted): string {
  return access.isForOffers ? "maintenance" : "inactive";
}

/** A rule gives way to a resource of the same name. */
export function reasonOf(rule: Rule, { names, options }: Wanted): string {
  const { reason } = rule;
  const isTaken = names.some(({ name }) => name === reason) || (reason === "volumes" && options.volumes !== undefined);
  return isTaken ? `${rule.attribute === undefined ? "where" : "attribute"}:${reason}` : reason;
}

/** How many agents have each reason, by name. */
export function countReasons(agents: Iterable<Iterable<string>>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const reasons of agents) for (const reason of reasons) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return sortedReasons(counts);
}

export function sortedReasons(counts: ReadonlyMap<string, number>): Map<string, number> {
  return new Map([...counts].filter(([, count]) => count > 0).sort(([a], [b]) => compareText(a, b)));
}
