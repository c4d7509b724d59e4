// npm run bench
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ResourceError } from "resource-math";
import { againstEarlier, turnsAgainst } from "./earlier.js";
import { footprint } from "./footprint.js";
import { assignedTurn, inOwnProcess } from "./isolation.js";
import { installPeers, peersOf, without } from "./peers.js";
import { onlyPublished } from "./published.js";
import { comparison } from "./report/comparison.js";
import { isShort } from "./report/format.js";
import { report } from "./report/report.js";
import { EARLIER, OURS, type Run } from "./row.js";
import { QUESTIONS } from "./rows/all.js";
import { type Repeats, runCommand, runRows, turnsOf, userPath } from "./run.js";

const USAGE = `npm run bench -- [filter…] [--published] [--quick] [--no-peers] [--against COMMIT] [--out FOLDER]

  filter      run only the rows whose name matches one of these regular expressions; "footprint" is sizes and memory
  --published only what docs/performance.md shows, which is all that npm run figures needs
  --quick     a rough look: one short pass, in one process
  --no-peers  leave out the other npm packages
  --against   race the package as it was at this commit, and nothing else; the first run builds it
  --out       where results.json and results.md go (default: build/bench)`;

const CLOSE = 1.3;

/** Far from its target, one run says which side a row is on. */
const CLOSE_REPEATED: Repeats = {
  untilSeconds: 16 * 60,
  isWanted: ({ ratio, target = 0 }) => ratio < target * CLOSE && ratio > target / CLOSE,
};
const ALL_REPEATED: Repeats = { untilSeconds: 7 * 60, isWanted: () => true };
const SLOWER_REPEATED: Repeats = {
  untilSeconds: Infinity,
  isWanted: (rival) => rival.name === EARLIER && isShort(rival),
};

function finish(run: Run, text: string, folder: string): void {
  console.log(text);
  if (run.failures.length > 0) process.exitCode = 1;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "results.json"), JSON.stringify(run, null, 2));
  writeFileSync(join(folder, "results.md"), `${text}\n`);
  console.error(`\nWrote results.json and results.md to ${folder}, after ${Math.round(process.uptime())} s`);
}

runCommand(async () => {
  const flag = { type: "boolean" } as const;
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      published: flag,
      quick: flag,
      "no-peers": flag,
      against: text,
      out: text,
      help: { ...flag, short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const filter = new RegExp(positionals.join("|"));
  const matching = QUESTIONS.flatMap((question) => question.rows).filter(({ name }) => filter.test(name));
  const rows = values.published ? onlyPublished(matching) : matching;
  const turn = assignedTurn();
  if (turn) {
    const row = rows.find(({ name }) => name === turn.row)!;
    return console.log(JSON.stringify(await turnsOf(0.1)(row, turn.label.replace(EARLIER, OURS))));
  }

  const hasFootprint = filter.test("footprint");
  if (rows.length === 0 && !hasFootprint)
    throw new ResourceError("INVALID_ARGUMENT", `no row matches ${String(filter)}\n${USAGE}`);

  const folder = values.out === undefined ? "build/bench" : userPath(values.out);
  if (values.against !== undefined) {
    const run = await runRows(
      rows.map(againstEarlier),
      turnsAgainst(values.against),
      values.quick ? undefined : SLOWER_REPEATED,
    );
    return finish(run, comparison(run, values.against), join(folder, "against"));
  }

  const missing = values["no-peers"] ? peersOf(rows) : installPeers(peersOf(rows));
  const runnable = rows.map((row) => without(missing, row));
  const repeats = values.published ? ALL_REPEATED : CLOSE_REPEATED;
  const timed = await (values.quick ? runRows(runnable, turnsOf(0.08)) : runRows(runnable, inOwnProcess, repeats));
  const run = { ...timed, footprint: hasFootprint ? await footprint() : undefined };
  finish(run, report(run, QUESTIONS) + (missing.length > 0 ? `\n\nLeft out: ${missing.join(", ")}.` : ""), folder);
});
