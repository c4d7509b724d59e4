// A DRF scheduler that sorts queues and apps again for each container, and sums a queue's usage when it compares it,
// as YARN's did. It is otherwise as lean as can be: two numbers for resources, and arrays that stay nearly sorted.

export interface Task {
  readonly cpus: number;
  readonly mem: number;
}

export interface SortedNode {
  readonly id: string;
  /** Breaks ties: the rank of a queue's name, or when an app was added. */
  readonly rank: number;
  readonly children: SortedNode[];
  readonly task?: Task;
  cpus: number;
  mem: number;
}

function cpusOf(node: SortedNode): number {
  let sum = node.cpus;
  for (let i = 0; i < node.children.length; i++) sum += cpusOf(node.children[i]!);
  return sum;
}

function memOf(node: SortedNode): number {
  let sum = node.mem;
  for (let i = 0; i < node.children.length; i++) sum += memOf(node.children[i]!);
  return sum;
}

export class Resorting {
  private readonly root: SortedNode;
  private readonly total: Task;

  constructor(root: SortedNode, total: Task) {
    this.root = root;
    this.total = total;
  }

  /** The app that gets the next container out of `free`. */
  assign(free: Task, node = this.root): SortedNode | undefined {
    if (node.task) return node.task.cpus <= free.cpus && node.task.mem <= free.mem ? node : undefined;
    for (const child of node.children.sort(this.compare)) {
      const app = this.assign(free, child);
      if (app) return app;
    }
    return undefined;
  }

  private readonly compare = (a: SortedNode, b: SortedNode): number => {
    const aCpus = cpusOf(a) / this.total.cpus;
    const aMem = memOf(a) / this.total.mem;
    const bCpus = cpusOf(b) / this.total.cpus;
    const bMem = memOf(b) / this.total.mem;
    return (
      Math.max(aCpus, aMem) - Math.max(bCpus, bMem) || Math.min(aCpus, aMem) - Math.min(bCpus, bMem) || a.rank - b.rank
    );
  };
}
