// Times of programs that do not run here.
// Each was recorded beside the calibration loop, which scales it to this machine.
import methods from "../test/mesos/methods.json";
import timings from "../test/mesos/timings.json";
import type { Result } from "./row.js";

export const MESOS = "Mesos C++ (recorded)";
export const YARN = "YARN Java (recorded)";

interface Recording {
  readonly name: string;
  readonly calibrationNs: number;
  readonly rows: Readonly<Record<string, { readonly ns: number; readonly target?: number } | undefined>>;
}

const TARGET = 2;

function ofMesos(
  file: { calibrationNs: number; rows: Record<string, { mesosNs: number; target?: number }> },
  usualTarget?: number,
): Recording {
  const rows = Object.entries(file.rows).map(
    ([row, { mesosNs, target = usualTarget }]) => [row, { ns: mesosNs, target }] as const,
  );
  return { name: MESOS, calibrationNs: file.calibrationNs, rows: Object.fromEntries(rows) };
}

const RECORDINGS: readonly Recording[] = [
  ofMesos(timings, TARGET),
  // A method has no target where C++ reads in place or shares pointers.
  ofMesos(methods),
  // Hadoop 3.4.1: thread CPU time on a warm JVM, without logging or collections. Shares are its update().
  {
    name: YARN,
    calibrationNs: 1.87,
    rows: {
      "heartbeat-10000": { ns: 653e6, target: TARGET },
      "heartbeat-100": { ns: 123e6, target: TARGET },
      "fair-shares-200": { ns: 24e6, target: TARGET },
    },
  },
  { name: "a budget of 5 s", calibrationNs: 1.87, rows: { "drain-each": { ns: 5e9, target: 1 } } },
];

/** Adds the times that were recorded for the row. */
export function withRecorded(result: Result, calibrationNs: number): Result {
  const recorded = RECORDINGS.flatMap((recording) => {
    const row = recording.rows[result.name];
    if (!row) return [];
    const ns = (row.ns * calibrationNs) / recording.calibrationNs;
    return {
      name: recording.name,
      ns,
      margin: 0,
      ratio: ns / (result.nsOnOneOperand ?? result.ns),
      target: row.target,
    };
  });
  return { ...result, rivals: [...result.rivals, ...recorded] };
}
