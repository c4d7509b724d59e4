// Counting placements by domain. A placement joins its group, and the group feeds every tally that matches it.
import type { Counted, Counts } from "../constraints/rule.js";
import { Chain, type Link } from "../runtime/chain.js";
import type { Host } from "./host.js";

/** Empty groups and zero counts are kept, so that placing and releasing allocate nothing, until there are this many. */
const KEPT_IDLE = 1024;
/** Each placement feeds them all, so a group keeps only those of its own that it was last asked for. */
const MAX_OWN_TALLIES = 16;
const NO_TALLIES: readonly Tally[] = [];

/** One or more placements on a host. */
interface Member {
  readonly host: Host;
  readonly copies: number;
}

/** Is told of each count before it changes, and when there will be no more. */
interface Watcher {
  noteCount(domain: string, before: number, after: number): void;
  drop(): void;
}

/** The placements of some groups, by their hosts' value of one attribute. */
export class Tally implements Counts {
  readonly attribute: string;
  readonly counts = new Map<string, number>();
  /** How many domains have a placement. */
  occupied = 0;
  watcher: Watcher | undefined = undefined;
  private readonly takesPart: ((host: Host) => boolean) | undefined;

  /** Placements on a host that does not take part are left out. */
  constructor(attribute: string, takesPart?: (host: Host) => boolean) {
    this.attribute = attribute;
    this.takesPart = takesPart;
  }

  countOf(domain: string): number {
    return this.counts.get(domain) ?? 0;
  }

  change(host: Host, change: number): void {
    const domain = host.domainOf(this.attribute);
    if (domain === undefined || this.takesPart?.(host) === false) return;
    const before = this.countOf(domain);
    const after = before + change;
    this.watcher?.noteCount(domain, before, after);
    this.counts.set(domain, after);
    this.occupied += Math.sign(after) - Math.sign(before);
    if (this.counts.size > 2 * this.occupied + KEPT_IDLE) this.forgetZeros();
  }

  private forgetZeros(): void {
    for (const [domain, count] of this.counts) if (count === 0) this.counts.delete(domain);
  }
}

/** The placements that every rule sees alike. */
export class Group extends Chain<Member> implements Counted {
  readonly signature: string;
  tallies = NO_TALLIES;
  /** The tallies of this group alone, the last asked for first. */
  private own: Tally[] | undefined = undefined;

  constructor(signature: string) {
    super();
    this.signature = signature;
  }

  get isEmpty(): boolean {
    return this.first === undefined;
  }

  join(link: Link<Member>): void {
    this.append(link);
    this.change(link.value.host, link.value.copies);
  }

  leave(link: Link<Member>): void {
    this.remove(link);
    this.change(link.value.host, -link.value.copies);
  }

  /** From now on the tally counts this group too. */
  feed(tally: Tally): void {
    for (const { host, copies } of this.toArray()) tally.change(host, copies);
    this.tallies = this.tallies.concat(tally);
  }

  /** Their counts go stale, so they must not be asked again. */
  starve(isDropped: (tally: Tally) => boolean): void {
    for (const tally of this.tallies) if (isDropped(tally)) tally.watcher?.drop();
    this.tallies = this.tallies.filter((tally) => !isDropped(tally));
  }

  tallyOf(attribute: string): Tally {
    const own = (this.own ??= []);
    let at = 0;
    while (at < own.length && own[at]!.attribute !== attribute) at++;
    if (at === own.length) at = this.addOwn(own, attribute);
    const tally = own[at]!;
    for (; at > 0; at--) own[at] = own[at - 1]!;
    return (own[0] = tally);
  }

  /** Lets go of all that was worked out from its own tallies. */
  close(): void {
    for (const tally of this.own ?? NO_TALLIES) tally.watcher?.drop();
  }

  private addOwn(own: Tally[], attribute: string): number {
    const oldest = own.length === MAX_OWN_TALLIES ? own.pop() : undefined;
    if (oldest) this.starve((tally) => tally === oldest);
    const tally = new Tally(attribute);
    this.feed(tally);
    return own.push(tally) - 1;
  }

  private change(host: Host, change: number): void {
    const { tallies } = this;
    for (let i = 0; i < tallies.length; i++) tallies[i]!.change(host, change);
  }
}

export class Groups {
  /** Is told after empty groups have been dropped. */
  onSweep: ((dropped: readonly Group[]) => void) | undefined = undefined;
  private readonly bySignature = new Map<string, Group>();
  private sweepAt = KEPT_IDLE;

  /** Undefined for placements that nothing could ever count. An empty group lasts only until the next call. */
  of(signature: string | undefined): Group | undefined {
    return signature === undefined ? undefined : (this.bySignature.get(signature) ?? this.add(signature));
  }

  private add(signature: string): Group {
    if (this.bySignature.size >= this.sweepAt) this.sweep();
    const group = new Group(signature);
    this.bySignature.set(signature, group);
    return group;
  }

  private sweep(): void {
    const dropped = [...this.bySignature.values()].filter(({ isEmpty }) => isEmpty);
    for (const group of dropped) {
      this.bySignature.delete(group.signature);
      group.close();
    }
    this.sweepAt = 2 * this.bySignature.size + KEPT_IDLE;
    this.onSweep?.(dropped);
  }
}
