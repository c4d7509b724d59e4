// Each turn runs in a process of its own, so that no contestant's object shapes or garbage slow another.
import { spawnSync } from "node:child_process";
import type { Outcome } from "./measure.js";
import type { Row } from "./row.js";

const VARIABLE = "RESOURCE_MATH_TURN";

interface Assignment {
  readonly row: string;
  readonly label: string;
}

/** The row and the contestant that this process was started for, if it was started for one turn. */
export function assignedTurn(): Assignment | undefined {
  const turn = process.env[VARIABLE];
  return turn === undefined ? undefined : (JSON.parse(turn) as Assignment);
}

/** Starts this program again, which must print the outcome of its assigned turn as JSON. */
export function inOwnProcess(row: Row, label: string, program = process.argv[1]!): Outcome {
  // A turn needs no certificates, and reading extra ones can triple the time that Node takes to start.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, [VARIABLE]: JSON.stringify({ row: row.name, label }) };
  const args = ["--expose-gc", program, ...process.argv.slice(2)];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8", maxBuffer: Infinity });
  if (status !== 0) throw new Error(`${label} failed with ${/^\w*error.*/im.exec(stderr)?.[0] ?? stderr}`);
  return JSON.parse(stdout) as Outcome;
}
