// Which agent to make room on: the one with the least harm, then the fewest victims, then the newest. The agents are
// the leaves of a binary tree of bounds, so that few are tried, however many different demands there are.
import { Cell, clone, contains, isEmpty, minus, NOTHING, overlaps, plus, subtract } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import type { FairAgent } from "./agents.js";
import type { Grant } from "./containers.js";
import type { Rehearsal } from "./rehearsal.js";
import { findVictims, type Goal, judgeAgain, LEAVES_APP_SHORT, type Room } from "./victims.js";

// A room's cost is one number, made of its harm, its count of victims and the age of the first.
const PER_HARM = 2 ** 50;
const PER_VICTIM = 2 ** 40;
const MAX_COUNTED = 1023;
/** How many agents a call may compare, for each agent and each search. Past that it looks on only to spare a queue. */
const TRIES = 2;
const MAX_LEARNED = 512;

/** The best that some agents have to offer. */
class Bounds {
  parent: Bounds | undefined = undefined;
  halves: [Bounds, Bounds] | undefined = undefined;
  agent: FairAgent | undefined = undefined;
  candidates: Grant[] = [];
  free = NOTHING;
  /** The most of each name that one container holds. */
  largest = NOTHING;
  /** The harm and age of the cheapest container, and the most containers on one agent that do so little harm. */
  cheapest = Infinity;
  spareCount = 0;
  /** By goal, what trying has shown a room here to cost at least. */
  learned: Map<string, number> | undefined = undefined;
}

export class Rooms {
  private readonly rehearsal: Rehearsal;
  private readonly leaves = new Map<FairAgent, Bounds>();
  private readonly root: Bounds;
  private readonly newest: number;
  private readonly scratch = new Cell();
  private triesLeft: number;
  private best: Room | undefined = undefined;
  private costToBeat = Infinity;

  constructor(rehearsal: Rehearsal) {
    const { agents, containers } = rehearsal.books;
    this.rehearsal = rehearsal;
    this.newest = containers.everGranted;
    this.triesLeft = TRIES * agents.size;
    this.root = this.build([...agents.values()]);
  }

  /** False if no agent has these quantities free. */
  mayHaveFree(quantities: Cell): boolean {
    this.catchUp();
    return contains(this.root.free, quantities);
  }

  /** The cheapest room on these agents, or on any. */
  find(goal: Goal, agents?: readonly FairAgent[]): Room | undefined {
    this.catchUp();
    this.best = undefined;
    this.costToBeat = Math.max(1, (goal.mostHarm + 1) * PER_HARM);
    this.triesLeft = Math.max(this.triesLeft, 0) + TRIES;
    for (const bounds of agents?.map((agent) => this.leaves.get(agent)!) ?? [this.root]) this.search(bounds, goal);
    return this.best;
  }

  /** Returns the least that a room here can cost. */
  private search(bounds: Bounds, goal: Goal, hope = this.hope(bounds, goal)): number {
    if (hope >= this.costToBeat) return hope;
    const cost = bounds.halves ? this.searchBoth(bounds.halves, goal) : this.tryAgent(bounds, goal);
    if (cost <= hope) return cost;
    if (bounds.learned === undefined || bounds.learned.size === MAX_LEARNED) bounds.learned = new Map();
    bounds.learned.set(goal.key, cost);
    return cost;
  }

  private searchBoth([a, b]: [Bounds, Bounds], goal: Goal): number {
    const [hopeOfA, hopeOfB] = [this.hope(a, goal), this.hope(b, goal)];
    if (hopeOfB < hopeOfA) return Math.min(this.search(b, goal, hopeOfB), this.search(a, goal, hopeOfA));
    return Math.min(this.search(a, goal, hopeOfA), this.search(b, goal, hopeOfB));
  }

  private tryAgent(leaf: Bounds, goal: Goal): number {
    const { agent, candidates } = leaf;
    const { fitter } = this.rehearsal.books;
    if (!agent || (goal.demand && !fitter.choose(goal.demand, agent.site, agent.capacity, goal.needs))) return Infinity;
    if (--this.triesLeft < 0 && this.best !== undefined) {
      this.costToBeat = Math.min(this.costToBeat, this.best.harm > LEAVES_APP_SHORT ? this.best.harm * PER_HARM : 1);
    }
    // A cost of 1 to beat allows no victims, and so a harm of -1.
    const mostHarm = Math.min(goal.mostHarm, Math.floor((this.costToBeat - 2) / PER_HARM));
    const room = goal.isMet(agent)
      ? { agent, victims: [], harm: 0 }
      : findVictims(candidates, goal, mostHarm, this.rehearsal);
    const isDearer = room === undefined || room.harm * PER_HARM > leaf.cheapest;
    if (isDearer && judgeAgain(candidates, this.rehearsal)) {
      this.update(leaf);
      return this.search(leaf, goal);
    }
    if (room === undefined) return (mostHarm + 1) * PER_HARM || 1;
    const { victims, harm } = room;
    const cost = victims[0] ? this.costOf(victims[0], harm) + Math.min(victims.length, MAX_COUNTED) * PER_VICTIM : 0;
    if (cost < this.costToBeat) [this.best, this.costToBeat] = [room, cost];
    return cost;
  }

  /** No room here costs less. */
  private hope({ free, largest, cheapest, spareCount, learned }: Bounds, { key, needs }: Goal): number {
    let count = 0;
    const lack = minus(needs?.quantities ?? NOTHING, free, this.scratch);
    for (; !isEmpty(lack) && count < MAX_COUNTED; count++) {
      if (!overlaps(lack, largest)) return Infinity;
      subtract(lack, largest);
    }
    const least = count <= spareCount ? cheapest : (Math.floor(cheapest / PER_HARM) + 1) * PER_HARM;
    return Math.max(count > 0 ? least + count * PER_VICTIM : 0, learned?.get(key) ?? 0);
  }

  private costOf({ serial }: Grant, harm: number): number {
    return harm * PER_HARM + this.newest - serial;
  }

  private build(agents: FairAgent[]): Bounds {
    const bounds = new Bounds();
    if (agents.length > 1) {
      bounds.halves = [this.build(agents.splice(0, agents.length >> 1)), this.build(agents)];
      for (const half of bounds.halves) half.parent = bounds;
    } else if (agents[0] !== undefined) {
      const { books, assigned } = this.rehearsal;
      this.leaves.set((bounds.agent = agents[0]), bounds);
      bounds.candidates = books.containers.on(bounds.agent).filter((grant) => !assigned.has(grant) && !grant.isVictim);
      for (const grant of bounds.candidates) {
        grant.harm = 0;
        const quantities = quantitiesOf(grant.lease.resources, this.scratch);
        if (!contains(bounds.largest, quantities)) bounds.largest = greater(bounds.largest, clone(quantities));
      }
    }
    this.update(bounds);
    return bounds;
  }

  private catchUp(): void {
    for (const agent of this.rehearsal.changed) this.update(this.leaves.get(agent)!);
    this.rehearsal.changed.clear();
  }

  /** Does those above it as well. */
  private update(bounds: Bounds): void {
    const { halves, agent, candidates, parent } = bounds;
    if (halves) {
      const [a, b] = halves;
      bounds.free = greater(a.free, b.free);
      bounds.largest = greater(a.largest, b.largest);
      bounds.cheapest = Math.min(a.cheapest, b.cheapest);
      bounds.spareCount = Math.max(a.spareCount, b.spareCount);
    } else {
      const [first] = candidates.sort((a, b) => a.harm - b.harm || b.serial - a.serial);
      bounds.free = agent?.site.isOpen ? quantitiesOf(agent.site.free) : NOTHING;
      bounds.cheapest = first ? this.costOf(first, first.harm) : Infinity;
      bounds.spareCount = candidates.filter(({ harm }) => harm === first!.harm).length;
    }
    bounds.learned = undefined;
    if (parent) this.update(parent);
  }
}

/** The greater amount of each name. */
function greater(a: Cell, b: Cell): Cell {
  return a === b || contains(a, b) ? a : contains(b, a) ? b : plus(a, minus(b, a));
}
