// The queue tree, with what each node uses and still requests.
import { ShareTree } from "../fairness/share-tree.js";
import { fail, show } from "../model/error.js";
import { checkPath, parentOf } from "../model/roles.js";
import type { Demand } from "../resources/demand.js";
import { type App, Queue, type QueueTreeNode, Request } from "./nodes.js";
import { measure } from "./policies.js";
import type { CheckedSettings, Policy } from "./settings.js";

export class Queues {
  readonly root = new Queue(undefined, "");
  readonly byPath = new Map<string, Queue>();
  readonly tree: ShareTree<QueueTreeNode> = new ShareTree<QueueTreeNode>(this.root, (node) =>
    measure(node, this.policyOf(node.parent as Queue), this.tree.totals),
  );
  private readonly defaultPolicy: Policy;

  constructor(defaultPolicy: Policy) {
    this.defaultPolicy = defaultPolicy;
    this.root.hasSubqueues = true;
  }

  policyOf(queue: Queue): Policy {
    const policy = queue.policy ?? this.defaultPolicy;
    return policy === "fifo" && queue.hasSubqueues ? "drf" : policy;
  }

  configure(path: string, { weight, min, max, policy }: CheckedSettings): void {
    if (policy === "fifo" && this.byPath.get(path)?.hasSubqueues) {
      fail("INVALID_ARGUMENT", `queue ${show(path)} has subqueues, and only a leaf can be fifo`);
    }
    const queue = this.named(path);
    queue.weight = weight;
    queue.min = min;
    queue.max = max;
    queue.policy = policy;
    queue.children?.invalidate();
    this.tree.touch(queue);
  }

  /** The queue, made along with its ancestors if need be. */
  named(path: string): Queue {
    const known = this.byPath.get(path);
    if (known) return known;
    checkPath(path, "queue");
    const parentPath = parentOf(path);
    const parent = parentPath === undefined ? this.root : this.named(parentPath);
    if (!parent.hasSubqueues && (parent.children?.size || parent.policy === "fifo")) {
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
    return queue;
  }

  remove(queue: Queue): void {
    if (queue.children?.size) fail("INVALID_ARGUMENT", `queue ${show(queue.path)} still has apps or subqueues`);
    const parent = queue.parent as Queue;
    this.tree.detach(queue);
    this.byPath.delete(queue.path);
    if (parent === this.root || parent.children!.size > 0) return;
    parent.hasSubqueues = false;
    parent.children = undefined;
  }

  request(app: App, demand: Demand, count: number): void {
    let request = app.requests.last?.value;
    if (request?.demand !== demand || !Number.isSafeInteger(request.count + count)) {
      request = app.spareRequest?.demand === demand ? app.spareRequest : new Request(demand);
      app.spareRequest = undefined;
      app.requests.append(request.link);
      for (let queue = app.parent; queue !== undefined; queue = queue.parent) {
        (queue as Queue).floors.lower(demand.quantities);
      }
    }
    this.changeCount(app, request, count);
  }

  /** Cancels the newest requests for this demand or, if there is none, for one that asks for the same. */
  cancel(app: App, demand: Demand, count: number): void {
    const requests = app.requests.toArray().reverse();
    let matching = requests.filter((request) => request.demand === demand);
    if (matching.length === 0)
      matching = requests.filter((request) => JSON.stringify(request.demand) === JSON.stringify(demand));
    for (const request of matching) {
      const cancelled = Math.min(count, request.count);
      if (cancelled > 0) this.changeCount(app, request, -cancelled);
      count -= cancelled;
    }
  }

  changeCount(app: App, request: Request, change: number): void {
    const started = request.count === 0 ? 1 : 0;
    const memBefore = request.count * request.mem;
    request.count += change;
    const memAfter = request.count * request.mem;
    const ended = request.count === 0 ? 1 : 0;
    const highBefore = Math.floor(memBefore / 2 ** 32);
    const highAfter = Math.floor(memAfter / 2 ** 32);
    for (let node: QueueTreeNode | undefined = app; node !== undefined; node = node.parent) {
      node.requestCount += started - ended;
      node.pendingMemHigh += highAfter - highBefore;
      node.pendingMemLow += memAfter - highAfter * 2 ** 32 - (memBefore - highBefore * 2 ** 32);
      if (ended && node !== app) (node as Queue).areFloorsLoose = true;
      this.tree.touch(node);
    }
    if (!ended) return;
    app.requests.remove(request.link);
    app.spareRequest = request;
  }
}
