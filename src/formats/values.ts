// The three kinds of value, as text: 1.5, [1-2, 5-9] and {a, b}.
import { exactThousandths, toThousandths } from "../model/amounts.js";
import { type ErrorCode, fail, shorten, show } from "../model/error.js";
import {
  checkLimit,
  MAX_ENTRIES,
  MAX_RANGES,
  MAX_SEPARATORS,
  MAX_TEXT_LENGTH,
  THOUSANDTHS_BOUND,
} from "../model/limits.js";

/** Masters before 0.28 kept scalars as doubles, and left this much behind of what had been zero. */
const RESIDUE = 1e-9;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const LIST_SEPARATOR = /[,\r\n]/;
const COMMA = 44;
const DASH = 45;

export function checkText(text: string): void {
  checkLimit(text.length, MAX_TEXT_LENGTH, "characters of text");
  checkMatches(text, LIST_SEPARATOR, MAX_SEPARATORS, "commas and line breaks");
}

/** Counting takes no memory, and reading what was counted may take too much. */
export function checkMatches(text: string, pattern: RegExp, limit: number, what: string): void {
  if (text.length <= limit) return;
  const each = new RegExp(pattern, "g");
  let count = 0;
  while (count <= limit && each.test(text)) count++;
  checkLimit(count, limit, `or more ${what}`);
}

function digitAt(text: string, index: number): number {
  const digit = text.charCodeAt(index) - 48;
  return digit >= 0 && digit <= 9 ? digit : -1;
}

export function parseDecimal(text: string): number {
  // Most amounts are short and whole, and those need neither the pattern nor `Number`.
  let whole = 0;
  let length = 0;
  for (; length < text.length && digitAt(text, length) >= 0; length++) whole = whole * 10 + digitAt(text, length);
  if (length === text.length && length > 0 && length < 16) return whole;
  if (DECIMAL.test(text)) return Number(text);
  return fail("SYNTAX", `${show(text)} is not a number; ${adviceOn(shorten(text))}`);
}

function adviceOn(text: string): string {
  if (/^\d+(,\d+)+$/.test(text)) return "write a decimal point as in 1.5, and no thousands separator";
  if (/^\d+\s*-\s*\d+[\d\s,-]*$/.test(text)) return `write ranges in brackets, as [${text}]`;
  if (/^[\d.]+(?:[num]|[KMGTPE]i)$/.test(text))
    return `for Kubernetes, use parseQuantity from "resource-math/kubernetes"; for Mesos, write no unit: mem and disk are in MB`;
  if (/^[\d.]+\s*[kmgt]i?b?$/i.test(text)) return "write no unit: mem and disk are in MB, so 4 GB is 4096";
  if (text.includes(":")) return `write one ":" in an entry, and ";" between entries`;
  return "write a decimal such as 1.5, ranges such as [1-5, 80] or a set such as {a, b}";
}

// Messages are built out of line: the engine would otherwise turn the numbers into text ahead of the checks.
function refuseAmount(code: ErrorCode, value: number, rule: string): never {
  return fail(code, `the amount ${value} ${rule}`);
}

function refuseRange(begin: number, end: number, rule: string): never {
  return fail("INVALID_RESOURCE", `range ${begin}-${end} ${rule}`);
}

/** `written` is what the value was read from, which as text may hold more digits. */
export function checkQuantity(value: number, written?: unknown): number {
  if (!(value >= 0)) refuseAmount("INVALID_RESOURCE", value, "must be zero or more");
  if (value * 1000 >= THOUSANDTHS_BOUND) checkLargest(value, written);
  return value;
}

/** The largest amounts all have the same nearest double, which is too large itself. */
function checkLargest(value: number, written: unknown): void {
  if (typeof written !== "string" || value > 1e16 || exactThousandths(written) >= THOUSANDTHS_BOUND) {
    refuseAmount("OVERFLOW", value, "must be at most 9223372036854775.807");
  }
}

export function checkScalar(value: number, dropsResidue: boolean, written?: unknown): number {
  if (dropsResidue && Math.abs(value) < RESIDUE) return 0;
  if (checkQuantity(value, written) > 0 && value < 0.001 && toThousandths(value) === 0) {
    refuseAmount("INVALID_RESOURCE", value, "rounds to nothing; write 0, or at least 0.001");
  }
  return value;
}

export function checkRange(begin: number, end: number): void {
  if (begin >>> 0 !== begin || end >>> 0 !== end) refuseRange(begin, end, "must have whole ends from 0 to 4294967295");
  if (begin > end) refuseRange(begin, end, "ends before it starts");
}

function checkBrackets(text: string, open: string, close: string): void {
  if (!text.startsWith(open) || !text.endsWith(close)) {
    fail("SYNTAX", `${show(text)} must start with "${open}" and end with "${close}"`);
  }
}

export function isLineBreak(code: number): boolean {
  return code === 10 || code === 13;
}

export function isSpace(code: number): boolean {
  return code === 32 || ((code < 32 || code > 127) && /\s/.test(String.fromCharCode(code)));
}

/** Returns begin, end, begin, end, … */
export function parseRanges(text: string): number[] {
  checkBrackets(text, "[", "]");
  const bounds: number[] = [];
  // The state of the item being read: -1 stands for a number that has not started.
  let start = 1;
  let begin = -1;
  let end = -1;
  let hasDash = false;
  let isAfterSpace = false;
  for (let i = 1; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const digit = digitAt(text, i);
    if (digit >= 0 && !(isAfterSpace && (hasDash ? end : begin) >= 0)) {
      if (hasDash) end = Math.max(end, 0) * 10 + digit;
      else begin = Math.max(begin, 0) * 10 + digit;
      isAfterSpace = false;
    } else if (code === DASH && begin >= 0 && !hasDash) {
      hasDash = true;
    } else if ((code === COMMA || isLineBreak(code) || i === text.length - 1) && hasDash === end >= 0) {
      if (begin >= 0) {
        checkRange(begin, hasDash ? end : begin);
        checkLimit(bounds.push(begin, hasDash ? end : begin) / 2, MAX_RANGES, "ranges");
      }
      start = i + 1;
      begin = end = -1;
      hasDash = false;
    } else if (isSpace(code)) {
      isAfterSpace = true;
    } else {
      const [item] = text.slice(start, -1).split(LIST_SEPARATOR, 1);
      fail("SYNTAX", `${show(item?.trim())} is not a range; write 80 or 80-89`);
    }
  }
  return bounds;
}

export function parseSet(text: string): string[] {
  checkBrackets(text, "{", "}");
  const parts = text.slice(1, -1).split(LIST_SEPARATOR, MAX_ENTRIES + 1);
  checkLimit(parts.length, MAX_ENTRIES, "or more set items");
  const items = parts.map((item) => item.trim()).filter((item) => item !== "");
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
