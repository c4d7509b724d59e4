// npm start
import { parseArgs } from "node:util";
import { NODE_BITMAP } from "./contestants/node-bitmap.js";
import { ownRows } from "./own-resources.js";
import { resultTables, targetSummary } from "./report/table.js";
import { TASK_ROWS } from "./rows/arithmetic.js";
import { rangeRows } from "./rows/ranges.js";
import { runCommand, runRows, turnsOf } from "./run.js";

const USAGE = `npm start [-- --resources TEXT_OR_FILE]

  Times plain TypeScript against the WebAssembly kernel.
  --resources  time your own agent instead: "cpus:4;mem:1024", a file of that or of JSON, or a master's state dump`;

runCommand(async () => {
  const { values } = parseArgs({ options: { resources: { type: "string" }, help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(USAGE);
  const own = values.resources === undefined ? undefined : ownRows(values.resources);
  if (own) console.log(`${own.description}\n`);
  const { machine, results } = await runRows(own?.rows ?? [...TASK_ROWS, ...rangeRows(NODE_BITMAP)], turnsOf(0.12));
  console.log(`${resultTables(results)}\n\n${machine}. ${targetSummary(results)}`);
});
