import type {
  KubernetesListObject,
  V1CronJob,
  V1Deployment,
  V1Node,
  V1NodeList,
  V1Pod,
  V1PodList,
} from "@kubernetes/client-node";
import type { Cluster, Demand, Quantities } from "resource-math";
import { demandOf, parseQuantity, type Plan, podRequests, readCluster } from "resource-math/kubernetes";

declare const [nodes, pods, mixed]: [V1NodeList, V1PodList, KubernetesListObject<V1Node | V1Pod>];
declare const workloads: (V1Pod | V1Deployment | V1CronJob)[];

export const clusters: Cluster[] = [
  readCluster(mixed),
  readCluster({ nodes, pods }, { strategy: "pack" }),
  readCluster({ nodes: nodes.items, pods: pods.items }),
];
export const requests: Quantities[] = workloads.map(podRequests);
export const demands: Demand[] = workloads.map((workload) => demandOf(workload, { ignore: ["volumes"] }));
export const cores: number = parseQuantity(nodes.items[0]?.status?.allocatable?.cpu ?? 0);

const live = readCluster({ nodes, pods });
live.apply(pods);
for (const pod of pods.items) live.delete(pod);
export const plans: Plan[] = [live.fit(workloads, { addLike: "a" }), live.drain(["a"])];

// @ts-expect-error It takes the parsed dump.
readCluster("{}");
