// npm run figures -- [FOLDER…]: rewrites the published figures and the chart from what npm run bench wrote.
// A row in a later folder replaces the same row in an earlier one, so a few rows can be run again by themselves.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ResourceError } from "resource-math";
import { HEADLINES, PUBLISHED } from "./published.js";
import { chart } from "./report/chart.js";
import { comparisonsIn, legibleReport, legibleTable } from "./report/legible.js";
import { footprintTable } from "./report/report.js";
import { markdown } from "./report/table.js";
import type { Result, Run } from "./row.js";
import { runCommand, userPath } from "./run.js";

const MARKED = /(<!-- figures -->\n)[^]*(<!-- end of figures -->)/;

function merged(runs: readonly Run[]): Run {
  const latest = new Map(runs.flatMap(({ results }) => results).map((result) => [result.name, result]));
  return {
    machine: runs[0]!.machine,
    results: [...latest.values()],
    footprint: runs.flatMap(({ footprint }) => (footprint ? [footprint] : [])).at(-1),
    failures: [],
  };
}

/** The published rows that lack a result, or one of their rivals. */
function missingFrom(results: readonly Result[]): string[] {
  const lines = [...PUBLISHED, ...HEADLINES].flatMap((section) => section.lines);
  const missing = lines.filter(([row, , rivals = {}]) => {
    const raced = results.find(({ name }) => name === row)?.rivals.map(({ name }) => name);
    return !raced || !Object.keys(rivals).every((rival) => raced.includes(rival));
  });
  return [...new Set(missing.map(([row]) => row))];
}

function withFigures(path: string, ...parts: string[]): string {
  const page = readFileSync(path, "utf8");
  if (!MARKED.test(page)) throw new Error(`${path} has nothing that matches ${String(MARKED)}`);
  return page.replace(MARKED, (_, start: string, end: string) => `${start}\n${parts.join("\n\n")}\n\n${end}`);
}

runCommand(() => {
  const folders = process.argv.length > 2 ? process.argv.slice(2).map(userPath) : ["build/bench"];
  const run = merged(folders.map((folder) => JSON.parse(readFileSync(join(folder, "results.json"), "utf8")) as Run));
  const missing = [...missingFrom(run.results), ...(run.footprint ? [] : ["footprint"])];
  if (missing.length > 0) throw new ResourceError("INVALID_ARGUMENT", `the results lack ${missing.join(", ")}`);
  const headlines = HEADLINES.flatMap((section) => comparisonsIn(section, run.results));
  const files = {
    "docs/performance.md": withFigures(
      "docs/performance.md",
      legibleReport(run, PUBLISHED, { namesRows: true }),
      "### What does it weigh?",
      markdown(footprintTable(run.footprint!)),
    ),
    "README.md": withFigures("README.md", markdown(legibleTable(headlines))),
    "docs/chart.svg": chart(HEADLINES, run.results),
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(path, text);
  console.log(`Wrote ${Object.keys(files).join(", ")}`);
});
