// Constraints, and the counts of placements that `maxPerValue` needs.
import { Chain, type Link } from "../model/chain.js";
import type { Demand, Rule } from "../resources/demand.js";
import type { Host } from "./host.js";

/** Empty groups and zero counts are kept, so that placing and releasing allocate nothing, until there are this many. */
const KEPT_IDLE = 1024;

/** The placements that count against one another. */
export class Group {
  private readonly hosts = new Chain<{ readonly host: Host }>();
  /** Placements by value, for each attribute that has been asked about. */
  private tallies: { readonly attribute: string; readonly counts: Map<string, number> }[] = [];
  size = 0;
  /** The version of all attributes for which the tallies hold. */
  version = 0;

  join(link: Link<{ readonly host: Host }>): void {
    this.hosts.append(link);
    this.tally(link.value.host, 1);
  }

  leave(link: Link<{ readonly host: Host }>): void {
    this.hosts.remove(link);
    this.tally(link.value.host, -1);
  }

  forgetTallies(): void {
    this.tallies = [];
  }

  count(attribute: string, value: string): number {
    const { tallies } = this;
    for (let i = 0; i < tallies.length; i++) {
      if (tallies[i]!.attribute === attribute) return tallies[i]!.counts.get(value) ?? 0;
    }
    const counts = new Map<string, number>();
    for (const { host } of this.hosts.toArray()) bump(counts, host.attribute(attribute), 1);
    tallies.push({ attribute, counts });
    return counts.get(value) ?? 0;
  }

  private tally(host: Host, change: number): void {
    this.size += change;
    for (let i = 0; i < this.tallies.length; i++) {
      const { attribute, counts } = this.tallies[i]!;
      bump(counts, host.attribute(attribute), change);
      if (counts.size > 2 * this.size + KEPT_IDLE)
        for (const [value, count] of counts) if (count === 0) counts.delete(value);
    }
  }
}

function bump(counts: Map<string, number>, value: string | undefined, change: number): void {
  if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + change);
}

export class Groups {
  private readonly named = new Map<string, Group>();
  private readonly unnamed = new WeakMap<Demand, Group>();
  private sweepAt = KEPT_IDLE;
  private version = 0;

  /** Undefined if nothing could ever count this demand's placements. */
  of(demand: Demand | undefined): Group | undefined {
    if (demand === undefined || (demand.group === undefined && !demand.hasMaxPerValue)) return undefined;
    const group =
      (demand.group === undefined ? this.unnamed.get(demand) : this.named.get(demand.group)) ?? this.add(demand);
    if (group.version !== this.version) group.forgetTallies();
    group.version = this.version;
    return group;
  }

  noteChangedAttributes(): void {
    this.version++;
  }

  private add(demand: Demand): Group {
    const group = new Group();
    if (demand.group === undefined) {
      this.unnamed.set(demand, group);
      return group;
    }
    if (this.named.size >= this.sweepAt) {
      for (const [name, { size }] of this.named) if (size === 0) this.named.delete(name);
      this.sweepAt = 2 * this.named.size + KEPT_IDLE;
    }
    this.named.set(demand.group, group);
    return group;
  }
}

export function breaks(host: Host, rule: Rule, group: Group | undefined): boolean {
  const value = host.attribute(rule.attribute);
  if (rule.refused !== undefined) return value !== undefined && rule.refused.has(value);
  if (value === undefined) return true;
  return rule.allowed !== undefined
    ? !rule.allowed.has(value)
    : group!.count(rule.attribute, value) >= rule.maxPerValue!;
}

export function satisfies(host: Host, { rules }: Demand, group: Group | undefined): boolean {
  for (let i = 0; i < rules.length; i++) if (breaks(host, rules[i]!, group)) return false;
  return true;
}
