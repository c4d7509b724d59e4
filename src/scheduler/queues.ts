// The queue tree, with what each node uses and still requests.
import { ShareTree } from "../fairness/share-tree.js";
import { add, Cell, subtract } from "../kernel/arithmetic.js";
import { times } from "../kernel/queries.js";
import { refuseArgument } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkPath, parentOf } from "../model/roles.js";
import type { Demand } from "../resources/demand.js";
import { type App, Queue, type QueueTreeNode, Request } from "./nodes.js";
import { measure } from "./policies.js";
import type { CheckedSettings, Policy } from "./settings.js";

const scaled = new Cell();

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
    if (!Number.isSafeInteger(this.root.pendingCount + count))
      refuseArgument("the sum of all requests", "below 2^53", count);
    times(demand.quantities, count, scaled);
    // The root goes first, so that an overflow changes nothing.
    add(this.root.pending, scaled);
    for (let node: QueueTreeNode | undefined = app; node !== undefined; node = node.parent) {
      if (node !== this.root) add(node.pending, scaled);
      if (node !== app) (node as Queue).floors.lower(demand.quantities);
      node.pendingCount += count;
      this.tree.touch(node);
    }
    let request = app.requests.last?.value;
    if (request?.demand !== demand) {
      request = app.spareRequest?.demand === demand ? app.spareRequest : new Request(demand);
      app.spareRequest = undefined;
      app.requests.append(request.link);
    }
    request.count += count;
  }

  /** Cancels the newest requests for this demand or, if there is none, for one that asks for the same. */
  cancel(app: App, demand: Demand, count: number): void {
    const requests = app.requests.toArray().reverse();
    let matching = requests.filter((request) => request.demand === demand);
    if (matching.length === 0)
      matching = requests.filter((request) => request.demand.signature() === demand.signature());
    for (const request of matching) {
      const cancelled = Math.min(count, request.count);
      if (cancelled > 0) this.withdraw(app, request, cancelled);
      count -= cancelled;
    }
  }

  withdraw(app: App, request: Request, count: number): void {
    const quantities = count === 1 ? request.demand.quantities : times(request.demand.quantities, count, scaled);
    request.count -= count;
    for (let node: QueueTreeNode | undefined = app; node !== undefined; node = node.parent) {
      subtract(node.pending, quantities);
      if (node !== app && request.count === 0) (node as Queue).areFloorsLoose = true;
      node.pendingCount -= count;
      this.tree.touch(node);
    }
    if (request.count > 0) return;
    app.requests.remove(request.link);
    app.spareRequest = request;
  }
}
