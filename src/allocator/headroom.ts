// Cutting the plain part of an offer to guarantees, limits and the room that other roles' guarantees need.
import { add, Cell, contains, copy, isEmpty, minus, NOTHING, overlaps, subtract } from "../kernel/arithmetic.js";
import { cappedTo, isWithin, quantitiesOf, scalarsWithout, scalarTotalsWithout, shrink } from "../kernel/queries.js";
import { type Account, NOT_PLAIN, type QuotaLedger } from "./quota.js";

/** Where the result of a cut goes. */
export class Cut {
  readonly resources = new Cell();
  /** How much of it goes toward a guarantee. */
  readonly towardGuarantee = new Cell();
}

export class Headroom {
  /** Whether any guarantee is still unmet in this cycle. */
  isNeeded = false;
  /** Within a cycle it falls only by what is granted toward guarantees, so it may be more than the ledger's. */
  private readonly need = new Cell();
  private readonly ledger: QuotaLedger;
  private readonly plain = new Cell();
  private readonly guaranteed = new Cell();
  private readonly amounts = new Cell();
  private readonly surplus = new Cell();

  constructor(ledger: QuotaLedger) {
    this.ledger = ledger;
  }

  startCycle(): void {
    this.ledger.refresh();
    this.isNeeded = !isEmpty(copy(this.ledger.need, this.need));
  }

  grant({ towardGuarantee }: Cut): void {
    subtract(this.need, towardGuarantee);
    this.isNeeded = !isEmpty(this.need);
  }

  /** Whether any plain resource here could go toward a guarantee. */
  wantsAnyOf(free: Cell): boolean {
    return overlaps(scalarTotalsWithout(free, NOT_PLAIN, this.amounts), this.need);
  }

  /** Returns `resources` if all of it may be offered, and nothing unless some goes toward the guarantee. */
  cutToGuarantee(resources: Cell, account: Account, into: Cut): Cell {
    const { unmet } = account;
    const amounts = scalarTotalsWithout(resources, NOT_PLAIN, into.towardGuarantee);
    if (!overlaps(unmet, amounts)) return NOTHING;
    if (contains(unmet, amounts)) return resources;
    const plain = scalarsWithout(resources, NOT_PLAIN, this.plain);
    const guaranteed = shrink(plain, unmet, this.guaranteed);
    if (isEmpty(guaranteed)) return NOTHING;
    subtract(plain, guaranteed);
    return this.cutExtra(resources, plain, account, quantitiesOf(guaranteed, into.towardGuarantee), into);
  }

  /** Returns `resources` if all of it may be offered. */
  cutToLimits(resources: Cell, account: Account | undefined, into: Cut): Cell {
    const amounts = scalarTotalsWithout(resources, NOT_PLAIN, this.amounts);
    const isAllowed = account?.allowance === undefined || isWithin(amounts, NOTHING, account.allowance);
    if (isAllowed && (!this.isNeeded || contains(this.spare(), amounts))) return resources;
    return this.cutExtra(resources, scalarsWithout(resources, NOT_PLAIN, this.plain), account, NOTHING, into);
  }

  /** `extra` is the plain part of `resources` that no guarantee asks for. It is overwritten. */
  private cutExtra(resources: Cell, extra: Cell, account: Account | undefined, guaranteed: Cell, into: Cut): Cell {
    const offered = minus(resources, extra, into.resources);
    if (account?.allowance !== undefined) {
      const amounts = quantitiesOf(extra, this.amounts);
      shrink(extra, cappedTo(amounts, guaranteed, account.allowance, amounts), extra);
    }
    if (this.isNeeded) shrink(extra, this.spare(), extra);
    add(offered, extra);
    return offered;
  }

  private spare(): Cell {
    return minus(this.ledger.room!, this.need, this.surplus);
  }
}
