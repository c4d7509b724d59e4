import { execFileSync } from "node:child_process";
import type { Figure } from "./row.js";

const SCRIPT = `
import { Cluster, Demand, kernelMemoryBytes } from "resource-math";
const held = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers + kernelMemoryBytes());
const before = held();
const cluster = new Cluster({ strategy: "pack" });
for (let i = 0; i < 5000; i++) cluster.addAgent("a" + i, { cpus: 4, ["name" + i]: 1 });
for (let i = 0; i < 5000; i++) cluster.release(cluster.place(new Demand({ cpus: 1, ["name" + i]: 1 })));
console.log(held() - before, cluster.agents().length);
`;

/** It has a process of its own, since WebAssembly memory that other work has grown would hide its cost. */
export function memoryOfOwnNames(): Figure {
  const output = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", SCRIPT], {
    encoding: "utf8",
  });
  return {
    name: "A Cluster of 5,000 agents, each with a resource name of its own",
    value: parseInt(output) / 1e6,
    unit: "MB",
    atMost: 50,
  };
}
