// How many copies of a demand fit under its caps, without placing any.
import type { Bound } from "../constraints/bound.js";
import type { Tally } from "./groups.js";
import type { ValueIndex } from "./value-index.js";

export interface Cap {
  readonly bound: Bound;
  readonly tally: Tally;
  readonly domains: ValueIndex;
}

/**
 * `room` has how many copies each slot could take with no caps, and is overwritten. NaN if the answer depends on which
 * slots are filled first, unless `isInOrder` says that the earliest are.
 */
export function countUnderCaps(room: Float64Array, caps: readonly Cap[], isInOrder: boolean): number {
  // A fixed cap on domains of one slot each only lowers each slot's room.
  const isLocal = ({ bound, domains }: Cap): boolean => !bound.mayEase && domains.byValue.size === domains.valued.size;
  const shared = caps.filter((cap) => !isLocal(cap));
  if (shared.length > 1 && (!isInOrder || shared.some(({ bound }) => bound.mayEase))) return NaN;
  fillInOrder(room, caps.filter(isLocal));
  fillInOrder(room, shared);
  return room.reduce((sum, count) => sum + count, 0);
}

/** Lowers each slot's room to what the caps leave it after the slots before. */
function fillInOrder(room: Float64Array, caps: readonly Cap[]): void {
  const ledgers = caps.map(({ bound, tally, domains }) => {
    const most = bound.finalMost?.(room) ?? bound.atMost;
    const domainAt = new Int32Array(room.length);
    // The first is for the slots that are in no domain.
    const left = [Infinity];
    for (const [domain, postings] of domains.byValue) {
      const at = left.push(Math.max(0, most + 1 - tally.countOf(domain as string))) - 1;
      postings.forEach((slot) => (domainAt[slot] = at));
    }
    return { domainAt, left };
  });
  for (let slot = 0; ledgers.length > 0 && slot < room.length; slot++) {
    for (const { domainAt, left } of ledgers) room[slot] = Math.min(room[slot]!, left[domainAt[slot]!]!);
    for (const { domainAt, left } of ledgers) if (domainAt[slot]! > 0) left[domainAt[slot]!]! -= room[slot]!;
  }
}
