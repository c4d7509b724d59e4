import { escape } from "./format.js";

export interface Table {
  readonly header: readonly string[];
  readonly lines: readonly (readonly string[])[];
}

/** It also lines up in a terminal. */
export function markdown({ header, lines }: Table): string {
  const widths = header.map((title, i) => Math.max(title.length, ...lines.map((line) => line[i]!.length)));
  const isWords = header.map((_, i) => !lines.some((line) => /^≈?\d/.test(line[i]!)));
  const pad = (text: string, i: number): string => (isWords[i] ? text.padEnd(widths[i]!) : text.padStart(widths[i]!));
  const rule = widths.map((width, i) => (isWords[i] ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  return [header, rule, ...lines].map((line) => `| ${line.map(pad).join(" | ")} |`).join("\n");
}

export function html({ header, lines }: Table): string {
  const tr = (tag: string, texts: readonly string[]): string =>
    `<tr>${texts.map((text) => `<${tag}>${escape(text)}</${tag}>`).join("")}</tr>`;
  return `<table><thead>${tr("th", header)}</thead><tbody>${lines.map((line) => tr("td", line)).join("")}</tbody></table>`;
}
