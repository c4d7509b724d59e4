import { Demand, Resources } from "resource-math";

const agent = Resources.parse("cpus:8;mem:16384;cpus(web):2;ports:[31000-32000]");
const task = new Demand("cpus:2.5;mem:1024;ports:2", { role: "web" });

console.log(agent.howMany(task)); // 4
console.log(String(agent.take(task))); // cpus:0.5; cpus(reservations: [(STATIC,web)]):2; mem:1024; ports:[31000-31001]
console.log(String(agent)); // cpus:7.5; mem:15360; ports:[31002-32000]
