// Results for a newcomer: what was done, both times and their ratio, and no targets.
import type { Section } from "../published.js";
import type { Result, Rival, Run, Timing } from "../row.js";
import { duration, times } from "./format.js";
import { markdown, type Table } from "./table.js";

/** A time whose margin of error is wider than this is marked. */
const NOISY_MARGIN = 0.15;

export const LEGEND =
  "Speed is the other's time ÷ ours, so above 1× resource-math is the faster. Every answer is checked.\n" +
  `≈ marks a noisy figure, whose margin of error is over ${NOISY_MARGIN * 100}%.`;

/** Our result beside one rival's, or alone. */
export interface Comparison {
  readonly work: string;
  readonly ours: Result;
  readonly against: string;
  readonly rival: Rival | undefined;
}

/** It leaves out what has no result. */
export function comparisonsIn({ lines }: Section, results: readonly Result[]): Comparison[] {
  return lines.flatMap(([row, work, rivals = {}]): Comparison[] => {
    const ours = results.find(({ name }) => name === row);
    if (!ours) return [];
    const raced = Object.entries(rivals).flatMap(([contestant, against]) => {
      const rival = ours.rivals.find(({ name }) => name === contestant);
      return rival ? { work, ours, against, rival } : [];
    });
    return raced.length > 0 ? raced : [{ work, ours, against: "", rival: undefined }];
  });
}

const mark = (...timings: Timing[]): string => (timings.some(({ margin }) => margin > NOISY_MARGIN) ? "≈" : "");
const timeOf = (timing: Timing): string => mark(timing) + duration(timing.ns);

export function speedOf({ ours, rival }: Comparison): string {
  return rival ? mark(ours, rival) + times(rival.ratio) : "";
}

export function legibleTable(comparisons: readonly Comparison[], { namesRows = false } = {}): Table {
  const lines = comparisons.map((comparison, i) => {
    const { work, ours, against, rival } = comparison;
    const own = ours === comparisons[i - 1]?.ours ? ["", "", ""] : [work, timeOf(ours), `\`${ours.name}\``];
    return [own[0]!, own[1]!, against, rival ? timeOf(rival) : "", speedOf(comparison), own[2]!];
  });
  const shown = (line: string[]): string[] => (namesRows ? line : line.slice(0, -1));
  return { header: shown(["Work", "Our time", "Against", "Its time", "Speed", "Row"]), lines: lines.map(shown) };
}

export function legibleReport(run: Run, sections: readonly Section[], options?: { namesRows: boolean }): string {
  const parts = sections.flatMap((section) => {
    const comparisons = comparisonsIn(section, run.results);
    if (comparisons.length === 0) return [];
    return [`### ${section.title}`, section.note ?? [], markdown(legibleTable(comparisons, options))].flat();
  });
  return [`${run.machine}.\n${LEGEND}`, ...parts, ...run.failures.map((failure) => `Failed: ${failure}`)].join("\n\n");
}
