// Since when each queue has waited for what it is owed.
import { type Cell, NOTHING, overlaps } from "../kernel/arithmetic.js";
import { writeFills } from "../kernel/shares.js";
import type { Clock } from "../runtime/clock.js";
import type { FairBooks } from "./books.js";
import { writeMem } from "./mem.js";
import { type Queue, subqueuesOf } from "./nodes.js";
import type { PreemptionSettings } from "./settings.js";

/** New shares mean a look at every queue. One look serves for all the changes in this many milliseconds. */
const REVIEW_INTERVAL = 100;

export function setsDeadline({ minSeconds = Infinity, fairSeconds = Infinity }: Partial<PreemptionSettings>): boolean {
  return minSeconds < Infinity || fairSeconds < Infinity;
}

export class Starvation {
  private readonly books: FairBooks;
  private readonly clock: Clock;
  /** The queues that were given a deadline of their own. While there are none, the clock is never read. */
  private readonly watched = new Set<Queue>();
  /** Of the latest call. */
  private time = NaN;
  private reviewedVersion = -1;
  private reviewDueAt = Infinity;
  private readonly fills = [0.5];

  constructor(books: FairBooks, clock: Clock) {
    this.books = books;
    this.clock = clock;
  }

  /** Reviews what the last call changed, as of that call's time. So no call has to end with a review. */
  beginCall(bringsDeadline: boolean): void {
    const { clock, watched } = this;
    const { stamps } = this.books;
    if (watched.size > 0 || bringsDeadline) clock.read();
    for (let leaf = stamps.nextToReview(); leaf !== undefined; leaf = stamps.nextToReview()) {
      for (let queue = leaf; watched.size > 0 && queue.parent !== undefined; queue = queue.parent) this.review(queue);
    }
    if (watched.size > 0 && this.reviewedVersion !== stamps.version) {
      this.reviewDueAt = Math.min(this.reviewDueAt, this.time + REVIEW_INTERVAL);
      if (clock.milliseconds >= this.reviewDueAt) this.reviewAll();
    }
    this.time = clock.milliseconds;
  }

  /** Call this after a queue's settings have changed, or it has been removed. */
  noteSettings(queue: Queue, settings: Partial<PreemptionSettings>): void {
    if (setsDeadline(settings)) this.watched.add(queue);
    else if (!this.watched.delete(queue) && this.watched.size === 0) return;
    this.reviewAll();
  }

  isAnyStarved(): boolean {
    if (this.watched.size > 0) this.reviewAll();
    return [...this.books.queues.byPath.values()].some((queue) => this.isStarved(queue));
  }

  isStarved(queue: Queue): boolean {
    return this.isOverdueForMin(queue) || this.isOverdueForFair(queue);
  }

  /** What a starved queue is still owed, of that which these quantities would give it. */
  debtTo(queue: Queue, quantities: Cell): "min" | "fair" | undefined {
    const { shares } = this.books;
    if (this.isOverdueForMin(queue) && this.lacksForMin(queue, quantities)) return "min";
    const isOwed = this.isOverdueForFair(queue) && shares.isBelow(queue, queue.preemption.fairThreshold);
    return isOwed && overlaps(quantities, shares.yardstickIn(queue.parent!)) ? "fair" : undefined;
  }

  /** Whether the queue is below its `min`, and these quantities would count toward it. */
  lacksForMin(queue: Queue, quantities: Cell): boolean {
    if (!this.isBelowMin(queue)) return false;
    return overlaps(quantities, this.hasMinByMem(queue) ? this.books.shares.yardstickIn(queue.parent!) : queue.min);
  }

  private reviewAll(): void {
    const { root, version } = this.books.stamps;
    if (this.reviewedVersion !== version) this.reviewBelow(root);
    this.reviewedVersion = version;
    this.reviewDueAt = Infinity;
  }

  private reviewBelow(parent: Queue): void {
    // A queue with no requests was reviewed when its last one went.
    for (const queue of parent.requestCount > 0 ? subqueuesOf(parent) : []) {
      this.review(queue);
      this.reviewBelow(queue);
    }
  }

  private review(queue: Queue): void {
    const { minSeconds, fairSeconds, fairThreshold } = queue.preemption;
    const waits = queue.requestCount > 0;
    const isBelowMin = waits && minSeconds < Infinity && this.isBelowMin(queue);
    const isBelowFair = waits && fairSeconds < Infinity && this.books.shares.isBelow(queue, fairThreshold);
    queue.belowMinSince = isBelowMin ? Math.min(queue.belowMinSince, this.time) : Infinity;
    queue.belowFairSince = isBelowFair ? Math.min(queue.belowFairSince, this.time) : Infinity;
  }

  private hasMinByMem(queue: Queue): boolean {
    return queue.mem.min > 0 && this.books.queues.policyOf(queue.parent!) === "fair";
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
    writeFills(queue.usage, this.books.queues.tree.totals, queue.min, fills, 0);
    let dominant = 0;
    while (dominant < fills.length && fills[dominant] === Infinity) dominant++;
    return dominant === fills.length || fills[dominant]! < 1;
  }

  private isOverdueForMin({ belowMinSince, preemption }: Queue): boolean {
    return (this.time - belowMinSince) / 1000 >= preemption.minSeconds;
  }

  private isOverdueForFair({ belowFairSince, preemption }: Queue): boolean {
    return (this.time - belowFairSince) / 1000 >= preemption.fairSeconds;
  }
}
