import { type Cell, isEmpty, overlaps, plus } from "../kernel/arithmetic.js";
import { withFlags } from "../kernel/queries.js";
import { checkArray, checkObject, checkString } from "../model/arguments.js";
import { SCALAR } from "../model/descriptor.js";
import { fail } from "../model/error.js";
import { checkRole } from "../model/roles.js";
import { withoutAllocations } from "../resources/reservations.js";
import { cellOf, type ResourcesLike } from "../resources/resources.js";
import { brief } from "../resources/value.js";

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

/** @internal Leaves out the empty ones. */
export function readUsage(used: readonly Usage[]): CheckedUsage[] {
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
  return { frameworkId, role, resources: withoutAllocations(cellOf(usage.resources)) };
}

function isUnused({ resources }: CheckedUsage): boolean {
  return isEmpty(resources);
}

/** @internal Two holders of one port could not both be told apart: the first to let go would free it. */
export function sumOfUsage(used: readonly CheckedUsage[]): Cell {
  let sum = used[0]!.resources;
  for (let i = 1; i < used.length; i++) {
    const members = withFlags(used[i]!.resources, 0, SCALAR);
    if (overlaps(sum, members))
      fail("ALREADY_HELD", `used entry ${i} has ${brief(members)}, part of which an earlier one has`);
    sum = plus(sum, used[i]!.resources);
  }
  return sum;
}
