// A shared volume counts once for each role or framework under which any copy of it is held.
import { hasOwnUsage, isAtOrBelow } from "../fairness/share-tree.js";
import { add, Cell, isEmpty, minus, overlaps, subtract } from "../kernel/arithmetic.js";
import { quantitiesOf, withFlags } from "../kernel/queries.js";
import { SHARED } from "../model/descriptor.js";
import type { Agent } from "./agent.js";
import type { Client, RoleTreeNode } from "./roles.js";

export class SharedVolumes {
  private readonly uncounted = new Cell();
  private readonly amounts = new Cell();

  /** Moves usage by the volumes among `resources`, which the client is about to gain or has just lost. */
  count(client: Client, agent: Agent, resources: Cell, isGained: boolean): void {
    const volumes = withFlags(resources, SHARED, this.uncounted);
    for (let node: RoleTreeNode | undefined = client; node !== undefined; node = node.parent) {
      if (!hasOwnUsage(node)) continue;
      for (
        let holding = agent.firstHolding;
        holding !== undefined && !isEmpty(volumes);
        holding = holding.nextOnAgent
      ) {
        if (!isAtOrBelow(holding.client, node)) continue;
        dropEveryCopy(volumes, holding.offered);
        dropEveryCopy(volumes, holding.allocated);
      }
      if (isEmpty(volumes)) return;
      if (isGained) add(node.usage, quantitiesOf(volumes, this.amounts));
      else subtract(node.usage, quantitiesOf(volumes, this.amounts));
    }
  }
}

/** Every copy of a shared volume that is offered or in use on the agent, but for those in `own`. */
export function sharedElsewhere(agent: Agent, own: Cell): Cell {
  const copies = new Cell();
  for (let holding = agent.firstHolding; holding !== undefined; holding = holding.nextOnAgent) {
    add(copies, withFlags(holding.offered, SHARED));
    add(copies, withFlags(holding.allocated, SHARED));
  }
  return minus(copies, own);
}

function dropEveryCopy(volumes: Cell, held: Cell): void {
  while (overlaps(volumes, held)) subtract(volumes, held);
}
