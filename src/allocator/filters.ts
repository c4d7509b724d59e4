// Decline filters. An agent's filters are grouped by equal resources, so a candidate offer is compared once with
// each group, and after that each framework costs one bit test.
import { Cell, contains, copy, equals } from "../kernel/arithmetic.js";
import { Chain, Link } from "../runtime/chain.js";
import { Pile } from "../runtime/pile.js";
import type { Clock } from "../runtime/clock.js";
import { type Agent, unlink } from "./agent.js";
import type { Books } from "./books.js";

export class FilterGroup {
  readonly resources = new Cell();
  /** A bit for each client that has declined these resources. */
  readonly bits: number[] = [];
  size = 0;
  /** Undefined once the agent is removed. */
  agent: Agent | undefined = undefined;
  nextOnAgent: FilterGroup | undefined = undefined;

  has(bit: number): boolean {
    return bit >> 5 < this.bits.length && (this.bits[bit >> 5]! & (1 << bit)) !== 0;
  }

  flip(bit: number): void {
    while (this.bits.length <= bit >> 5) this.bits.push(0);
    this.bits[bit >> 5]! ^= 1 << bit;
  }
}

/** The filters of one framework in one role. */
export class ClientFilters {
  /** Its bit in each group, or -1 while it has no filters. */
  bit = -1;
  readonly groups = new Pile<FilterGroup>();
  /** In milliseconds, parallel to `groups`. */
  readonly expiries: number[] = [];
  soonestExpiry = Infinity;
  readonly link = new Link<ClientFilters>(this);
}

/** Fills `into` with the agent's groups that refuse all of these resources. */
export function findCovering(agent: Agent, resources: Cell, into: Pile<FilterGroup>): void {
  into.truncate(0);
  for (let group = agent.firstFilterGroup; group !== undefined; group = group.nextOnAgent) {
    if (contains(group.resources, resources)) into.push(group);
  }
}

/** A reading of the clock. */
interface Moment {
  readonly milliseconds: number;
}

const SHORTEST_SECONDS = 1;
const LONGEST_SECONDS = 365 * 24 * 60 * 60;

export class DeclineFilters {
  count = 0;
  private readonly clients = new Chain<ClientFilters>();
  private readonly spareBits = new Pile<number>();
  private readonly spareGroups = new Pile<FilterGroup>();
  private readonly books: Books;
  private readonly clock: Clock;
  private bitsInUse = 0;
  private orphanCount = 0;

  constructor(books: Books, clock: Clock) {
    this.books = books;
    this.clock = clock;
  }

  add(client: ClientFilters, agent: Agent, resources: Cell, now: Moment, seconds: number): void {
    const expiry = now.milliseconds + 1000 * Math.min(Math.max(seconds, SHORTEST_SECONDS), LONGEST_SECONDS);
    const group = this.groupFor(agent, resources);
    if (client.bit < 0) {
      client.bit = this.spareBits.pop() ?? this.bitsInUse++;
      this.clients.append(client.link);
    }
    const { groups, expiries } = client;
    if (group.has(client.bit)) {
      let index = groups.size - 1;
      while (groups.at(index) !== group) index--;
      expiries[index] = Math.max(expiries[index]!, expiry);
      return;
    }
    group.flip(client.bit);
    group.size++;
    this.count++;
    expiries[groups.size] = expiry;
    groups.push(group);
    client.soonestExpiry = Math.min(client.soonestExpiry, expiry);
  }

  expire(): void {
    if (this.count === 0) return;
    const now = this.clock.read();
    for (let link = this.clients.first; link !== undefined;) {
      const client = link.value;
      link = link.next;
      if (client.soonestExpiry <= now.milliseconds) this.sweep(client, now);
    }
  }

  clear(client: ClientFilters): void {
    while (client.groups.size > 0) this.drop(client, client.groups.size - 1);
  }

  /** The clients' references to the agent's groups are swept in bulk, once they outnumber the live ones. */
  forget(agent: Agent): void {
    for (let group = agent.firstFilterGroup; group !== undefined; group = group.nextOnAgent) {
      group.agent = undefined;
      this.count -= group.size;
      this.orphanCount += group.size;
    }
    this.spareGroups.truncate(this.books.agents.size);
    if (this.orphanCount > this.count) for (const client of this.clients.toArray()) this.sweep(client, undefined);
  }

  /** Drops the filters that have expired by `now`, or without it, those on removed agents. */
  private sweep(client: ClientFilters, now: Moment | undefined): void {
    const { groups, expiries } = client;
    let soonest = Infinity;
    for (let index = groups.size - 1; index >= 0; index--) {
      const expiry = expiries[index]!;
      if (now === undefined ? groups.at(index).agent === undefined : expiry <= now.milliseconds)
        this.drop(client, index);
      else soonest = Math.min(soonest, expiry);
    }
    client.soonestExpiry = soonest;
  }

  private drop(client: ClientFilters, index: number): void {
    const { groups, expiries } = client;
    const group = groups.at(index);
    groups.removeAt(index);
    expiries[index] = expiries[groups.size]!;
    if (group.agent === undefined) {
      this.orphanCount--;
    } else {
      this.count--;
      group.flip(client.bit);
      this.books.unwanted.forget(group.agent);
      if (--group.size === 0) this.retire(group, group.agent);
    }
    if (groups.size > 0) return;
    this.spareBits.push(client.bit);
    this.clients.remove(client.link);
    client.bit = -1;
    client.soonestExpiry = Infinity;
  }

  private groupFor(agent: Agent, resources: Cell): FilterGroup {
    let group = agent.firstFilterGroup;
    while (group !== undefined && !equals(group.resources, resources)) group = group.nextOnAgent;
    if (group !== undefined) return group;
    group = this.spareGroups.pop() ?? new FilterGroup();
    copy(resources, group.resources);
    group.agent = agent;
    group.nextOnAgent = agent.firstFilterGroup;
    return (agent.firstFilterGroup = group);
  }

  private retire(group: FilterGroup, agent: Agent): void {
    agent.firstFilterGroup = unlink(agent.firstFilterGroup!, group);
    group.agent = undefined;
    if (this.spareGroups.size < 2 * this.books.agents.size + 64) this.spareGroups.push(group);
  }
}
