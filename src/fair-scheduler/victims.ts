// Which containers on one agent should go, and what harm that does.
import { isAtOrBelow } from "../fairness/share-tree.js";
import { equals, plus } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import type { Needs } from "../kernel/take.js";
import type { Demand } from "../resources/demand.js";
import type { FairAgent } from "./agents.js";
import type { Containers, Grant } from "./containers.js";
import type { Queue } from "./nodes.js";
import type { Rehearsal } from "./rehearsal.js";

// The harm of naming a container, from the least. A fair share may do the first two, and a `min` all but the last.
const HARMLESS = 0;
export const LEAVES_APP_SHORT = 1;
const LEAVES_QUEUE_SHORT = 2;
export const QUEUE_HAS_NO_SURPLUS = 3;
export const SHIELDED = 4;

/** Which containers can go together, for all that a `min` shields, is a knapsack problem. The search is cut short. */
const SECOND_TRIES = 16;

/** What victims are wanted for. */
export interface Goal {
  /** Equal for goals that every agent meets alike. */
  readonly key: string;
  /** What must fit where it is met, unless any agent will do. */
  readonly demand?: Demand;
  readonly needs?: Needs;
  /** No victim is in this queue, and the queues around it do not lose. */
  readonly starved: Queue;
  readonly mostHarm: number;
  readonly isMet: (agent: FairAgent) => boolean;
}

export interface Room {
  readonly agent: FairAgent;
  readonly victims: readonly Grant[];
  readonly harm: number;
}

/** Notes what each would do to its app and its leaf, which is the same whoever is starved. Returns whether any grew. */
export function judgeAgain(candidates: Grant[], rehearsal: Rehearsal): boolean {
  const { containers } = rehearsal.books;
  let hasGrown = false;
  for (const grant of candidates.filter(({ harm }) => harm < SHIELDED)) {
    containers.suspend(grant);
    const harm = harmOf(grant, grant.app.parent.parent!, rehearsal);
    containers.readmit(grant);
    if (harm <= grant.harm) continue;
    hasGrown = true;
    grant.harm = harm;
    rehearsal.dearer.push(grant);
  }
  return hasGrown;
}

/** The first of the sorted candidates, none of them needless, that meet the goal with the least harm. */
export function findVictims(candidates: Grant[], goal: Goal, mostHarm: number, rehearsal: Rehearsal): Room | undefined {
  const { containers } = rehearsal.books;
  const others = candidates.filter((grant) => !isAtOrBelow(grant.app, goal.starved));
  for (let harm = others[0]?.harm ?? SHIELDED; harm <= mostHarm; harm++) {
    const lists = [others.filter((grant) => grant.harm <= harm)];
    for (let tries = others.length + SECOND_TRIES; tries > 0 && lists.length > 0; tries--) {
      const list = lists.pop()!;
      const victims: Grant[] = [];
      let tooDear: Grant[];
      try {
        if (!suspendEnough(list, goal, victims, containers)) continue;
        tooDear = victims.filter((victim) => harmOf(victim, goal.starved, rehearsal) > harm);
      } finally {
        for (const victim of victims) containers.readmit(victim);
      }
      if (tooDear.length === 0) return { agent: victims[0]!.agent, victims, harm };
      for (const dear of tooDear.slice(harm === QUEUE_HAS_NO_SURPLUS ? -SECOND_TRIES : -1)) {
        lists.push(list.filter((each) => each !== dear && (victims.includes(each) || !areAlike(each, dear, harm))));
      }
    }
  }
  return undefined;
}

/** Leaves those that it has suspended in `victims`, and returns whether the goal is then met. */
function suspendEnough(candidates: Grant[], { isMet }: Goal, victims: Grant[], containers: Containers): boolean {
  const isEnough = candidates.some((candidate) => {
    containers.suspend(candidate);
    victims.push(candidate);
    return isMet(candidate.agent);
  });
  // The last was needed. It may have made some before it needless.
  for (let i = victims.length - 2; isEnough && i >= 0; i--) {
    const victim = victims.splice(i, 1)[0]!;
    containers.readmit(victim);
    if (isMet(victim.agent)) continue;
    containers.suspend(victim);
    victims.splice(i, 0, victim);
  }
  return isEnough;
}

/** The container must be suspended. A leaf that gains in this call loses nothing in it. */
function harmOf({ app, lease }: Grant, starved: Queue, { books, gainers }: Rehearsal): number {
  const { shares, starvation } = books;
  if (!app.parent.preemption.preemptable || gainers.has(app.parent)) return SHIELDED;
  const lost = quantitiesOf(lease.resources, books.containers.quantities);
  let harm = shares.isShort(app) ? LEAVES_APP_SHORT : HARMLESS;
  for (let queue = app.parent; !isAtOrBelow(starved, queue); queue = queue.parent!) {
    if (starvation.lacksForMin(queue, lost)) return SHIELDED;
    if (!shares.isBelow(queue, 1)) continue;
    const hadSurplus = !shares.isBelow(queue, 1 + 1e-9, plus(queue.usage, lost));
    harm = Math.max(harm, hadSurplus ? LEAVES_QUEUE_SHORT : QUEUE_HAS_NO_SURPLUS);
  }
  return harm;
}

/** Whether one would do just as much harm in the other's place. */
function areAlike(a: Grant, b: Grant, harm: number): boolean {
  const isSameLoser = harm === HARMLESS ? a.app === b.app : a.app.parent === b.app.parent;
  return isSameLoser && equals(a.lease.resources, b.lease.resources);
}
