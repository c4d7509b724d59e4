import type { Cell } from "../kernel/arithmetic.js";
import { toQuantities } from "../kernel/shares.js";
import { Quantities } from "../resources/quantities.js";
import type { FairBooks } from "./books.js";
import { pendingIn } from "./requests.js";
import type { Policy } from "./settings.js";

/** What `FairScheduler.metrics` returns: plain JSON. */
export interface FairSchedulerMetrics {
  agents: number;
  apps: number;
  containers: number;
  /** Containers that are requested and not yet assigned. */
  pending: number;
  total: Record<string, number>;
  usage: Record<string, number>;
  queues: Record<
    string,
    {
      policy: Policy;
      weight: number;
      pending: number;
      usage: Record<string, number>;
      fairShare: Record<string, number>;
      steadyShare: Record<string, number>;
    }
  >;
}

/** @internal */
export function metricsOf({ agents, queues, shares, containers }: FairBooks): FairSchedulerMetrics {
  const amounts = (cell: Cell): Record<string, number> => new Quantities(cell).toJSON();
  const byPath = [...queues.byPath.keys()].sort().map((path) => {
    const queue = queues.byPath.get(path)!;
    const figures = {
      policy: queues.policyOf(queue),
      weight: queue.weight,
      pending: pendingIn(queue),
      usage: amounts(queue.usage),
      fairShare: amounts(toQuantities(shares.of(queue, "fair"))),
      steadyShare: amounts(toQuantities(shares.of(queue, "steady"))),
    };
    return [path, figures] as const;
  });
  return {
    agents: agents.size,
    apps: queues.apps.size,
    containers: containers.count,
    pending: pendingIn(queues.root),
    total: amounts(queues.tree.totals),
    usage: amounts(queues.root.usage),
    queues: Object.fromEntries(byPath),
  };
}
