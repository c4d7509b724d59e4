import type { AttributeValue } from "../formats/attributes.js";
import { SteadyMap } from "../runtime/steady-map.js";
import { Bitset, Postings } from "./bitset.js";
import { Cached } from "./cache.js";
import { Journal, type Roster } from "./roster.js";
import type { Site } from "./site.js";

const NONE: readonly AttributeValue[] = [];

/** The slots by the values that their sites have of something, such as an attribute. */
export class ValueIndex extends Cached {
  readonly byValue = new SteadyMap<AttributeValue, Postings>();
  /** The slots with any value. */
  readonly valued: Bitset;
  /** The slots whose values have really changed, which most changes of a site leave alone. */
  readonly changes: Journal;
  private readonly bySlot: (readonly AttributeValue[])[] = [];
  private readonly valuesOf: (site: Site) => readonly AttributeValue[];

  /** `valuesOf` may go by a site's total and attributes, and may repeat a value. */
  constructor(roster: Roster, valuesOf: (site: Site) => readonly AttributeValue[]) {
    super(roster, roster.descriptions);
    this.valued = new Bitset(roster.capacity);
    this.changes = new Journal(roster.capacity);
    this.valuesOf = valuesOf;
  }

  valuesAt(slot: number): readonly AttributeValue[] {
    return this.bySlot[slot]!;
  }

  protected refresh(slot: number, site: Site | undefined): void {
    const { byValue } = this;
    const found = site === undefined ? NONE : this.valuesOf(site);
    const values = found.length > 1 ? [...new Set(found)] : found;
    const earlier = this.bySlot[slot];
    if (earlier?.length === values.length && earlier.every((value, i) => value === values[i])) return;
    if (earlier !== undefined) this.changes.note(slot);
    for (const value of earlier ?? NONE) {
      const postings = byValue.get(value)!;
      if (postings.size === 1) byValue.set(value, undefined);
      else postings.put(slot, false);
    }
    this.bySlot[slot] = values;
    this.valued.put(slot, values.length > 0);
    for (const value of values) {
      let postings = byValue.get(value);
      if (postings === undefined) byValue.set(value, (postings = new Postings()));
      postings.put(slot, true);
    }
  }
}
