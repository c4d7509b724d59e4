import { add, Cell, minus, NOTHING, subtract } from "../kernel/arithmetic.js";
import { flagsIn, totalOf, withFlags } from "../kernel/queries.js";
import { quantityNamed, SCALAR, SHARED } from "../model/descriptor.js";
import type { FilterGroup } from "./filters.js";
import type { Holding } from "./holdings.js";
import type { ReservedPart } from "./quota.js";

const GPUS = quantityNamed("gpus");
const unshared = new Cell();

export class Agent {
  readonly id: string;
  readonly attributes: ReadonlyMap<string, string> | undefined;
  /** Never changed in place, so that it can share its data with the caller's value. */
  total: Cell;
  /** Every flag of any entry of the total, or -1 until asked for. */
  private totalFlags = -1;
  private totalHasGpus = false;
  /** What is offered or allocated, but for shared volumes, which stay free. */
  held: Cell | undefined = undefined;
  /** Total less held. Read it through `Books.freeOf`. */
  free: Cell | undefined = undefined;
  isFreeStale = true;
  changedInCycle = -1;
  isActive = true;
  isRemoved = false;
  reserved: readonly ReservedPart[] | undefined = undefined;
  firstHolding: Holding | undefined = undefined;
  firstFilterGroup: FilterGroup | undefined = undefined;

  constructor(id: string, total: Cell, attributes: ReadonlyMap<string, string> | undefined) {
    this.id = id;
    this.total = total;
    this.attributes = attributes;
  }

  setTotal(total: Cell): void {
    this.total = total;
    this.totalFlags = -1;
  }

  get flags(): number {
    if (this.totalFlags < 0) {
      this.totalFlags = flagsIn(this.total);
      this.totalHasGpus = totalOf(this.total, GPUS, SCALAR) > 0;
    }
    return this.totalFlags;
  }

  get hasGpus(): boolean {
    return this.flags !== 0 && this.totalHasGpus;
  }

  hold(resources: Cell, flags: number): void {
    add((this.held ??= new Cell()), withoutShared(resources, flags));
  }

  letGo(resources: Cell, flags: number): void {
    subtract(this.held!, withoutShared(resources, flags));
  }

  recomputeFree(): Cell {
    this.isFreeStale = false;
    return (this.free = minus(this.total, this.held ?? NOTHING, this.free ?? new Cell()));
  }
}

/** The result lasts until the next call. */
export function withoutShared(resources: Cell, flags: number): Cell {
  return flags & SHARED ? withFlags(resources, 0, SHARED, unshared) : resources;
}
