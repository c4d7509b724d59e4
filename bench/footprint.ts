// Import time, bytes allocated and memory held.
import { execFileSync } from "node:child_process";
import { GCProfiler } from "node:v8";
import { type Container, Demand, kernelMemoryBytes, type Offer, Resources } from "resource-math";
import { threeDigits } from "./report/format.js";
import { table } from "./report/table.js";
import { type Loop, OURS, type Row } from "./row.js";
import { declineAll, emptyCluster, loadedCluster } from "./rows/allocator.js";
import { TASK_ROWS } from "./rows/arithmetic.js";
import { busyScheduler } from "./rows/heartbeat.js";
import { placeLoop } from "./rows/placement.js";
import { rangeRows } from "./rows/ranges.js";
import { progress } from "./run.js";

export interface Figure {
  readonly name: string;
  readonly value: number;
  readonly unit: string;
  readonly atMost?: number;
}

/** Does about this many operations, and returns how many it did. */
type Work = (operations: number) => number;

function repeated(loop: Loop): Work {
  return (operations) => (loop.run(operations), operations);
}

function rowWork(rows: readonly Row[], name: string): Work {
  return repeated(rows.find((row) => row.name === name)!.contestants[OURS]!() as Loop);
}

function takeWork(): Work {
  const agent = Resources.parse("cpus:24;mem:65536;ports:[31000-32000]");
  const demand = new Demand("cpus:0.5;mem:512;ports:2", { fixed: "ports:[31500-31500]" });
  const taken = Resources.from();
  return (operations) => {
    for (let i = 0; i < operations; i++) agent.add(agent.take(demand, taken)!);
    return operations;
  };
}

function offerWork(refuseSeconds: number): Work {
  const allocator = emptyCluster(1000, 20);
  const offers: Offer[] = [];
  const frameworks = Array.from({ length: 20 }, (_, i) => `framework${i}`);
  allocator.setWeight("role1", 1.5);
  return (operations) => {
    let count = 0;
    for (; count < operations; count += offers.length) {
      declineAll(allocator, allocator.allocate(offers), refuseSeconds);
      if (offers.length === 0) for (const id of frameworks) allocator.revive(id);
    }
    return count;
  };
}

function heartbeatWork(): Work {
  const scheduler = busyScheduler(1000);
  const containers: Container[] = [];
  return (operations) => {
    let count = 0;
    for (; count < operations; count += containers.length) {
      scheduler.heartbeat("agent0", containers);
      for (let i = 0; i < containers.length; i++) scheduler.release(containers[i]!);
    }
    return count;
  };
}

/** The heap's growth, plus whatever collections took away meanwhile. */
function allocation(name: string, work: Work): Figure[] {
  progress(`allocation: ${name}`);
  for (let round = 0; round < 40; round++) work(20_000);
  const profiler = new GCProfiler();
  const kernelBefore = kernelMemoryBytes();
  profiler.start();
  const before = process.memoryUsage().heapUsed;
  const operations = work(400_000);
  let bytes = process.memoryUsage().heapUsed - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  bytes += kernelMemoryBytes() - kernelBefore;
  return [{ name: `allocated: ${name}`, value: bytes / operations, unit: "B an operation", atMost: 1 }];
}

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
  const added = figure(`held: ${threeDigits(count)} loaded agents`);
  declineAll(allocator, allocator.allocate(), 0);
  const cycled = figure("held: the same after a cycle and its declines");
  return allocator.metrics().agents === ids.length ? [added, cycled] : [];
}

function importTime(): Figure {
  const script = `const start = performance.now(); await import("resource-math"); console.log(performance.now() - start)`;
  const run = (): number =>
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" }));
  return {
    name: "import, in a new process",
    value: Array.from({ length: 9 }, run).sort((a, b) => a - b)[4]!,
    unit: "ms",
  };
}

export function footprint(): Figure[] {
  const rows = [...TASK_ROWS, ...rangeRows({})];
  const arithmetic = [
    "scalar-inplace",
    "task-inplace",
    "reserved-inplace",
    "port-take-100",
    "task-contains",
    "ranges-contains-100",
  ];
  const figures = [
    importTime(),
    ...[50_000, 500_000].flatMap(memoryPerAgent),
    ...arithmetic.flatMap((name) => allocation(name, rowWork(rows, name))),
    ...allocation("take and add", takeWork()),
    ...allocation("allocate and decline, no filter", offerWork(0)),
    ...allocation("the same with filters", offerWork(1e6)),
    ...allocation("place and release", repeated(placeLoop("spread"))),
    ...allocation("heartbeat and release", heartbeatWork()),
  ];
  progress("");
  return figures;
}

export function footprintTable(figures: readonly Figure[]): string {
  const lineOf = ({ name, value, unit, atMost }: Figure): string[] => [
    name,
    `${threeDigits(value)} ${unit}`,
    atMost === undefined ? "" : `${value > atMost ? "over" : "within"} ${threeDigits(atMost)}`,
  ];
  return table(["Footprint", "Measured", "Target"], figures.map(lineOf));
}
