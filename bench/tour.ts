// npm start
import { parseArgs } from "node:util";
import { OWN_SECTION, ownRows } from "./own-resources.js";
import { PUBLISHED } from "./published.js";
import { legibleReport } from "./report/legible.js";
import { LIVE_ROWS, RECORDED_ROWS } from "./rows/tour.js";
import { runCommand, runRows, turnsOf } from "./run.js";

const USAGE = `npm start [-- --resources TEXT_OR_FILE]

  Times plain TypeScript against the WebAssembly kernel.
  --resources  time your own agent instead: "cpus:4;mem:1024", a file of that or of JSON, a Mesos master's
               state dump, or the output of kubectl get nodes,pods -A -o json`;

runCommand(async () => {
  const { values } = parseArgs({ options: { resources: { type: "string" }, help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(USAGE);
  const own = values.resources === undefined ? undefined : ownRows(values.resources);
  if (own) console.log(`${own.description}\n`);
  const run = await runRows(own?.rows ?? [...LIVE_ROWS, ...RECORDED_ROWS], turnsOf(0.08));
  console.log(legibleReport(run, own ? [OWN_SECTION] : PUBLISHED));
  if (run.failures.length > 0) process.exitCode = 1;
});
