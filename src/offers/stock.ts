import { readAnyResources } from "../formats/input.js";
import { TOLERANT } from "../formats/reading.js";
import { type Cell, plus, seal } from "../kernel/arithmetic.js";
import { build, entriesOf } from "../kernel/entries.js";
import { type Entry, LABELLED, PERSISTENT } from "../model/descriptor.js";
import type { Demand } from "../resources/demand.js";
import { HoldsResources } from "../resources/operands.js";

/** Most of an offer's entries can be these, which other services own and few demands reach. */
const SET_ASIDE = LABELLED | PERSISTENT;
const MOST_MEMBERS = 2 ** 32;

/** One offer's resources. All are checked, but a cell of the labelled ones is costly to make, and can wait. */
export class Stock {
  cell: Cell;
  /** At least the sum of any one name. */
  readonly weight: number;
  private aside: Entry[] | undefined = undefined;

  constructor(resources: unknown, setsAside: boolean) {
    const entries =
      resources instanceof HoldsResources ? entriesOf(resources.cell) : readAnyResources(resources, TOLERANT);
    let weight = 0;
    let kept = 0;
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i]!;
      const { flags, extras } = entry.descriptor;
      weight += entry.bounds === undefined ? entry.amount + (extras?.fields.size ?? 0) : MOST_MEMBERS;
      // A literal here could be pretenured, and would then keep all that it held alive until a full collection.
      if (setsAside && flags & SET_ASIDE) (this.aside ??= new Array<Entry>()).push(entry);
      else entries[kept++] = entry;
    }
    if (kept < entries.length) entries.length = kept;
    this.weight = weight;
    this.cell = seal(build(entries));
  }

  /** Puts what was set aside into the cell. Returns whether there was any. */
  complete(): boolean {
    if (this.aside === undefined) return false;
    this.cell = seal(plus(this.cell, build(this.aside)));
    this.aside = undefined;
    return true;
  }
}

export function reachesAside({ wanted: { access, options } }: Demand): boolean {
  return !(access.rules & LABELLED) || options.volumes !== undefined;
}
