import { ShareNode } from "../fairness/share-tree.js";
import { Cell, NOTHING } from "../kernel/arithmetic.js";
import { NO_SHARE } from "../kernel/shares.js";
import { Chain, type Link } from "../runtime/chain.js";
import type { Limits } from "../resources/limits.js";
import type { Grant } from "./containers.js";
import { Floors } from "./floors.js";
import { MemFigures } from "./mem.js";
import type { Request } from "./requests.js";
import type { Policy, PreemptionSettings } from "./settings.js";

export const NEVER_PREEMPTS: PreemptionSettings = {
  minSeconds: Infinity,
  fairSeconds: Infinity,
  fairThreshold: 0.5,
  preemptable: true,
};

export abstract class QueueTreeNode extends ShareNode<QueueTreeNode> {
  /** How many requests wait at or below this node, and how many of them are in no lane. */
  requestCount = 0;
  unpinnedCount = 0;
  /** A stamp: the heartbeat in which nothing here fitted. Within one heartbeat that cannot change. */
  exhaustedIn = -1;
  /** A stamp: when anything at or below this node last changed. */
  changedAt = 0;
}

export class Queue extends QueueTreeNode {
  declare readonly parent: Queue | undefined;
  readonly path: string;
  /** The very `NOTHING` if it has none. */
  min = NOTHING;
  max: Limits | undefined = undefined;
  /** Whether it or a queue around it has a `max`. */
  hasMaxAround: boolean;
  /** What `preempt` has promised its apps. That much of its `max` is held back. */
  readonly promised = new Cell();
  readonly mem = new MemFigures();
  /** As it was set. Without one, the scheduler's default holds. */
  policy: Policy | undefined = undefined;
  /** As they were set, and with the rest inherited. */
  ownPreemption: Partial<PreemptionSettings> = {};
  preemption: PreemptionSettings;

  hasSubqueues = false;
  /** Those of a leaf, oldest first. */
  readonly apps = new Chain<App>();
  /** How many apps are at or below it. */
  appCount = 0;

  readonly floors = new Floors();
  /** A stamp, for a change that may help every request below: more room under its `max`, or larger shares. */
  easedAt = 0;
  /** A stamp: the version at which no app below could reserve. Any change to one of those apps clears it. */
  noReserversAt = -1;
  awaitsReview = false;

  /** Each with the version for which it holds. */
  readonly fair = { share: NO_SHARE, version: -1 };
  readonly steady = { share: NO_SHARE, version: -1 };
  /** Since when it has had requests while below `min`, and below its part of the fair share. Infinite if it has not. */
  belowMinSince = Infinity;
  belowFairSince = Infinity;

  constructor(parent: Queue | undefined, path: string) {
    super(parent, path.slice(path.lastIndexOf("/") + 1));
    this.path = path;
    this.preemption = parent?.preemption ?? NEVER_PREEMPTS;
    this.hasMaxAround = parent?.hasMaxAround ?? false;
  }
}

export class App extends QueueTreeNode implements Link<App> {
  declare readonly parent: Queue;
  readonly id: string;
  readonly value = this;
  previous: Link<App> | undefined = undefined;
  next: Link<App> | undefined = undefined;
  readonly unpinned = new Chain<Request>();
  pinned: Chain<Request> | undefined = undefined;
  readonly grants = new Chain<Grant>();
  /** Its requests by their demand's signature, oldest first. Only an app that cancels has this. */
  requestsByValue: Map<string, Chain<Request>> | undefined = undefined;
  /** The request that ended last. Asking for the same again then allocates nothing. */
  spareRequest: Request | undefined = undefined;
  reservationCount = 0;
  promiseCount = 0;

  constructor(queue: Queue, id: string) {
    super(queue, undefined);
    this.id = id;
  }

  /** Oldest first. */
  requests(): Request[] {
    const unpinned = this.unpinned.toArray();
    return this.pinned ? unpinned.concat(this.pinned.toArray()).sort((a, b) => a.serial - b.serial) : unpinned;
  }
}

/** In no order. */
export function subqueuesOf({ hasSubqueues, children }: Queue): Queue[] {
  return hasSubqueues && children !== undefined ? (children.toArray() as Queue[]) : [];
}
