// Since when each queue has waited for what it is owed.
import { type Cell, NOTHING, overlaps } from "../kernel/arithmetic.js";
import { writeFills } from "../kernel/shares.js";
import type { Clock } from "../runtime/clock.js";
import { writeMem } from "./mem.js";
import { type Queue, subqueuesOf } from "./nodes.js";
import type { Queues } from "./queues.js";
import type { PreemptionSettings } from "./settings.js";
import type { Shares } from "./shares.js";

function setsDeadline({ minSeconds = Infinity, fairSeconds = Infinity }: Partial<PreemptionSettings>): boolean {
  return minSeconds < Infinity || fairSeconds < Infinity;
}

export class Starvation {
  private readonly queues: Queues;
  private readonly shares: Shares;
  private readonly clock: Clock;
  /** The queues that were given a deadline of their own. While there are none, the clock is never read. */
  private readonly watched = new Set<Queue>();
  private reviewedVersion = -1;
  private readonly fills = [0.5];

  constructor(queues: Queues, shares: Shares, clock: Clock) {
    this.clock = clock;
    this.queues = queues;
    this.shares = shares;
  }

  /**
   * Starts each call that changes anything, with the settings that it brings, if any. The clock is the caller's code,
   * so this comes after the arguments are read and before anything is looked up.
   */
  readClock(settings?: Partial<PreemptionSettings>): void {
    if (this.watched.size > 0 || (settings !== undefined && setsDeadline(settings))) this.clock.read();
  }

  /** Call this after a queue's settings have changed, or it has been removed. */
  noteSettings(queue: Queue): void {
    if (setsDeadline(queue.ownPreemption) && this.queues.byPath.has(queue.path)) this.watched.add(queue);
    else if (this.watched.delete(queue) && this.watched.size === 0) this.reviewBelow(this.queues.root);
  }

  /** Ends each such call. `leaf` is where usage or requests have changed, if anywhere. */
  review(leaf?: Queue): void {
    if (this.watched.size === 0) return;
    for (let queue = leaf; queue?.parent !== undefined; queue = queue.parent) this.reviewOne(queue);
    if (this.reviewedVersion !== this.queues.version) this.reviewBelow(this.queues.root);
    this.reviewedVersion = this.queues.version;
  }

  isStarved(queue: Queue): boolean {
    return this.isOverdueForMin(queue) || this.isOverdueForFair(queue);
  }

  /** Whether a starved queue is still owed something that these quantities would give it. */
  isOwed(queue: Queue, quantities: Cell): boolean {
    const yardstick = this.shares.yardstickIn(queue.parent!);
    if (this.isOverdueForFair(queue) && this.shares.isBelowThreshold(queue) && overlaps(quantities, yardstick)) {
      return true;
    }
    if (!this.isOverdueForMin(queue) || !this.isBelowMin(queue)) return false;
    return overlaps(quantities, this.hasMinByMem(queue) ? yardstick : queue.min);
  }

  /** Whether the queue would starve in time, if it had requests. */
  isExposed(queue: Queue): boolean {
    const { minSeconds, fairSeconds } = queue.preemption;
    return (
      (minSeconds < Infinity && this.isBelowMin(queue)) ||
      (fairSeconds < Infinity && this.shares.isBelowThreshold(queue))
    );
  }

  private reviewBelow(parent: Queue): void {
    for (const queue of subqueuesOf(parent)) {
      // It was reviewed when its last request went.
      if (queue.requestCount === 0) continue;
      this.reviewOne(queue);
      this.reviewBelow(queue);
    }
  }

  private reviewOne(queue: Queue): void {
    const { minSeconds, fairSeconds } = queue.preemption;
    const time = this.clock.milliseconds;
    const waits = queue.requestCount > 0;
    const isBelowMin = waits && minSeconds < Infinity && this.isBelowMin(queue);
    const isBelowFair = waits && fairSeconds < Infinity && this.shares.isBelowThreshold(queue);
    queue.belowMinSince = isBelowMin ? Math.min(queue.belowMinSince, time) : Infinity;
    queue.belowFairSince = isBelowFair ? Math.min(queue.belowFairSince, time) : Infinity;
  }

  private hasMinByMem(queue: Queue): boolean {
    return queue.mem.min > 0 && this.queues.policyOf(queue.parent!) === "fair";
  }

  /** By mem under `fair`, and otherwise by the dominant resource of those that `min` names. */
  private isBelowMin(queue: Queue): boolean {
    if (queue.min === NOTHING) return false;
    const { fills } = this;
    if (this.hasMinByMem(queue)) {
      writeMem(queue.usage, fills);
      return fills[0]! < queue.mem.min;
    }
    fills.fill(0);
    writeFills(queue.usage, this.queues.tree.totals, queue.min, fills, 0);
    let dominant = 0;
    while (dominant < fills.length && fills[dominant] === Infinity) dominant++;
    return dominant === fills.length || fills[dominant]! < 1;
  }

  private isOverdueForMin({ belowMinSince, preemption }: Queue): boolean {
    return (this.clock.milliseconds - belowMinSince) / 1000 >= preemption.minSeconds;
  }

  private isOverdueForFair({ belowFairSince, preemption }: Queue): boolean {
    return (this.clock.milliseconds - belowFairSince) / 1000 >= preemption.fairSeconds;
  }
}
