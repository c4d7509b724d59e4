// What the two commands share.
import { cpus } from "node:os";
import { resolve } from "node:path";
import Benchmark from "benchmark";
import { inThisProcess, measure, type Turn } from "./measure.js";
import { withMesos } from "./recorded.js";
import type { Result, Row } from "./row.js";
import { calibrate } from "./workloads.js";

const CLOSE = 0.25;

export interface Run {
  readonly machine: string;
  readonly calibrationNs: number;
  readonly results: readonly Result[];
}

/** npm runs a script in the package's folder, but a path means what it did where the user typed it. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

export function progress(text: string): void {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `${text}\n`);
}

export function turnsOf(seconds: number): Turn {
  return inThisProcess({ Benchmark, seconds, collectGarbage: () => gc?.() });
}

/** The least of a row's ratios, each as a multiple of its target. */
function leadOf({ rivals }: Result): number {
  return Math.min(...rivals.map(({ ratio, target = 0 }) => ratio / target));
}

/** A row that lands near a target, on either side, is run `closeRuns` times, and the middle run counts. */
export async function runRows(rows: readonly Row[], takeTurn: Turn, closeRuns = 1): Promise<Run> {
  const calibrationNs = calibrate();
  const results: Result[] = [];
  for (const row of rows) {
    progress(`[${results.length + 1}/${rows.length}] ${row.name}`);
    const runs: Result[] = [];
    do runs.push(withMesos(await measure(row, takeTurn), calibrationNs));
    while (runs.length < closeRuns && Math.abs(leadOf(runs[0]!) - 1) < CLOSE);
    results.push(runs.sort((a, b) => leadOf(a) - leadOf(b))[runs.length >> 1]!);
  }
  progress("");
  const machine = `Node ${process.versions.node} on ${cpus()[0]?.model.trim() ?? process.arch}, calibration loop at ${calibrationNs.toFixed(2)} ns`;
  return { machine, calibrationNs, results };
}

/** Bad arguments and bad input end in one line, not a stack trace. */
export function runCommand(main: () => Promise<void>): void {
  main().catch((error: NodeJS.ErrnoException) => {
    console.error(error.code === undefined ? error : `error: ${error.message}`);
    process.exitCode = 1;
  });
}
