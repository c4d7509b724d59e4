// What a framework would be offered out of an agent's free resources.
import { add, Cell, contains, copy, isEmpty, minus, NOTHING, overlaps, plus, subtract } from "../kernel/arithmetic.js";
import { ALLOCATABLE_TO, covers, quantitiesOf, type RoleKey, shrink, withFlags, withRole } from "../kernel/queries.js";
import { RESERVED, SCALAR } from "../model/descriptor.js";
import { type Account, NOT_PLAIN } from "./quota.js";

const eligible = new Cell();
const plain = new Cell();
const guaranteed = new Cell();
const candidate = new Cell();
const unmet = new Cell();
const bound = new Cell();
const consumed = new Cell();

export function isAllocatable(resources: Cell, minAllocatable: readonly Cell[]): boolean {
  if (isEmpty(resources)) return false;
  for (let i = 0; i < minAllocatable.length; i++) if (covers(resources, minAllocatable[i]!)) return true;
  return minAllocatable.length === 0;
}

/** What is unreserved or reserved for the role, and has no refused flag. Without a role, nothing reserved. */
export function eligiblePart(free: Cell, role: RoleKey | undefined, refusedFlags: number): Cell {
  if (role !== undefined) return withRole(free, ALLOCATABLE_TO, role, refusedFlags, eligible);
  return withFlags(free, 0, refusedFlags | RESERVED, eligible);
}

/** Cuts the plain part of offers to guarantees, limits and headroom. */
export class QuotaCut {
  /** The guarantees that are still unmet in this cycle. */
  readonly need = new Cell();
  /** How much of the last cut goes toward a guarantee. */
  private readonly towardGuarantee = new Cell();

  /** With `forGuarantee`, the result is empty unless some of it goes toward the account's guarantee. */
  cut(resources: Cell, account: Account, room: Cell | undefined, forGuarantee: boolean): Cell {
    const { quota } = account;
    if (!forGuarantee) {
      copy(NOTHING, this.towardGuarantee);
    } else {
      quantitiesOf(resources, SCALAR, NOT_PLAIN, this.towardGuarantee);
      minus(quota!.guarantees, account.consumed, unmet);
      if (!overlaps(unmet, this.towardGuarantee)) return NOTHING;
      if (contains(unmet, this.towardGuarantee)) return resources;
    }
    minus(resources, withFlags(resources, SCALAR, NOT_PLAIN, plain), candidate);
    if (forGuarantee) {
      shrink(plain, unmet, guaranteed);
      if (isEmpty(guaranteed)) return NOTHING;
      quantitiesOf(guaranteed, 0, 0, this.towardGuarantee);
      subtract(plain, guaranteed);
      add(candidate, guaranteed);
    }
    if (quota !== undefined && !isEmpty(plain)) {
      quota.limits.cap(quantitiesOf(plain, 0, 0, bound), plus(account.consumed, this.towardGuarantee, consumed));
      shrink(plain, bound, plain);
    }
    if (!isEmpty(this.need) && !isEmpty(plain)) shrink(plain, minus(room!, this.need, bound), plain);
    add(candidate, plain);
    return candidate;
  }

  /** The last cut was granted. */
  grant(): void {
    subtract(this.need, this.towardGuarantee);
  }

  /** Whether any plain resource here could go toward a guarantee. */
  isNeeded(free: Cell): boolean {
    return overlaps(quantitiesOf(free, SCALAR, NOT_PLAIN, bound), this.need);
  }
}
