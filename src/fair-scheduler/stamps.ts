// What is out of date. Only this file writes the stamps on agents, apps and queues, which hold heartbeat numbers.
import { Pile } from "../runtime/pile.js";
import type { FairAgent } from "./agents.js";
import { type App, Queue, type QueueTreeNode } from "./nodes.js";

export class Stamps {
  readonly root = new Queue(undefined, "root");
  /** Changes with all that a queue's shares depend on: the totals, the settings, and which queues have apps. */
  version = 0;
  private heartbeat = 0;
  private readonly changedLeaves = new Pile<Queue>();

  beginHeartbeat(): void {
    this.heartbeat++;
  }

  /** The app's requests, containers or reservations have changed. */
  noteChange(app: App): void {
    const leaf = app.parent;
    app.changedAt = this.heartbeat;
    leaf.children!.touch(app);
    if (!leaf.awaitsReview) this.changedLeaves.push(leaf);
    leaf.awaitsReview = true;
    this.noteChangeIn(leaf);
  }

  /** Gives each leaf in which an app has changed, once. */
  nextToReview(): Queue | undefined {
    const leaf = this.changedLeaves.pop();
    if (leaf !== undefined) leaf.awaitsReview = false;
    return leaf;
  }

  /** Any request below the queue may now be served, or reserve. */
  noteEasing(queue: Queue): void {
    queue.easedAt = this.heartbeat;
    this.noteChangeIn(queue);
  }

  /** There is more room on the agent, and under each `max` around the app. */
  noteRoom(agent: FairAgent, app: App): void {
    agent.searchedAt = 0;
    for (let queue = app.parent; queue.parent !== undefined; queue = queue.parent) {
      if (queue.max !== undefined) this.noteEasing(queue);
    }
  }

  noteNewShares(changed = this.root): void {
    this.version++;
    this.root.easedAt = this.heartbeat;
    this.noteChangeIn(changed);
  }

  noteSearched(agent: FairAgent): void {
    agent.searchedAt = this.heartbeat;
  }

  noteExhausted(node: QueueTreeNode): void {
    node.exhaustedIn = this.heartbeat;
  }

  noteNoReservers(queue: Queue): void {
    queue.noReserversAt = this.version;
  }

  /** Whether anything has changed since a heartbeat there found nothing more. */
  isNewTo(agent: FairAgent): boolean {
    return this.root.changedAt >= agent.searchedAt;
  }

  /** Whether a search may find here what it did not find in the heartbeat `since`, or earlier in this one. */
  isWorthSearching(node: QueueTreeNode, since: number): boolean {
    return node.changedAt >= since && node.exhaustedIn !== this.heartbeat;
  }

  private noteChangeIn(innermost: Queue): void {
    for (let queue: Queue | undefined = innermost; queue !== undefined; queue = queue.parent) {
      queue.changedAt = this.heartbeat;
      queue.mem.wanted = queue.noReserversAt = -1;
      queue.parent?.children!.touch(queue);
    }
  }
}
