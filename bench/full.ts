// npm run bench
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ResourceError } from "resource-math";
import { NODE_BITMAP } from "./contestants/node-bitmap.js";
import { loadPeers } from "./contestants/peers.js";
import { footprint, footprintTable } from "./footprint.js";
import { assignedTurn, inOwnProcess } from "./isolation.js";
import { chart } from "./report/chart.js";
import { resultTables, targetSummary } from "./report/table.js";
import type { Row } from "./row.js";
import { ALLOCATOR_ROWS } from "./rows/allocator.js";
import { TASK_ROWS } from "./rows/arithmetic.js";
import { HEARTBEAT_ROWS } from "./rows/heartbeat.js";
import { INTAKE_ROW } from "./rows/intake.js";
import { METHOD_ROWS } from "./rows/methods.js";
import { PLACEMENT_ROWS } from "./rows/placement.js";
import { type Libraries, rangeRows, sparseRows } from "./rows/ranges.js";
import { TEXT_ROWS } from "./rows/text.js";
import { WIDE_ROWS } from "./rows/wide.js";
import { runCommand, runRows, turnsOf, userPath } from "./run.js";

const USAGE = `npm run bench -- [filter…] [--no-peers] [--out FOLDER]

  filter      run only the rows whose name matches one of these regular expressions; "footprint" is the memory figures
  --no-peers  leave out the other npm packages
  --out       where results.json, results.md and chart.svg go (default: build/bench)`;

runCommand(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { "no-peers": { type: "boolean" }, out: { type: "string" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return console.log(USAGE);
  const filter = new RegExp(positionals.join("|"));
  const matching = (rows: Row[]): Row[] => rows.filter(({ name }) => filter.test(name));
  const turn = assignedTurn();
  const listRows = (libraries: Libraries): Row[] => [...rangeRows(libraries), ...sparseRows(libraries)];
  const needsPeers = !values["no-peers"] && matching(listRows({})).length > 0;
  const { libraries, missing } = needsPeers ? loadPeers(turn?.label) : { libraries: {}, missing: [] };
  const rows = matching([
    ...TASK_ROWS,
    ...listRows({ ...NODE_BITMAP, ...libraries }),
    ...TEXT_ROWS,
    ...ALLOCATOR_ROWS,
    ...PLACEMENT_ROWS,
    ...HEARTBEAT_ROWS,
    INTAKE_ROW,
    ...METHOD_ROWS,
    ...WIDE_ROWS,
  ]);
  if (turn) {
    const row = rows.find(({ name }) => name === turn.row)!;
    return console.log(JSON.stringify(await turnsOf(0.3)(row, turn.label)));
  }

  const hasFootprint = filter.test("footprint");
  if (rows.length === 0 && !hasFootprint)
    throw new ResourceError("INVALID_ARGUMENT", `no row matches ${String(filter)}\n${USAGE}`);

  const run = await runRows(rows, inOwnProcess, 3);
  const figures = hasFootprint ? footprint() : [];
  const report = [
    `${run.machine}. ${targetSummary(run.results)}`,
    missing.length > 0 && `Missing, since they could not be installed: ${missing.join(", ")}.`,
    resultTables(run.results),
    hasFootprint && footprintTable(figures),
  ]
    .filter(Boolean)
    .join("\n\n");
  console.log(report);

  const folder = values.out === undefined ? "build/bench" : userPath(values.out);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.json"), JSON.stringify({ ...run, missing, footprint: figures }, null, 2));
  writeFileSync(join(folder, "results.md"), `${report}\n`);
  writeFileSync(join(folder, "chart.svg"), chart(run.results));
  console.error(`\nWrote results.json, results.md and chart.svg to ${folder}`);
});
