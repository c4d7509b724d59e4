import { Cluster, Demand } from "resource-math";

const cluster = new Cluster({ strategy: "spread" });
cluster.addAgent("agent-1", "cpus:4;mem:4096;ports:[8000-9000]", { attributes: "rack:1" });
cluster.addAgent("agent-2", "cpus:8;mem:8192;ports:[8000-9000]", { attributes: "rack:1" });
cluster.addAgent("agent-3", "cpus:1;mem:8192;ports:[8000-9000]", { attributes: "rack:2" });

const replica = new Demand("cpus:2;mem:1024", {
  fixed: "ports:[8080-8080]",
  constraints: [{ attribute: "rack", maxPerValue: 1 }],
});
const placement = cluster.place(replica);
console.log(placement.agentId, String(placement.resources)); // agent-1 cpus:2; mem:1024; ports:[8080-8080]

console.log(cluster.place(replica)); // undefined
console.log(cluster.explain(replica)); // Map(3) { 'cpus' => 1, 'ports' => 1, 'rack' => 2 }
cluster.release(placement);
