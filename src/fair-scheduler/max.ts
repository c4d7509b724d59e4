import { type Cell, NOTHING } from "../kernel/arithmetic.js";
import type { Queue } from "./nodes.js";

export function hasMaxAround(queue: Queue | undefined): boolean {
  while (queue !== undefined && queue.max === undefined) queue = queue.parent;
  return queue !== undefined;
}

/** Whether the queue and every one around it could take on these quantities. One that is past its `max` cannot. */
export function staysWithinMax(innermost: Queue, quantities: Cell): boolean {
  for (let queue: Queue | undefined = innermost; queue !== undefined; queue = queue.parent) {
    const { max, usage } = queue;
    if (max !== undefined && !(max.leaveRoomFor(quantities, usage) && max.leaveRoomFor(usage, NOTHING))) return false;
  }
  return true;
}
