// Import time, bundle sizes and memory held.
import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { kernelMemoryBytes } from "resource-math";
import { memoryOfOwnNames } from "./own-names.js";
import { memoryOfPods } from "./pod-memory.js";
import { threeDigits } from "./report/format.js";
import type { Figure } from "./row.js";
import { declineAll, loadedCluster } from "./rows/allocator.js";

function bytesHeld(): number {
  gc!();
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers + kernelMemoryBytes();
}

function memoryPerAgent(count: number): Figure[] {
  const before = bytesHeld();
  const { allocator, ids } = loadedCluster(count);
  const figure = (name: string): Figure => ({
    name,
    value: (bytesHeld() - before) / ids.length,
    unit: "B an agent",
    atMost: 1300,
  });
  const added = figure(`An Allocator with ${threeDigits(count)} busy agents`);
  declineAll(allocator, allocator.allocate(), 0);
  const cycled = figure(`The ${threeDigits(count)} after a cycle and its declines`);
  return allocator.metrics().agents === ids.length ? [added, cycled] : [];
}

function importTime(): Figure {
  const script = `const start = performance.now(); await import("resource-math"); console.log(performance.now() - start)`;
  const run = (): number =>
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }));
  return {
    name: "Importing it, in a new process",
    value: Array.from({ length: 9 }, run).sort((a, b) => a - b)[4]!,
    unit: "ms",
  };
}

async function bundleSizes(): Promise<Figure[]> {
  // Loaded here, since each turn's process would pay for it.
  const { buildSync } = await import("esbuild");
  const sizeOf = (name: string, exported: string, atMost?: number): Figure => {
    const stdin = { contents: `export ${exported} from "resource-math";`, resolveDir: "." };
    const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
    return {
      name: `A bundle of ${name}`,
      value: gzipSync(outputFiles[0]!.contents).length / 1000,
      unit: "kB gzipped",
      atMost,
    };
  };
  const budgets = { Ranges: 24, Resources: undefined, Cluster: 60, OfferPool: 60, Allocator: 60, FairScheduler: 60 };
  const classes = Object.entries(budgets).map(([name, budget]) => sizeOf(name, `{ ${name} }`, budget));
  return [...classes, sizeOf("everything", "*")];
}

export async function footprint(): Promise<Figure[]> {
  return [
    importTime(),
    ...(await bundleSizes()),
    ...[50_000, 500_000].flatMap(memoryPerAgent),
    memoryOfOwnNames(),
    ...[25, 1].map((replicas) => memoryOfPods(bytesHeld, replicas)),
  ];
}
