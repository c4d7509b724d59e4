// Filters: for each rule in use, the slots that pass it. They are kept by what the rule says, not by who asked.
import type { Match } from "../constraints/rule.js";
import type { Bitset, Postings } from "./bitset.js";
import { Cache, Cached } from "./cache.js";
import type { Tally } from "./groups.js";
import type { Host } from "./host.js";
import { Levels } from "./levels.js";
import type { Journal, Roster } from "./roster.js";
import type { Site } from "./site.js";
import { ValueIndex } from "./value-index.js";

/** An index of values has a few objects for each slot. */
const BYTES_PER_INDEXED_SLOT = 8;

export type SiteTest = (site: Site) => boolean;

const always = (): boolean => true;

/** It is given its test whenever it needs one, so that it keeps nothing of a caller's alive. */
export class Filter extends Cached {
  readonly slots: Bitset;
  private passes: SiteTest = always;

  /** It starts with every slot, or with just those of `among`. */
  constructor(roster: Roster, journal: Journal, among?: readonly (Postings | undefined)[]) {
    super(roster, journal);
    this.slots = roster.newSet(among ? undefined : roster.present);
    for (const postings of among ?? []) if (postings) this.slots.putAll(postings, true);
    this.skipAll();
  }

  /** Judges the sites that have changed. With no test it lets them through, to be judged when they are selected. */
  update(passes: SiteTest = always): Bitset {
    this.passes = passes;
    try {
      return this.catchUp().slots;
    } finally {
      this.passes = always;
    }
  }

  /** Judges every site that it lets through. */
  sift(passes: SiteTest): this {
    this.slots.keep((slot) => passes(this.sites[slot]!));
    return this;
  }

  override recycle(): void {
    this.roster.spareSets.push(this.slots);
  }

  protected refresh(slot: number, site: Site | undefined): void {
    this.slots.put(slot, site !== undefined && this.passes(site));
  }
}

export class Filters {
  readonly cache: Cache;
  private readonly roster: Roster;

  constructor(roster: Roster) {
    this.roster = roster;
    this.cache = new Cache(roster);
  }

  /** It may have some catching up to do. */
  known(signature: string): Filter | undefined {
    return this.cache.get(signature);
  }

  /** The slots of a filter that is known and up to date, for a caller who would rather not make the test. */
  current(signature: string): Bitset | undefined {
    const filter = this.known(signature);
    return filter?.lag === 0 ? filter.slots : undefined;
  }

  /** The slots that pass a test of a site's total and attributes. None passes but those that `among` lists. */
  passing(signature: string, passes: SiteTest, among?: () => (Postings | undefined)[] | undefined): Bitset {
    const { roster } = this;
    const filter = this.known(signature);
    if (filter !== undefined) return filter.update(passes);
    return this.add(signature, new Filter(roster, roster.descriptions, among?.()).sift(passes)).slots;
  }

  /** Each distinct value is judged once, and no site. */
  matching(rule: Match): Bitset {
    const { roster } = this;
    const { attribute, signature } = rule;
    const known = this.known(signature);
    if (known !== undefined) return known.update(({ host }) => rule.admits(host));
    const { byValue } = this.indexOf(`any ${attribute}`, ({ host }) => host.valuesOf(attribute));
    const { slots } = this.add(signature, new Filter(roster, roster.descriptions, rule.isNegated ? undefined : []));
    for (const value of rule.listValues() ?? Array.from(byValue, ([one]) => one).filter((one) => rule.matches(one))) {
      const postings = byValue.get(value);
      if (postings !== undefined) slots.putAll(postings, !rule.isNegated);
    }
    return slots;
  }

  add(signature: string, filter: Filter): Filter {
    return this.cache.add(filter, signature, filter.slots.words.byteLength);
  }

  levelsOf(tally: Tally): Levels {
    const levels = this.cache.use((tally.watcher as Levels | undefined) ?? this.addLevels(tally));
    this.cache.use(levels.domains);
    return levels.update();
  }

  /** The slots by their domain of an attribute. With `takesPart`, the signature must tell that too. */
  domainsOf(attribute: string, signature = `domain ${attribute}`, takesPart?: (host: Host) => boolean): ValueIndex {
    return this.indexOf(signature, ({ host }) => {
      const domain = host.domainOf(attribute);
      return domain === undefined || takesPart?.(host) === false ? [] : [domain];
    });
  }

  indexOf(signature: string, valuesOf: (site: Site) => readonly (string | number)[]): ValueIndex {
    const { roster, cache } = this;
    const index =
      cache.get<ValueIndex>(signature) ??
      cache.add(new ValueIndex(roster, valuesOf), signature, BYTES_PER_INDEXED_SLOT * roster.capacity);
    return index.catchUp();
  }

  private addLevels(tally: Tally): Levels {
    const levels = new Levels(this.roster, this.domainsOf(tally.attribute), tally);
    return this.cache.add(levels, undefined, 2 * levels.lowest.slots.words.byteLength);
  }
}
