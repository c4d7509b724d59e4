import type { Result } from "../row.js";
import { duration } from "./format.js";

const WIDTH = 860;
const LEFT = 250;
const RIGHT = WIDTH - 42;
const TOP = 96;
const LINE = 18;
const COLOURS = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#444444",
  "#999933",
  "#882255",
  "#7f5fd0",
];

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function label(x: number, y: number, text: string, anchor = "start", more = ""): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}"${more}>${escape(text)}</text>`;
}

/** An SVG with a line for each row and a dot for each other contestant, at its ratio on a log scale. */
export function chart(allResults: readonly Result[]): string {
  const results = allResults.filter(({ rivals }) => rivals.length > 0);
  const rivals = results.flatMap((result) => result.rivals);
  const names = [...new Set(rivals.map(({ name }) => name))];
  const powers = rivals.map(({ ratio }) => Math.log10(ratio));
  const lowest = Math.floor(Math.min(0, ...powers));
  const highest = Math.ceil(Math.max(1, ...powers));
  const xOf = (power: number): number => Math.round(LEFT + ((power - lowest) / (highest - lowest)) * (RIGHT - LEFT));
  const bottom = TOP + results.length * LINE;
  const dot = (x: number, y: number, name: string): string =>
    `<circle cx="${x}" cy="${y}" r="4.5" fill="${COLOURS[names.indexOf(name) % COLOURS.length]}" fill-opacity="0.85"/>`;

  const parts = [
    label(
      12,
      22,
      "How many times faster resource-math is (log scale; left of 1× it is slower)",
      "start",
      ` font-weight="bold"`,
    ),
  ];
  names.forEach((name, i) => {
    const [x, y] = [18 + (i % 5) * 168, 42 + Math.floor(i / 5) * LINE];
    parts.push(dot(x, y, name), label(x + 10, y + 4, name));
  });
  for (let power = lowest; power <= highest; power++) {
    parts.push(`<path d="M${xOf(power)} ${TOP - 6}V${bottom}" stroke="${power === 0 ? "#222" : "#ddd"}"/>`);
    parts.push(label(xOf(power), TOP - 12, `${Number(`1e${power}`).toLocaleString("en-US")}×`, "middle"));
  }
  results.forEach((result, i) => {
    const y = TOP + i * LINE + LINE / 2;
    parts.push(label(12, y + 4, result.name), label(LEFT - 14, y + 4, duration(result.ns), "end", ` fill="#666"`));
    parts.push(`<path d="M${LEFT} ${y}H${RIGHT}" stroke="#eee"/>`);
    for (const { name, ratio } of result.rivals) parts.push(dot(xOf(Math.log10(ratio)), y, name));
  });
  const size = `width="${WIDTH}" height="${bottom + 12}" viewBox="0 0 ${WIDTH} ${bottom + 12}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="system-ui, sans-serif" font-size="12" role="img">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...parts,
    "</svg>\n",
  ].join("\n");
}
