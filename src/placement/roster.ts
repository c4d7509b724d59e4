// The sites of an index by slot, and what has changed about them. All that is worked out from sites follows one of
// the two journals and catches up when it is next used, so a change costs nothing for what nobody asks about.
import { Bitset } from "./bitset.js";
import type { Site } from "./site.js";

/** The latest changes, as many as there are slots. */
export class Journal {
  /** How many there have been since something first followed it. */
  count = 0;
  isFollowed = false;
  readonly capacity: number;
  private slots: Int32Array | undefined = undefined;
  /** For each slot, where in `slots` its latest change is. */
  private latest: Int32Array | undefined = undefined;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  note(slot: number): void {
    if (!this.isFollowed) return;
    const at = this.count++ % this.capacity;
    (this.slots ??= new Int32Array(this.capacity))[at] = slot;
    (this.latest ??= new Int32Array(this.capacity))[slot] = at;
  }

  /** The slot of a change, or -1 if it has changed again since. */
  slotOf(change: number): number {
    const at = change % this.capacity;
    const slot = this.slots![at]!;
    return this.latest![slot] === at ? slot : -1;
  }
}

export class Roster {
  /** A multiple of 256. When the slots run out, the index starts over with a new roster. */
  readonly capacity: number;
  /** In the order added. A removed site leaves a hole. */
  readonly sites: (Site | undefined)[] = [];
  readonly present: Bitset;
  /** Those that can be placed on. */
  readonly open: Bitset;
  /** Changes of a site's total or attributes, and removals. */
  readonly descriptions: Journal;
  /** Those, and releases: all by which a site may come to fit what it did not. */
  readonly gains: Journal;
  /** A large set costs far more to make than to fill. */
  readonly spareSets: Bitset[] = [];

  constructor(capacity: number) {
    this.capacity = capacity;
    this.present = new Bitset(capacity);
    this.open = new Bitset(capacity);
    this.descriptions = new Journal(capacity);
    this.gains = new Journal(capacity);
  }

  put(slot: number, site: Site | undefined): void {
    this.sites[slot] = site;
    this.present.put(slot, site !== undefined);
    this.open.put(slot, site !== undefined && site.isOpen);
  }

  /** A copy of the slots, or an empty set. */
  newSet(slots: Bitset | undefined): Bitset {
    return (this.spareSets.pop() ?? new Bitset(this.capacity)).copy(slots);
  }
}

/** Something that is worked out for each slot. */
export abstract class Follower {
  protected readonly roster: Roster;
  protected readonly sites: readonly (Site | undefined)[];
  private readonly journal: Journal;
  private slotsSeen = 0;
  private changesSeen: number;

  constructor(roster: Roster, journal: Journal) {
    this.roster = roster;
    this.sites = roster.sites;
    this.journal = journal;
    this.changesSeen = journal.count;
    journal.isFollowed = true;
  }

  /** At most how many slots catching up would visit. */
  get lag(): number {
    return this.sites.length - this.slotsSeen + this.journal.count - this.changesSeen;
  }

  catchUp(): this {
    if (this.lag > 0) this.advance();
    return this;
  }

  /** For one that has been filled in some quicker way. */
  skipAll(): void {
    this.slotsSeen = this.sites.length;
    this.changesSeen = this.journal.count;
  }

  /** It may be called again for the same change, as after a caller's function has thrown. */
  protected abstract refresh(slot: number, site: Site | undefined): void;

  private advance(): void {
    const { sites, journal } = this;
    if (journal.count - this.changesSeen > journal.capacity) this.slotsSeen = 0;
    for (let change = this.changesSeen; change < journal.count && this.slotsSeen > 0; change++) {
      const slot = journal.slotOf(change);
      if (slot >= 0 && slot < this.slotsSeen) this.refresh(slot, sites[slot]);
    }
    for (let slot = this.slotsSeen; slot < sites.length; slot++) this.refresh(slot, sites[slot]);
    this.skipAll();
  }
}
