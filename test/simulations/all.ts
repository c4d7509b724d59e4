import { simulateAllocator } from "./allocator.js";
import { simulateCluster } from "./cluster.js";
import { simulateFairScheduler } from "./fair-scheduler.js";
import { simulateKubernetes } from "./kubernetes.js";
import { simulateOfferPool } from "./offer-pool.js";
import { simulatePreemption } from "./preemption.js";
import { simulateValues } from "./values.js";

export const SIMULATIONS = {
  Resources: simulateValues,
  Allocator: simulateAllocator,
  Cluster: simulateCluster,
  FairScheduler: simulateFairScheduler,
  preempt: simulatePreemption,
  Kubernetes: simulateKubernetes,
  OfferPool: simulateOfferPool,
};
