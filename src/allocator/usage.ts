// What already runs on a new agent.
import { type Cell, isEmpty, minus, plus } from "../kernel/arithmetic.js";
import { withoutFlags } from "../kernel/queries.js";
import { checkArray, checkObject, checkString } from "../model/arguments.js";
import { SHARED } from "../model/descriptor.js";
import { checkRole, UNRESERVED } from "../model/roles.js";
import { ownCellOf } from "../resources/operands.js";
import { withoutAllocations } from "../resources/reservations.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { checkNotHeld, exactPartOf, matchUsage } from "../resources/usage.js";

/** Resources that a framework already uses on an agent. The framework need not have been added yet. */
export interface Usage {
  frameworkId: string;
  role: string;
  resources: ResourcesLike;
}

/** @internal */
export interface CheckedUsage {
  readonly frameworkId: string;
  readonly role: string;
  readonly resources: Cell;
}

/**
 * @internal None of the result is empty. A master's documents do not say whose the usage is, so a plain `Resources` is
 * held for the framework "" in the role "*".
 */
export function readUsage(used: readonly Usage[] | Resources = []): CheckedUsage[] {
  if (used instanceof Resources) return readUsage([{ frameworkId: "", role: UNRESERVED, resources: used }]);
  checkArray(used, "used");
  // Pushing onto an empty array would reserve room for seventeen, for every agent.
  const checked = new Array<CheckedUsage>(used.length);
  for (let i = 0; i < checked.length; i++) checked[i] = readOne(used[i]!);
  return checked.some(isUnused) ? checked.filter((usage) => !isUnused(usage)) : checked;
}

function readOne(usage: Usage): CheckedUsage {
  checkObject(usage, "each of used");
  const { frameworkId, role } = usage;
  checkString(frameworkId, "the frameworkId of a used entry");
  checkRole(role);
  return { frameworkId, role, resources: withoutAllocations(ownCellOf(usage.resources)) };
}

function isUnused({ resources }: CheckedUsage): boolean {
  return isEmpty(resources);
}

/** @internal Throws if two hold one port. */
export function sumOfUsage(used: readonly CheckedUsage[], agentId: string): Cell {
  let sum = used[0]!.resources;
  for (let i = 1; i < used.length; i++) {
    checkNotHeld(sum, used[i]!.resources, agentId);
    sum = plus(sum, used[i]!.resources);
  }
  return sum;
}

/**
 * @internal The form in which to hold each. All get what the total has of them as it is, before any is matched by name.
 */
export function matchAll(total: Cell, used: readonly CheckedUsage[]): Cell[] {
  let free = total;
  const take = (part: Cell): Cell => {
    free = minus(free, withoutFlags(part, SHARED));
    return part;
  };
  const exact = used.map(({ resources }) => take(exactPartOf(free, resources)));
  return used.map(({ resources }, i) => plus(exact[i]!, take(matchUsage(free, minus(resources, exact[i]!)))));
}
