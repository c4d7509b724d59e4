import type { Bitset } from "./bitset.js";
import { Cached } from "./cache.js";
import type { Tally } from "./groups.js";
import type { Roster } from "./roster.js";
import type { ValueIndex } from "./value-index.js";

/** The slots whose domain has this many placements. */
export class Level {
  count = 0;
  readonly slots: Bitset;
  /** The one with the next higher count. */
  next: Level | undefined = undefined;

  constructor(slots: Bitset) {
    this.slots = slots;
  }
}

/**
 * A tally as a search sees it: the slots by the count of their domain. Any bound on the count is some of these sets.
 */
export class Levels extends Cached {
  /** That of no placements. Unlike the others, it stays when it is empty. */
  readonly lowest: Level;
  readonly domains: ValueIndex;
  private readonly tally: Tally;
  private spare: Level | undefined = undefined;

  /** `domains` must be up to date. */
  constructor(roster: Roster, domains: ValueIndex, tally: Tally) {
    super(roster, domains.changes);
    this.domains = domains;
    this.tally = tally;
    tally.watcher = this;
    // A pool counts the tasks of every agent, and may have offers from only a few.
    const goesBySlot = tally.counts.size > roster.sites.length;
    this.lowest = new Level(roster.newSet(goesBySlot ? undefined : domains.valued));
    if (goesBySlot) return;
    this.skipAll();
    for (const [domain, count] of tally.counts) if (count > 0) this.noteCount(domain, 0, count);
  }

  update(): this {
    this.domains.catchUp();
    return this.catchUp();
  }

  noteCount(domain: string, before: number, after: number): void {
    const postings = this.update().domains.byValue.get(domain);
    if (postings === undefined) return;
    const from = this.levelOf(before);
    from.slots.moveAll(postings, this.levelOf(after).slots);
    this.dropIfEmpty(from);
  }

  override drop(): void {
    this.tally.watcher = undefined;
    super.drop();
  }

  override recycle(): void {
    for (let level: Level | undefined = this.lowest; level; level = level.next) this.roster.spareSets.push(level.slots);
    if (this.spare) this.roster.spareSets.push(this.spare.slots);
  }

  protected refresh(slot: number): void {
    let from: Level | undefined = this.lowest;
    while (from !== undefined && !from.slots.has(slot)) from = from.next;
    from?.slots.put(slot, false);
    const [domain] = this.domains.valuesAt(slot);
    if (domain !== undefined) this.levelOf(this.tally.countOf(domain as string)).slots.put(slot, true);
    if (from !== undefined) this.dropIfEmpty(from);
  }

  private levelOf(count: number): Level {
    const below = this.lastUpTo(count);
    if (below.count === count) return below;
    const level = this.spare ?? new Level(this.roster.newSet(undefined));
    this.spare = level.next;
    level.count = count;
    level.next = below.next;
    return (below.next = level);
  }

  private dropIfEmpty(level: Level): void {
    if (level.count === 0 || level.slots.size > 0) return;
    this.lastUpTo(level.count - 1).next = level.next;
    level.next = this.spare;
    this.spare = level;
  }

  private lastUpTo(count: number): Level {
    let level = this.lowest;
    while (level.next !== undefined && level.next.count <= count) level = level.next;
    return level;
  }
}
