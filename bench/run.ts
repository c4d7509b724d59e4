// What the commands share.
import { createRequire } from "node:module";
import { cpus } from "node:os";
import { resolve } from "node:path";
import type BenchmarkClass from "benchmark";
import { inThisProcess, type Turn } from "./measure.js";
import { Race } from "./race.js";
import { withRecorded } from "./recorded.js";
import type { Result, Rival, Row, Run } from "./row.js";
import { calibrate } from "./workloads.js";

/** npm runs a script in the package's folder, but a path means what it did where the user typed it. */
export function userPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}

export function progress(text: string): void {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `${text}\n`);
}

export function turnsOf(seconds: number): Turn {
  // An import would scan it for its exports first, in every turn's process.
  const Benchmark = createRequire(import.meta.url)("benchmark") as typeof BenchmarkClass;
  return inThisProcess({ Benchmark, seconds, collectGarbage: () => gc?.() });
}

/** The rivals to run twice more beside ours, a pass apart. The middle run then counts. */
export interface Repeats {
  readonly isWanted: (rival: Rival) => boolean;
  /** No repeat starts once the program has run this long. */
  readonly untilSeconds: number;
}

export async function runRows(rows: readonly Row[], takeTurn: Turn, repeats?: Repeats): Promise<Run> {
  const calibrationNs = calibrate();
  const races = new Set(rows.map((row) => new Race(row)));
  const failures: string[] = [];
  const resultOf = (race: Race): Result => withRecorded(race.result(), calibrationNs);
  const run = async (race: Race, title: string, rivals?: string[]): Promise<void> => {
    progress(`${title} ${race.row.name}`);
    try {
      await race.run(takeTurn, rivals);
    } catch (error) {
      failures.push(`${race.row.name}: ${(error as Error).message}`);
      races.delete(race);
    }
  };

  for (const [i, race] of [...races].entries()) await run(race, `[${i + 1}/${rows.length}]`);
  const again = [...races].flatMap((race) => {
    const rivals = resultOf(race).rivals.filter((rival) => repeats?.isWanted(rival));
    return rivals.length > 0 ? { race, names: rivals.map(({ name }) => name) } : [];
  });
  for (const { race, names } of [...again, ...again]) {
    if (races.has(race) && process.uptime() < repeats!.untilSeconds) await run(race, "[again]", names);
  }
  progress("");
  const machine = `Node ${process.versions.node} on ${cpus()[0]?.model.trim() ?? process.arch}, calibration loop at ${calibrationNs.toFixed(2)} ns`;
  return { machine, results: [...races].map(resultOf), failures };
}

/** Bad arguments and bad input end in one line, not a stack trace. */
export function runCommand(main: () => void | Promise<void>): void {
  Promise.resolve()
    .then(main)
    .catch((error: NodeJS.ErrnoException) => {
      console.error(error.code === undefined ? error : `error: ${error.message}`);
      process.exitCode = 1;
    });
}
