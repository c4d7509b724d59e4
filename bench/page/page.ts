import type BenchmarkClass from "benchmark";
import { NODE_BITMAP } from "../contestants/node-bitmap.js";
import { inThisProcess, measure } from "../measure.js";
import { chart } from "../report/chart.js";
import { resultTables } from "../report/table.js";
import { NODE, type Result } from "../row.js";
import { TASK_ROWS } from "../rows/arithmetic.js";
import { rangeRows } from "../rows/ranges.js";

declare const Benchmark: typeof BenchmarkClass;

const element = <T extends HTMLElement>(selector: string): T => document.querySelector<T>(selector)!;
const status = element("[role=status]");

async function run(filter: string): Promise<string> {
  const rows = [...TASK_ROWS, ...rangeRows(NODE_BITMAP)].filter(({ name }) => name.includes(filter));
  const results: Result[] = [];
  for (const row of rows) {
    status.textContent = `${results.length + 1} of ${rows.length}: ${row.name}`;
    // Lets the page paint.
    await new Promise((resolve) => setTimeout(resolve, 20));
    const result = await measure(row, inThisProcess({ Benchmark, seconds: 0.25, collectGarbage: () => undefined }));
    results.push({
      ...result,
      rivals: result.rivals.map((rival) => ({
        ...rival,
        name: rival.name.replace(NODE, "JavaScript"),
        target: undefined,
      })),
    });
    element("#chart").innerHTML = chart(results);
    element("pre").textContent = resultTables(results);
  }
  return rows.length > 0 ? `Done: ${rows.length} rows.` : `No row's name contains "${filter}".`;
}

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
