import { add, Cell, clone, NOTHING, subtract } from "../kernel/arithmetic.js";
import { type Ordering, Siblings, type Sortable } from "./siblings.js";

/** A role, queue, framework or app. Its usage includes that of its descendants. */
export class ShareNode<N extends ShareNode<N>> implements Sortable {
  readonly parent: N | undefined;
  readonly name: string | undefined;
  /** An only child may have the very cell of its parent. */
  usage = new Cell();
  weight = 1;
  slot = 0;
  waitingAt = -1;
  children: Siblings<N> | undefined = undefined;

  constructor(parent: N | undefined, name: string | undefined) {
    this.parent = parent;
    this.name = name;
  }
}

export function hasOwnUsage<N extends ShareNode<N>>(node: N): boolean {
  return node.usage !== node.parent?.usage;
}

export function isAtOrBelow<N extends ShareNode<N>>(node: ShareNode<N> | undefined, ancestor: ShareNode<N>): boolean {
  while (node !== undefined && node !== ancestor) node = node.parent;
  return node !== undefined;
}

/** Keeps usage up to date by difference, and each node's children in the order that a policy gives them. */
export class ShareTree<N extends ShareNode<N>> {
  /** The quantities of the whole cluster. Change them through `changeTotals`. */
  readonly totals = new Cell();
  private readonly root: N;
  private readonly ordering: Ordering<N>;
  private readonly noChildren = new Siblings<N>();
  /** Changes with the totals. */
  version = 0;

  constructor(root: N, ordering: Ordering<N>) {
    this.root = root;
    this.ordering = ordering;
  }

  attach(node: N): void {
    const parent = node.parent!;
    const siblings = (parent.children ??= new Siblings());
    if (siblings.size === 0) node.usage = parent.usage;
    else if (siblings.size === 1) this.separate(siblings.at(0));
    siblings.add(node);
  }

  /** Gives a child that is no longer alone its own usage, along with the only children below it. */
  private separate(child: N): void {
    if (hasOwnUsage(child)) return;
    const shared = child.usage;
    const own = clone(shared);
    for (let node: N | undefined = child; node?.usage === shared; node = node.children?.at(0)) node.usage = own;
    this.touch(child);
  }

  /** The node must have no usage. */
  detach(node: N): void {
    node.parent!.children!.remove(node);
  }

  /** Call this after changing anything that the node's standing depends on. */
  touch(node: N): void {
    node.parent?.children!.touch(node);
  }

  /** If the sum overflows, nothing changes. */
  changeTotals(removed: Cell, added: Cell): void {
    if (removed !== NOTHING) subtract(this.totals, removed);
    try {
      add(this.totals, added);
    } catch (error) {
      add(this.totals, removed);
      throw error;
    }
    this.version++;
  }

  /** Adds usage to a node and its ancestors. The root goes first, so that an overflow changes nothing. */
  charge(leaf: N, quantities: Cell): void {
    add(this.root.usage, quantities);
    for (let node = leaf; node.parent !== undefined; node = node.parent) {
      if (!hasOwnUsage(node)) continue;
      add(node.usage, quantities);
      node.parent.children!.touch(node);
    }
  }

  credit(leaf: N, quantities: Cell): void {
    for (let node: N | undefined = leaf; node !== undefined; node = node.parent) {
      if (!hasOwnUsage(node)) continue;
      subtract(node.usage, quantities);
      this.touch(node);
    }
  }

  /** Whether a walk in order comes to one leaf before another. */
  precedes(a: N, b: N): boolean {
    while (!isAtOrBelow(b, a.parent!)) a = a.parent!;
    while (b.parent !== a.parent) b = b.parent!;
    return this.ordered(a.parent!).precedes(a, b);
  }

  /** The children in order. That order holds still, whatever is charged, until it is asked for again. */
  ordered(node: N): Siblings<N> {
    const children = node.children ?? this.noChildren;
    children.settle(this.ordering, this.version);
    return children;
  }
}
