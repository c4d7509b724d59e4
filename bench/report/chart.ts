// An SVG with a bar for each comparison, from 1× to its ratio.
import type { Section } from "../published.js";
import type { Result } from "../row.js";
import { duration, escape } from "./format.js";
import { comparisonsIn, speedOf } from "./legible.js";

const WIDTH = 860;
const BOLD = ` font-weight="bold"`;
const GREY = ` fill="#666"`;
const [TOP, LINE, LEFT] = [62, 26, 420];

function label(x: number, y: number, text: string, anchor = "start", style = ""): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}"${style}>${escape(text)}</text>`;
}

/** An axis that holds these ratios and 1, with a line at each power of ten. */
function logScale(
  ratios: readonly number[],
  { left, right, top, bottom }: Record<"left" | "right" | "top" | "bottom", number>,
): { xOf: (ratio: number) => number; grid: string[] } {
  const lowest = Math.log10(Math.min(1, ...ratios) / 1.5);
  const highest = Math.log10(Math.max(10, ...ratios));
  const xOf = (ratio: number): number =>
    Math.round(left + ((Math.log10(ratio) - lowest) / (highest - lowest)) * (right - left));
  const grid: string[] = [];
  for (let power = Math.ceil(lowest); power <= highest; power++) {
    const ratio = Number(`1e${power}`);
    grid.push(`<path d="M${xOf(ratio)} ${top - 6}V${bottom}" stroke="${power === 0 ? "#222" : "#ddd"}"/>`);
    grid.push(label(xOf(ratio), top - 12, `${ratio.toLocaleString("en-US")}×`, "middle"));
  }
  return { xOf, grid };
}

function svg(height: number, parts: readonly string[]): string {
  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="13" role="img">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...parts,
    "</svg>\n",
  ].join("\n");
}

export function chart(sections: readonly Section[], results: readonly Result[]): string {
  const groups = sections
    .map((section) => ({ title: section.title, bars: comparisonsIn(section, results).filter(({ rival }) => rival) }))
    .filter(({ bars }) => bars.length > 0);
  const ratios = groups.flatMap(({ bars }) => bars.map(({ rival }) => rival!.ratio));
  const bottom = TOP + (ratios.length + groups.length) * LINE;
  const { xOf, grid } = logScale(ratios, { left: LEFT, right: WIDTH - 170, top: TOP, bottom });
  const parts = [
    label(12, 24, "How many times as fast resource-math is (log scale; below 1× it is slower)", "start", BOLD),
    ...grid,
  ];
  let y = TOP - LINE / 2;
  for (const { title, bars } of groups) {
    parts.push(label(12, (y += LINE) + 5, title, "start", BOLD));
    for (const bar of bars) {
      const { ratio } = bar.rival!;
      const [from, to] = [xOf(Math.min(1, ratio)), xOf(Math.max(1, ratio))];
      parts.push(
        label(24, (y += LINE) + 5, bar.work),
        label(LEFT - 10, y + 5, duration(bar.ours.ns), "end", GREY),
        `<rect x="${from}" y="${y - 8}" width="${to - from}" height="16" fill="${ratio < 1 ? "#d55e00" : "#0072b2"}"/>`,
        label(to + 6, y + 5, `${speedOf(bar)} ${bar.against}`),
      );
    }
  }
  return svg(bottom + 12, parts);
}
