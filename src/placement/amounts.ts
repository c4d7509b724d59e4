// The columns of an index, each made when a demand first needs it.
// A name has one common column, of what a demand with no options can use. Another access has a further column of
// just what it adds to that, so a role costs only the sites that have reservations for it.
import { Column, Forest, NO_SCORE, type Term } from "../kernel/columns.js";
import { NOTHING } from "../kernel/arithmetic.js";
import type { Access } from "../kernel/take.js";
import type { Descriptor } from "../model/descriptor.js";
import { parentOf } from "../model/roles.js";
import { accessOf, forOffers } from "../resources/access.js";
import type { Filters } from "./filters.js";
import { namesOf, rolesOf } from "./totals.js";
import { Follower, type Roster } from "./roster.js";
import type { Site } from "./site.js";

/** The columns that a site has anything in. Sites that have the same share the list. */
interface Feeds {
  readonly feed: Feed;
  readonly others: Feeds | undefined;
}

const COMMON = accessOf({});
/** Beyond these, a new column is likely a rare one, and it pays to look up which sites have anything for it. */
const FEW_COLUMNS = 8;
const BYTES_BESIDES_TREES = 512;

/** Keeps one column filled. */
class Feed extends Follower implements Term {
  readonly column: Column;
  readonly common: Column | undefined;
  readonly further: Column | undefined;
  readonly scored: Column;
  private readonly bySlot: (Feeds | undefined)[];
  private lastJoined: Feeds | undefined = undefined;

  constructor(roster: Roster, bySlot: (Feeds | undefined)[], column: Column, scored: Column, extendsCommon: boolean) {
    super(roster, roster.descriptions);
    this.bySlot = bySlot;
    this.column = column;
    this.common = extendsCommon ? scored : undefined;
    this.further = column === scored ? undefined : column;
    this.scored = scored;
  }

  refresh(slot: number, site: Site | undefined): void {
    if (!this.column.set(slot, site?.free ?? NOTHING, site?.total ?? NOTHING) || site === undefined) return;
    const others = this.bySlot[slot];
    for (let feeds = others; feeds !== undefined; feeds = feeds.others) if (feeds.feed === this) return;
    if (this.lastJoined === undefined || this.lastJoined.others !== others) this.lastJoined = { feed: this, others };
    this.bySlot[slot] = this.lastJoined;
  }
}

export class Amounts {
  readonly forest: Forest;
  private readonly roster: Roster;
  private readonly filters: Filters;
  private readonly score: number;
  private readonly common = new Map<string, Feed>();
  private readonly further = new Map<string, Map<string, Feed>>();
  private readonly bySlot: (Feeds | undefined)[];
  private columnCount = 0;

  constructor(roster: Roster, filters: Filters, score: number) {
    this.forest = new Forest(roster.capacity);
    this.roster = roster;
    this.bySlot = new Array<Feeds | undefined>(roster.capacity).fill(undefined);
    this.filters = filters;
    this.score = score;
  }

  get bytes(): number {
    return this.forest.bytes + BYTES_BESIDES_TREES * this.columnCount;
  }

  /** For each site, at least what the access reaches of this name. */
  termOf(name: Descriptor, access: Access): Term {
    const common = (this.common.get(name.name) ?? this.addCommon(name, access)).catchUp();
    if (access.signature === COMMON.signature) return common;
    return (this.further.get(access.signature)?.get(name.name) ?? this.addFurther(common.column, access)).catchUp();
  }

  update({ slot, free, total }: Site): void {
    for (let feeds = this.bySlot[slot]; feeds !== undefined; feeds = feeds.others)
      feeds.feed.column.set(slot, free, total);
  }

  /** The columns that still have anything of the site join it again when they catch up. */
  forget(slot: number): void {
    this.bySlot[slot] = undefined;
  }

  private addCommon(name: Descriptor, access: Access): Feed {
    const column = new Column(this.forest, name, commonTo(access), undefined, this.score);
    const feed = this.start(new Feed(this.roster, this.bySlot, column, column, true), undefined);
    this.common.set(name.name, feed);
    return feed;
  }

  private addFurther(common: Column, access: Access): Feed {
    const extendsCommon = (access.rules & ~COMMON.rules) === 0;
    const column = new Column(this.forest, common.name, access, extendsCommon ? commonTo(access) : undefined, NO_SCORE);
    const onlyRole = access.rules === COMMON.rules ? access.role?.fields.role : undefined;
    const feed = this.start(new Feed(this.roster, this.bySlot, column, common, extendsCommon), onlyRole);
    const byName = this.further.get(access.signature) ?? new Map<string, Feed>();
    this.further.set(access.signature, byName.set(common.name.name, feed));
    return feed;
  }

  /** `role` is given if the column has nothing but the reservations that it may use. */
  private start(feed: Feed, role: string | undefined): Feed {
    if (++this.columnCount <= FEW_COLUMNS) return feed;
    const index = role === undefined ? this.filters.indexOf("names", namesOf) : this.filters.indexOf("roles", rolesOf);
    let value: string | undefined = role ?? feed.column.name.name;
    for (; value !== undefined; value = role && parentOf(value)) {
      index.byValue.get(value)?.forEach((slot) => feed.refresh(slot, this.roster.sites[slot]));
    }
    feed.skipAll();
    return feed;
  }
}

/** An index has either offers or agents, so every access that it sees gives the same. */
function commonTo({ isForOffers }: Access): Access {
  return isForOffers ? forOffers(COMMON) : COMMON;
}
