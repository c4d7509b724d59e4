// The three kinds of value, as text: 1.5, [1-2, 5-9] and {a, b}.
import { toThousandths } from "../model/entries.js";
import { fail, shorten, show } from "../model/error.js";
import { checkLimit, MAX_MEMBER, MAX_RANGES, MAX_TEXT_LENGTH, THOUSANDTHS_BOUND } from "../model/limits.js";

/** Masters before 0.28 kept scalars as doubles, and left this much behind of what had been zero. */
const RESIDUE = 1e-9;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const RANGE = /^(\d+)(?:\s*-\s*(\d+))?$/;
const LIST_ITEMS = /[^,\r\n]+/g;

export function checkText(text: string): void {
  checkLimit(text.length, MAX_TEXT_LENGTH, "characters of text");
}

export function parseDecimal(text: string): number {
  if (DECIMAL.test(text)) return Number(text);
  return fail("SYNTAX", `${show(text)} is not a number; ${adviceOn(shorten(text))}`);
}

function adviceOn(text: string): string {
  if (/^\d+(,\d+)+$/.test(text)) return "write a decimal point as in 1.5, and no thousands separator";
  if (/^\d+\s*-\s*\d+[\d\s,-]*$/.test(text)) return `write ranges in brackets, as [${text}]`;
  if (/^[\d.]+\s*[kmgt]i?b?$/i.test(text)) return "write no unit: mem and disk are in MB, so 4 GB is 4096";
  if (text.includes(":")) return `write one ":" in an entry, and ";" between entries`;
  return "write a decimal such as 1.5, ranges such as [1-5, 80] or a set such as {a, b}";
}

export function checkQuantity(value: number): number {
  if (!(value >= 0)) fail("INVALID_RESOURCE", `the amount ${value} must be zero or more`);
  if (toThousandths(value) >= THOUSANDTHS_BOUND) fail("OVERFLOW", `the amount ${value} must be below 9223372036854775`);
  return value;
}

export function checkScalar(value: number, dropsResidue: boolean): number {
  if (dropsResidue && Math.abs(value) < RESIDUE) return 0;
  if (checkQuantity(value) > 0 && toThousandths(value) === 0) {
    fail("INVALID_RESOURCE", `the amount ${value} rounds to nothing; write 0, or at least 0.001`);
  }
  return value;
}

export function checkRange(begin: number, end: number): void {
  if (begin >>> 0 !== begin || end >>> 0 !== end) {
    fail("INVALID_RESOURCE", `range ${begin}-${end} must have whole ends from 0 to ${MAX_MEMBER}`);
  }
  if (begin > end) fail("INVALID_RESOURCE", `range ${begin}-${end} ends before it starts`);
}

function* listItems(text: string, open: string, close: string): Generator<string> {
  if (!text.startsWith(open) || !text.endsWith(close)) {
    fail("SYNTAX", `${show(text)} must start with "${open}" and end with "${close}"`);
  }
  for (const [item] of text.slice(1, -1).matchAll(LIST_ITEMS)) {
    const trimmed = item.trim();
    if (trimmed !== "") yield trimmed;
  }
}

/** Returns begin, end, begin, end, … */
export function parseRanges(text: string): number[] {
  const bounds: number[] = [];
  for (const item of listItems(text, "[", "]")) {
    const [, first, last] = RANGE.exec(item) ?? fail("SYNTAX", `${show(item)} is not a range; write 80 or 80-89`);
    const begin = Number(first);
    const end = last === undefined ? begin : Number(last);
    checkRange(begin, end);
    checkLimit(bounds.push(begin, end) / 2, MAX_RANGES, "ranges");
  }
  return bounds;
}

export function parseSet(text: string): string[] {
  const items = [...listItems(text, "{", "}")];
  const odd = items.find((item) => /[{}[\]]/.test(item));
  if (odd !== undefined) fail("SYNTAX", `set item ${show(odd)} must hold no brackets`);
  return checkItems(items);
}

export function checkItems(items: string[]): string[] {
  const seen = new Set<string>();
  for (const item of items) {
    if (seen.has(item)) fail("INVALID_RESOURCE", `set item ${show(item)} is repeated`);
    seen.add(item);
  }
  return items;
}

export function printRanges(bounds: readonly number[]): string {
  let text = "[";
  for (let i = 0; i < bounds.length; i += 2) text += `${i > 0 ? ", " : ""}${bounds[i]}-${bounds[i + 1]}`;
  return `${text}]`;
}

export function printSet(items: readonly string[]): string {
  return `{${items.join(", ")}}`;
}
