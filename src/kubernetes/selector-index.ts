import type { LabelOf, Pivots } from "../constraints/selector.js";
import { append } from "../model/grouping.js";

/** Items with selectors, found from the labels of what they might match. */
export class SelectorIndex<Item> {
  private readonly byKey = new Map<string, Map<string, Item[]>>();
  private readonly unkeyed: Item[] = [];

  /** With no pivots it is a candidate for everything. */
  add(item: Item, pivots: Pivots | undefined): void {
    if (pivots === undefined) this.unkeyed.push(item);
    for (const [key, value] of pivots ?? []) {
      if (!this.byKey.has(key)) this.byKey.set(key, new Map());
      append(this.byKey.get(key)!, value, item);
    }
  }

  /** The more items share a label, the more are candidates in vain. */
  costOf(pivots: Pivots): number {
    return pivots.reduce((sum, [key, value]) => sum + 1 + (this.byKey.get(key)?.get(value)?.length ?? 0), 0);
  }

  candidatesFor(labelOf: LabelOf): Set<Item> {
    const found = new Set(this.unkeyed);
    for (const [key, byValue] of this.byKey) for (const item of byValue.get(labelOf(key)!) ?? []) found.add(item);
    return found;
  }
}
