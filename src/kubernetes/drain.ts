// What a drain does to its nodes, before their pods are placed again.
import type { Lease } from "../placement/leases.js";
import type { Placer } from "../placement/placer.js";
import type { Site } from "../placement/site.js";
import type { Task } from "./planner.js";
import { drained } from "./taints.js";
import type { Fate, Tenant } from "./tenant.js";

/** Cordons the nodes, and releases the pods that a drain evicts. */
export function evictFrom(sites: readonly Site[], placer: Placer<Tenant>): Task {
  const task: Task = { batches: [], daemonSets: [], unmanaged: [], unread: [] };
  let areAllPods = true;
  for (const lease of sites.flatMap((site) => placer.leases.on(site))) {
    const { holder, demand } = lease;
    const { key = holder?.rules.origin.name ?? "(unnamed)", fate = fateOfPlaced(lease) } = holder?.residence ?? {};
    if (fate === "moves") task.batches.push({ demand: demand!, names: [key] });
    else if (fate === "unmanaged") task.unmanaged.push(key);
    else continue;
    areAllPods &&= holder !== undefined || demand === undefined;
    placer.release(lease);
  }
  for (const site of sites) {
    placer.describe(site.host, [site], site.host.hostname, drained(site.host.attributes));
    // A demand that is no pod's may heed no cordon.
    if (!areAllPods) placer.setOpen(site, false);
  }
  return task;
}

/** What the caller placed moves, unless nothing says what it needs, or it is a DaemonSet's. */
function fateOfPlaced({ holder, demand }: Lease<Tenant>): Fate {
  return demand === undefined ? "unmanaged" : holder?.pod.isDaemon ? "daemon" : "moves";
}
