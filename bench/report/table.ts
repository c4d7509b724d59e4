import { OURS, type Result, type Rival, type Timing } from "../row.js";
import { duration, isShort, threeDigits } from "./format.js";

/** A Markdown table that also lines up in a terminal. */
export function table(header: readonly string[], lines: readonly (readonly string[])[]): string {
  const widths = header.map((title, i) => Math.max(title.length, ...lines.map((line) => line[i]!.length)));
  const pad = (cell: string, i: number): string => (i === 0 ? cell.padEnd(widths[i]!) : cell.padStart(widths[i]!));
  const rule = widths.map((width, i) => (i === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  return [header, rule, ...lines].map((line) => `| ${line.map(pad).join(" | ")} |`).join("\n");
}

function withMargin({ ns, margin }: Timing): string {
  return `${duration(ns)} ±${Math.ceil(margin * 100)}%`;
}

function cell(rival: Rival | undefined, showsTime: boolean): string {
  if (!rival) return "";
  const target = isShort(rival) ? ` (short of ${threeDigits(rival.target!)})` : "";
  const time = rival.margin > 0 ? withMargin(rival) : duration(rival.ns);
  return `${showsTime ? `${time}, ` : ""}${threeDigits(rival.ratio)}×${target}`;
}

/** Neighbouring rows with the same contestants share a table. A ratio is the other's time ÷ ours. */
export function resultTables(results: readonly Result[]): string {
  const groups: Result[][] = [];
  const namesOf = ({ rivals }: Result): string[] => rivals.map(({ name }) => name);
  for (const result of results) {
    const last = groups.at(-1);
    if (last && String(namesOf(last[0]!)) === String(namesOf(result))) last.push(result);
    else groups.push([result]);
  }
  const tables = groups.map((group) => {
    const names = namesOf(group[0]!);
    const lineOf = (result: Result): string[] => [
      result.name,
      withMargin(result),
      ...result.rivals.map((rival) => cell(rival, names.length <= 2)),
    ];
    return table(["Row", OURS, ...names], group.map(lineOf));
  });
  return tables.join("\n\n");
}

export function targetSummary(results: readonly Result[]): string {
  const targets = results.flatMap(({ rivals }) => rivals).filter(({ target }) => target !== undefined);
  return `${targets.filter((rival) => !isShort(rival)).length} of ${targets.length} targets met. A ratio is the other's time ÷ ours.`;
}
