// The queue tree: its shape, its settings and its apps.
import { ShareTree } from "../fairness/share-tree.js";
import { type Cell, isEmpty, NOTHING } from "../kernel/arithmetic.js";
import { checkNewId, lookUp } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkPath, parentOf } from "../model/roles.js";
import { memIn } from "./mem.js";
import { App, NEVER_PREEMPTS, Queue, type QueueTreeNode, subqueuesOf } from "./nodes.js";
import { measure } from "./policies.js";
import type { CheckedSettings, Policy } from "./settings.js";
import type { Stamps } from "./stamps.js";

const ROOT = "root";

/** Dots are slashes, and `root/` is left off unless a queue of that name follows. */
export function pathOf(name: string): string {
  return typeof name === "string" ? name.replaceAll(".", "/").replace(/^root\/(?!root(\/|$)|$)/, "") : name;
}

export class Queues {
  readonly root: Queue;
  readonly byPath = new Map<string, Queue>();
  readonly apps = new Map<string, App>();
  readonly tree: ShareTree<QueueTreeNode>;
  private readonly stamps: Stamps;
  private readonly defaultPolicy: Policy;
  private checkedVersion = -1;

  constructor(stamps: Stamps, defaultPolicy: Policy) {
    this.stamps = stamps;
    this.defaultPolicy = defaultPolicy;
    this.root = stamps.root;
    this.root.hasSubqueues = true;
    this.byPath.set(ROOT, this.root);
    this.tree = new ShareTree<QueueTreeNode>(this.root, this);
  }

  policyOf(queue: Queue): Policy {
    const policy = queue.policy ?? this.defaultPolicy;
    return policy === "fifo" && queue.hasSubqueues ? "drf" : policy;
  }

  /** `fair` measures nothing in a cluster that has no mem. */
  checkPolicies(total: Cell): void {
    if (this.checkedVersion === this.stamps.version) return;
    for (const queue of isEmpty(total) || memIn(total) > 0 ? [] : this.byPath.values()) {
      if (queue.appCount === 0 || this.policyOf(queue) !== "fair") continue;
      const cause = `has the policy "fair", which shares by mem, and no agent has mem`;
      fail("INVALID_OPERATION", `queue ${show(queue.path)} ${cause}; give the agents mem, or use "drf"`);
    }
    this.checkedVersion = this.stamps.version;
  }

  measure(node: QueueTreeNode, standing: number[]): void {
    measure(node, this.policyOf(node.parent as Queue), this.tree.totals, standing);
  }

  named(name: string): Queue {
    return this.byPath.get(name) ?? this.byPath.get(pathOf(name)) ?? lookUp(this.byPath, name, "queue");
  }

  app(id: string): App {
    return lookUp(this.apps, id, "app");
  }

  configure(name: string, { weight, min, max, policy, preemption }: CheckedSettings): Queue {
    const path = pathOf(name);
    if (policy === "fifo" && this.byPath.get(path)?.hasSubqueues) {
      fail("INVALID_ARGUMENT", `queue ${show(name)} has subqueues, and only a leaf can be fifo`);
    }
    if (path === ROOT && (weight !== 1 || !isEmpty(min) || max !== undefined)) {
      fail("INVALID_ARGUMENT", "the root has the whole cluster, so it takes no weight, min or max");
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
    this.stamps.noteNewShares(queue);
    return queue;
  }

  remove(queue: Queue): void {
    if (queue === this.root) fail("INVALID_ARGUMENT", "the root cannot be removed");
    if (queue.children?.size) fail("INVALID_ARGUMENT", `queue ${show(queue.path)} still has apps or subqueues`);
    const parent = queue.parent!;
    this.tree.detach(queue);
    this.byPath.delete(queue.path);
    this.stamps.noteNewShares();
    if (parent === this.root || parent.children!.size > 0) return;
    parent.hasSubqueues = false;
    parent.children = undefined;
  }

  addApp(id: string, queueName: string): void {
    checkNewId(this.apps, id, "app");
    const leaf = this.byPath.get(queueName) ?? this.make(pathOf(queueName));
    if (leaf.hasSubqueues) fail("INVALID_ARGUMENT", `queue ${show(queueName)} has subqueues, and apps go in leaves`);
    const app = new App(leaf, id);
    this.tree.attach(app);
    this.apps.set(id, app);
    leaf.apps.append(app);
    this.countApps(leaf, 1);
  }

  /** The app must have no requests or containers. */
  removeApp(app: App): void {
    this.stamps.noteEasing(app.parent);
    this.tree.detach(app);
    this.apps.delete(app.id);
    app.parent.apps.remove(app);
    this.countApps(app.parent, -1);
  }

  private countApps(leaf: Queue, change: number): void {
    if (leaf.appCount === 0 || leaf.appCount + change === 0) this.stamps.noteNewShares();
    for (let queue: Queue | undefined = leaf; queue; queue = queue.parent) queue.appCount += change;
  }

  /** The queue, made along with its ancestors if need be. */
  private make(path: string): Queue {
    const known = this.byPath.get(path);
    if (known) return known;
    checkPath(path, "queue");
    const parent = this.make(parentOf(path) ?? ROOT);
    if (!parent.hasSubqueues && (parent.appCount > 0 || parent.policy === "fifo")) {
      const reason = parent.policy === "fifo" ? "is fifo" : "has apps";
      fail("INVALID_ARGUMENT", `queue ${show(parent.path)} ${reason}, so it cannot have the subqueue ${show(path)}`);
    }
    const queue = new Queue(parent, path);
    parent.hasSubqueues = true;
    this.tree.attach(queue);
    this.byPath.set(path, queue);
    this.stamps.noteNewShares();
    return queue;
  }
}

function inherit(queue: Queue): void {
  queue.preemption = { ...(queue.parent?.preemption ?? NEVER_PREEMPTS), ...queue.ownPreemption };
  queue.hasMaxAround = queue.max !== undefined || queue.parent?.hasMaxAround === true;
  subqueuesOf(queue).forEach(inherit);
}
