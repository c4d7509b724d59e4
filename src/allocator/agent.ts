import type { AttributeList } from "../formats/attributes.js";
import { NOTHING } from "../kernel/arithmetic.js";
import type { FilterGroup } from "./filters.js";
import type { Holding } from "./holdings.js";
import type { ReservedPart } from "./quota.js";

export class Agent {
  readonly id: string;
  readonly attributes: AttributeList;
  /** Sealed, so that it can share its data with the caller's value. */
  total = NOTHING;
  /** Every flag of any entry of the total. */
  flags = 0;
  /** The total less what is held. Shared volumes always stay in it. Read it through `Books.freeOn`. */
  free = NOTHING;
  isFreeStale = true;
  /** More is held than the total has, so what is given back is not simply free again. */
  isOverdrawn = false;
  changedInCycle = -1;
  /** Only `Unwanted` reads and writes this. */
  unwantedStamp = -1;
  /** Where it stood in the order of the last cycle that visited it. */
  position = 0;
  isActive = true;
  isRemoved = false;
  reserved: readonly ReservedPart[] | undefined = undefined;
  firstHolding: Holding | undefined = undefined;
  firstFilterGroup: FilterGroup | undefined = undefined;

  constructor(id: string, attributes: AttributeList) {
    this.id = id;
    this.attributes = attributes;
  }
}

/** Takes an item out of one of an agent's lists, which are short, and returns the list's new first item. */
export function unlink<T extends { nextOnAgent: T | undefined }>(first: T, item: T): T | undefined {
  if (first === item) return item.nextOnAgent;
  let before = first;
  while (before.nextOnAgent !== item) before = before.nextOnAgent!;
  before.nextOnAgent = item.nextOnAgent;
  return first;
}
