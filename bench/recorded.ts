import timings from "../test/mesos/timings.json";
import type { Result } from "./row.js";

const MESOS = "Mesos C++ (recorded)";

const ROWS: Readonly<Record<string, { mesosNs: number; target: number } | undefined>> = timings.rows;

/** Adds Mesos's time for the row, if there is one, scaled to this machine by the calibration loop. */
export function withMesos(result: Result, calibrationNs: number): Result {
  const row = ROWS[result.name];
  if (!row) return result;
  const ns = (row.mesosNs * calibrationNs) / timings.calibrationNs;
  return {
    ...result,
    rivals: [
      ...result.rivals,
      { name: MESOS, ns, margin: 0, ratio: ns / (result.nsOnOneOperand ?? result.ns), target: row.target },
    ],
  };
}
