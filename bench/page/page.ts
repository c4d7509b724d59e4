import type BenchmarkClass from "benchmark";
import { inThisProcess } from "../measure.js";
import { PUBLISHED } from "../published.js";
import { Race } from "../race.js";
import { chart } from "../report/chart.js";
import { comparisonsIn, LEGEND, legibleTable } from "../report/legible.js";
import { html } from "../report/table.js";
import type { Result } from "../row.js";
import { LIVE_ROWS } from "../rows/tour.js";

declare const Benchmark: typeof BenchmarkClass;

/** No row starts after this, so that a slow device too ends within the time that index.html states. */
const LAST_START_MS = 25_000;

const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;
const status = element("[role=status]");

const workOf = new Map(PUBLISHED.flatMap(({ lines }) => lines).map(([row, work]) => [row, work]));

async function run(filter: string): Promise<string> {
  const rows = LIVE_ROWS.filter(({ name }) => workOf.get(name)!.toLowerCase().includes(filter.toLowerCase()));
  const results: Result[] = [];
  const began = performance.now();
  for (const row of rows) {
    if (performance.now() - began > LAST_START_MS) return `Out of time after ${results.length} of ${rows.length} rows.`;
    status.textContent = `${results.length + 1} of ${rows.length}: ${workOf.get(row.name)}`;
    // Lets the page paint.
    await new Promise((resolve) => setTimeout(resolve, 20));
    const race = new Race(row);
    await race.run(inThisProcess({ Benchmark, seconds: 0.08, collectGarbage: () => undefined }));
    results.push(race.result());
    const comparisons = PUBLISHED.flatMap((section) => comparisonsIn(section, results));
    element("#results").innerHTML = html(legibleTable(comparisons)) + chart(PUBLISHED, results);
  }
  return rows.length > 0 ? `Done: ${rows.length} rows.` : `No row mentions "${filter}".`;
}

element("#legend").textContent = LEGEND;
element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const button = element<HTMLButtonElement>("button");
  button.disabled = true;
  void run(element<HTMLInputElement>("input").value.trim())
    .catch((error: unknown) => `Failed: ${String(error)}`)
    .then((text) => {
      status.textContent = text;
      button.disabled = false;
    });
});
