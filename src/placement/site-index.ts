import { Amounts } from "./amounts.js";
import { Filters } from "./filters.js";
import { Roster } from "./roster.js";
import type { Site } from "./site.js";
import type { UndoLog } from "./undo.js";

const SLOT_STEP = 256;
/** Until there are this many holes, starting over would cost more than they do. */
const FEW_HOLES = 32;
/** Columns that take more than this are mostly of names and roles that are no longer asked for. */
const COLUMN_BYTES_PER_SLOT = 4096;
const MAX_COLUMN_BYTES = 128 << 20;

/** The sites that a search can find, and all that has been worked out about them. It must be told of each change. */
export class SiteIndex {
  roster = new Roster(SLOT_STEP);
  filters = new Filters(this.roster);
  private madeAmounts: Amounts | undefined = undefined;
  private readonly score: number;
  private readonly log: UndoLog;

  constructor(score: number, log: UndoLog) {
    this.score = score;
    this.log = log;
  }

  get amounts(): Amounts {
    return (this.madeAmounts ??= new Amounts(this.roster, this.filters, this.score));
  }

  add(site: Site): void {
    if (this.roster.sites.length === this.roster.capacity) this.startOver();
    site.slot = this.roster.sites.length;
    this.roster.put(site.slot, site);
  }

  remove(site: Site): void {
    this.roster.put(site.slot, undefined);
    this.noteDescription(site);
  }

  /** Undoes `remove`. */
  putBack(site: Site): void {
    this.roster.put(site.slot, site);
    this.noteDescription(site);
  }

  /** Its total or attributes have changed. */
  noteDescription(site: Site): void {
    this.madeAmounts?.forget(site.slot);
    this.roster.descriptions.note(site.slot);
    this.roster.gains.note(site.slot);
  }

  /** It has less free. */
  noteTaken(site: Site): void {
    this.madeAmounts?.update(site);
  }

  /** It has more free. */
  noteFreed(site: Site): void {
    this.madeAmounts?.update(site);
    this.roster.gains.note(site.slot);
  }

  /** Drops what has piled up. A query that is under way must start again. */
  trim(): void {
    const { sites, present, capacity } = this.roster;
    const maxBytes = Math.min(COLUMN_BYTES_PER_SLOT * capacity, MAX_COLUMN_BYTES);
    const isSparse = this.log.depth === 0 && sites.length > 4 * present.size + FEW_HOLES;
    if (isSparse || (this.madeAmounts?.bytes ?? 0) > maxBytes) this.startOver();
    else this.filters.cache.beginQuery();
  }

  /** Closes the holes and leaves room to grow. Columns and filters come back as they are asked for. */
  private startOver(): void {
    const { sites } = this.roster;
    // A hole keeps its site's place in the order for as long as the removal may be undone.
    const kept = this.log.depth > 0 ? sites : sites.filter((site) => site !== undefined);
    this.filters.cache.clear();
    this.roster = new Roster(SLOT_STEP * (1 + Math.floor((1.5 * kept.length) / SLOT_STEP)));
    this.filters = new Filters(this.roster);
    this.madeAmounts = undefined;
    kept.forEach((site, slot) => {
      if (site !== undefined) site.slot = slot;
      this.roster.put(slot, site);
    });
  }
}
