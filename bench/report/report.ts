// Every row's results and targets, for maintainers.
import { type Figure, NEIGHBOUR, OURS, type Question, type Result, type Rival, type Run } from "../row.js";
import { duration, isShort, threeDigits, withMargin } from "./format.js";
import { markdown, type Table } from "./table.js";

/** A neighbour's ratio is turned over, since it is a cost. */
function ratioOf(rival: Rival): string {
  const { name, ratio, target } = rival;
  if (name === NEIGHBOUR)
    return `costs ${threeDigits(1 / ratio)}×${isShort(rival) ? ` (over ${threeDigits(1 / target!)})` : ""}`;
  return `${threeDigits(ratio)}×${isShort(rival) ? ` (short of ${threeDigits(target!)})` : ""}`;
}

/** A column for each contestant. */
function resultTable(results: readonly Result[]): Table {
  const names = [...new Set(results.flatMap(({ rivals }) => rivals.map(({ name }) => name)))];
  const lineOf = (result: Result): string[] => [
    result.name,
    withMargin(result),
    ...names.map((wanted) => {
      const rival = result.rivals.find(({ name }) => name === wanted);
      if (!rival) return "";
      return names.length > 2 ? ratioOf(rival) : `${withMargin(rival)}, ${ratioOf(rival)}`;
    }),
  ];
  return { header: ["Row", OURS, ...names], lines: results.map(lineOf) };
}

/** A column for each size, with our time and the ratios. */
function tableBySize(results: readonly Result[], sizes: readonly string[]): Table {
  const stems = new Set(results.map(({ name }) => name.slice(0, name.lastIndexOf("-"))));
  const textOf = (row: string): string => {
    const result = results.find(({ name }) => name === row);
    return result ? [duration(result.ns), ...result.rivals.map(ratioOf)].join(", ") : "";
  };
  return {
    header: ["Row", ...sizes],
    lines: [...stems].map((stem) => [stem, ...sizes.map((size) => textOf(`${stem}-${size}`))]),
  };
}

export function footprintTable(figures: readonly Figure[]): Table {
  const lines = figures.map(({ name, value, unit }) => [name, `${threeDigits(value)} ${unit}`]);
  return { header: ["What", "Measured"], lines };
}

function overBudget(figures: readonly Figure[]): string[] {
  const over = figures.filter(({ value, atMost = Infinity }) => value > atMost);
  return over.map(({ name, atMost, unit }) => `Over its target of ${threeDigits(atMost!)} ${unit}: ${name}`);
}

export function report({ machine, results, footprint, failures }: Run, questions: readonly Question[]): string {
  const targets = results.flatMap(({ rivals }) => rivals).filter(({ target }) => target !== undefined);
  const met = targets.filter((rival) => !isShort(rival));
  const sections = questions.flatMap(({ title, rows, sizes }) => {
    const own = rows.flatMap((row) => results.find(({ name }) => name === row.name) ?? []);
    return own.length === 0 ? [] : [`### ${title}`, markdown(sizes ? tableBySize(own, sizes) : resultTable(own))];
  });
  return [
    `${machine}. ${met.length} of ${targets.length} targets met. A ratio is the other's time ÷ ours.`,
    ...sections,
    ...(footprint ? ["### What does it weigh?", markdown(footprintTable(footprint)), ...overBudget(footprint)] : []),
    ...failures.map((failure) => `Failed: ${failure}`),
  ].join("\n\n");
}
