// Fair and steady shares. A queue's share is divided when that of a child is needed and the queues have changed.
import type { Cell } from "../kernel/arithmetic.js";
import { divide, isBelow, NO_SHARE, type Share, toShare } from "../kernel/shares.js";
import { Quantities } from "../resources/quantities.js";
import type { FairBooks } from "./books.js";
import { type App, type Queue, subqueuesOf } from "./nodes.js";

/** Fair shares leave out queues with no apps, and steady shares do not. */
export type ShareKind = "fair" | "steady";

export class Shares {
  private readonly books: FairBooks;
  /** Stands in for the cluster's totals where only mem counts. */
  private readonly memAlone = Quantities.from({ mem: 1 }).cell;

  constructor(books: FairBooks) {
    this.books = books;
  }

  of(queue: Queue, kind: ShareKind): Share {
    const known = kind === "fair" ? queue.fair : queue.steady;
    if (known.version !== this.books.stamps.version) this.workOut(queue, kind);
    return known.share;
  }

  /** Whether the app is below its fair share. A leaf's apps have equal shares, but under `fifo` the oldest has all. */
  isShort(app: App): boolean {
    const leaf = app.parent;
    const isFifo = this.books.queues.policyOf(leaf) === "fifo";
    if (isFifo && leaf.apps.first !== app) return false;
    return isBelow(app.usage, this.of(leaf, "fair"), this.yardstickIn(leaf), isFifo ? 1 : leaf.appCount);
  }

  /** Whether the queue is below this fraction of its fair share. */
  isBelow(queue: Queue, fraction: number, usage = queue.usage): boolean {
    return isBelow(usage, this.of(queue, "fair"), this.yardstickIn(queue.parent!), 1 / fraction);
  }

  /** What the usage of the queue's children is measured against. */
  yardstickIn(queue: Queue): Cell {
    return this.books.queues.policyOf(queue) === "drf" ? this.books.queues.tree.totals : this.memAlone;
  }

  /** Does its siblings as well. */
  private workOut(queue: Queue, kind: ShareKind): void {
    const { parent } = queue;
    const { version } = this.books.stamps;
    const record = (each: Queue, share: Share): void => {
      each[kind].share = share;
      each[kind].version = version;
    };
    if (parent === undefined) return record(queue, toShare(this.books.queues.tree.totals));

    const siblings = subqueuesOf(parent);
    const claimants = kind === "steady" ? siblings : siblings.filter(({ appCount }) => appCount > 0);
    const only = this.books.queues.policyOf(parent) === "drf" ? undefined : this.memAlone;
    const shares = divide(this.of(parent, kind), claimants, only);
    for (const sibling of siblings) record(sibling, NO_SHARE);
    claimants.forEach((claimant, i) => record(claimant, shares[i]!));
  }
}
