// The queue tree: its shape, its settings and its apps.
import { ShareTree } from "../fairness/share-tree.js";
import { type Cell, isEmpty, NOTHING } from "../kernel/arithmetic.js";
import { quantitiesOf } from "../kernel/queries.js";
import { checkNewId, lookUp } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkPath, parentOf } from "../model/roles.js";
import { memIn } from "./mem.js";
import { App, Queue, type QueueTreeNode, subqueuesOf } from "./nodes.js";
import { pathOf } from "./paths.js";
import { measure } from "./policies.js";
import type { CheckedSettings, Policy } from "./settings.js";

export class Queues {
  readonly root = new Queue(undefined, "");
  readonly byPath = new Map<string, Queue>();
  readonly apps = new Map<string, App>();
  readonly tree: ShareTree<QueueTreeNode> = new ShareTree<QueueTreeNode>(this.root, this);
  /** Changes with all that a queue's shares depend on: the totals, the settings, and which queues have apps. */
  version = 0;
  /** How many heartbeats have begun. */
  heartbeat = 0;
  private readonly defaultPolicy: Policy;

  constructor(defaultPolicy: Policy) {
    this.defaultPolicy = defaultPolicy;
    this.root.hasSubqueues = true;
  }

  policyOf(queue: Queue): Policy {
    const policy = queue.policy ?? this.defaultPolicy;
    return policy === "fifo" && queue.hasSubqueues ? "drf" : policy;
  }

  measure(node: QueueTreeNode, standing: number[]): void {
    measure(node, this.policyOf(node.parent as Queue), this.tree.totals, standing);
  }

  named(name: string): Queue {
    return this.byPath.get(pathOf(name)) ?? fail("UNKNOWN_ID", `queue ${show(name)} is unknown`);
  }

  app(id: string): App {
    return lookUp(this.apps, id, "app");
  }

  configure(name: string, { weight, min, max, policy, preemption }: CheckedSettings): Queue {
    const path = pathOf(name);
    if (policy === "fifo" && this.byPath.get(path)?.hasSubqueues) {
      fail("INVALID_ARGUMENT", `queue ${show(name)} has subqueues, and only a leaf can be fifo`);
    }
    const queue = this.make(path);
    queue.weight = weight;
    queue.min = isEmpty(min) ? NOTHING : min;
    queue.max = max;
    queue.mem.min = memIn(min);
    queue.mem.max = max !== undefined && memIn(max.mask) > 0 ? memIn(max.amounts) : Infinity;
    queue.policy = policy;
    queue.ownPreemption = preemption;
    inherit(queue);
    queue.children?.invalidate();
    this.noteChangeIn(queue);
    this.noteNewShares();
    return queue;
  }

  remove(queue: Queue): void {
    if (queue.children?.size) fail("INVALID_ARGUMENT", `queue ${show(queue.path)} still has apps or subqueues`);
    const parent = queue.parent!;
    this.tree.detach(queue);
    this.byPath.delete(queue.path);
    this.noteNewShares();
    if (parent === this.root || parent.children!.size > 0) return;
    parent.hasSubqueues = false;
    parent.children = undefined;
  }

  addApp(id: string, queueName: string): void {
    checkNewId(this.apps, id, "app");
    const leaf = this.make(pathOf(queueName));
    if (leaf.hasSubqueues) fail("INVALID_ARGUMENT", `queue ${show(queueName)} has subqueues, and apps go in leaves`);
    const app = new App(leaf, id);
    this.tree.attach(app);
    this.apps.set(id, app);
    leaf.apps.append(app.link);
    this.countApps(leaf, 1);
  }

  /** The app must have no requests or containers. */
  removeApp(app: App): void {
    this.noteEasing(app.parent);
    this.tree.detach(app);
    this.apps.delete(app.id);
    app.parent.apps.remove(app.link);
    this.countApps(app.parent, -1);
  }

  /** If the sum overflows, nothing changes. */
  changeTotals(removed: Cell, added: Cell): void {
    this.tree.changeTotals(quantitiesOf(removed), quantitiesOf(added));
    this.noteNewShares();
  }

  /** Call this after any change to the app's requests, containers or reservations. */
  noteChange(app: App): void {
    app.changedAt = this.heartbeat;
    this.tree.touch(app);
    this.noteChangeIn(app.parent);
  }

  /** Call this after a change that may let any request below the queue be served, or reserve. */
  noteEasing(queue: Queue): void {
    queue.easedAt = this.heartbeat;
    this.noteChangeIn(queue);
  }

  /** What the queue and those around it have worked out is now out of date. */
  private noteChangeIn(innermost: Queue): void {
    for (let queue: Queue | undefined = innermost; queue !== undefined; queue = queue.parent) {
      queue.changedAt = this.heartbeat;
      queue.mem.wanted = queue.noReserversAt = -1;
      queue.parent?.children!.touch(queue);
    }
  }

  private noteNewShares(): void {
    this.version++;
    this.noteEasing(this.root);
  }

  private countApps(leaf: Queue, change: number): void {
    if (leaf.appCount === 0 || leaf.appCount + change === 0) this.noteNewShares();
    for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) queue.appCount += change;
  }

  /** The queue, made along with its ancestors if need be. */
  private make(path: string): Queue {
    const known = this.byPath.get(path);
    if (known) return known;
    checkPath(path, "queue");
    const parentPath = parentOf(path);
    const parent = parentPath === undefined ? this.root : this.make(parentPath);
    if (!parent.hasSubqueues && (parent.appCount > 0 || parent.policy === "fifo")) {
      const reason = parent.policy === "fifo" ? "is fifo" : "has apps";
      fail(
        "INVALID_ARGUMENT",
        `queue ${show(parent.path)} ${reason}, so it must stay a leaf and cannot have ${show(path)}`,
      );
    }
    const queue = new Queue(parent, path);
    parent.hasSubqueues = true;
    this.tree.attach(queue);
    this.byPath.set(path, queue);
    this.noteNewShares();
    return queue;
  }
}

function inherit(queue: Queue): void {
  queue.preemption = { ...queue.parent!.preemption, ...queue.ownPreemption };
  subqueuesOf(queue).forEach(inherit);
}
