export { KubernetesCluster, type PlanOptions, readCluster, type ReadClusterOptions } from "./cluster.js";
export { demandOf } from "./demand.js";
export type { Plan } from "./planner.js";
export { formatQuantity, parseQuantity } from "./quantity.js";
export { podLimits, podRequests } from "./requests.js";
