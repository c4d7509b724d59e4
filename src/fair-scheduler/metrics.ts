import type { Cell } from "../kernel/arithmetic.js";
import { toQuantities } from "../kernel/shares.js";
import { Quantities } from "../resources/quantities.js";
import type { FairBooks } from "./books.js";
import { type Queue, subqueuesOf } from "./nodes.js";
import type { Policy } from "./settings.js";

/** What `FairScheduler.metrics` returns: plain JSON. */
export interface FairSchedulerMetrics {
  agents: number;
  apps: number;
  containers: number;
  /** Containers that are requested and not yet assigned. */
  pending: number;
  /** Of all agents, the inactive ones too. */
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

function pendingIn(queue: Queue): number {
  const requests = queue.apps.toArray().flatMap((app) => app.requests());
  const counts = [...requests.map(({ count }) => count), ...subqueuesOf(queue).map(pendingIn)];
  return counts.reduce((sum, count) => sum + count, 0);
}

/** @internal */
export function metricsOf({ agents, total, queues, shares, containers }: FairBooks): FairSchedulerMetrics {
  const amounts = (cell: Cell): Record<string, number> => new Quantities(cell).toJSON();
  const byPath = [...queues.byPath.keys()]
    .slice(1)
    .sort()
    .map((path) => {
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
    total: amounts(total),
    usage: amounts(queues.root.usage),
    queues: Object.fromEntries(byPath),
  };
}
