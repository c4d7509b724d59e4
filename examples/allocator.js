import { Allocator, Demand } from "resource-math";

const allocator = new Allocator({ agentOrder: "added" });
allocator.addFramework("marathon", { roles: ["web"] });
allocator.addFramework("spark", { roles: ["batch"] });
allocator.setQuota("batch", { limits: "cpus:2;mem:2048" });
allocator.addAgent("agent-1", "cpus:8;mem:8192");

const [batch, web] = allocator.allocate();
console.log(batch.frameworkId, String(batch.resources)); // spark cpus:2; mem:2048
console.log(web.frameworkId, String(web.resources)); // marathon cpus:6; mem:6144

// Launch one task from an offer, and decline what is left of it for a minute.
const task = web.resources.take(new Demand("cpus:1;mem:512", { role: web.role }));
allocator.accept({ ...web, resources: task });
allocator.decline(web, 60);
console.log(String(allocator.available("agent-1"))); // cpus:5; mem:5632
