// Reading `name(role):value;…`.
import { type Entry, quantityNamed, rangesNamed, withParts } from "../model/descriptor.js";
import { amountEntry, pushItems, rangesEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { checkLimit, MAX_ENTRIES, MAX_PRINTED_LENGTH } from "../model/limits.js";
import { endOfHeading, readPrinted } from "./printed.js";
import type { Reading } from "./reading.js";
import { staticStack } from "./reservations.js";
import { checkScalar, checkText, isLineBreak, isSpace, parseDecimal, parseRanges, parseSet } from "./values.js";

const COLON = 58;
const SEMICOLON = 59;
const BRACKET = 91;
const BRACE = 123;
/** What only Mesos's printer puts before the colon. */
const PRINTED_HEAD = /[[{<]|\(.*(?:[:(]|, )/s;
const NAME_AND_ROLE = /^([^()]*)\(([^()]*)\)$/;
const FILE_URL = /^\s*file:\/\//;
const ODD_HEAD = /[()\r\n]|^(?:$|#|--resources|(?:export )?MESOS_RESOURCES)/;

/** Calls `visit` with the trimmed text before and after the colon of each part. */
export function scanParts(text: string, visit: (head: string, value: string) => void, endOfHead = firstColon): void {
  checkText(text);
  if (FILE_URL.test(text)) fail("SYNTAX", `${show(text)} names a file, which is not read; pass the file's contents`);
  const { length } = text;
  let start = 0;
  try {
    for (let count = 1; ; count++) {
      while (start < length && (text.charCodeAt(start) === SEMICOLON || isSpace(text.charCodeAt(start)))) start++;
      if (start === length) return;
      checkLimit(count, MAX_ENTRIES, "entries");
      const colon = endOfHead(text, start);
      if (colon === length || text.charCodeAt(colon) !== COLON)
        fail("SYNTAX", `there is no ":"; write name:value, such as cpus:4`);
      let value = colon + 1;
      while (value < length && isSpace(text.charCodeAt(value))) value++;
      const end = endOfValue(text, value);
      visit(trimmedSlice(text, start, colon), trimmedSlice(text, value, end));
      start = end;
    }
  } catch (error) {
    const line = text.slice(0, start).split("\n").length;
    rethrowAt(`${line > 1 ? `line ${line}, ` : ""}${show(/[^;\r\n]*/.exec(text.slice(start))![0])}`, error);
  }
}

function firstColon(text: string, start: number): number {
  return indexOfEither(text, start, COLON, SEMICOLON);
}

function indexOfEither(text: string, from: number, a: number, b: number): number {
  while (from < text.length && text.charCodeAt(from) !== a && text.charCodeAt(from) !== b) from++;
  return from;
}

/** A value ends at a ";" or a line break, but a list may span lines. */
function endOfValue(text: string, start: number): number {
  const opener = start < text.length ? text.charCodeAt(start) : 0;
  // Each closing bracket is two codes after its opening one.
  let end = opener === BRACKET || opener === BRACE ? indexOfEither(text, start, opener + 2, SEMICOLON) : start;
  while (end < text.length && text.charCodeAt(end) !== SEMICOLON && !isLineBreak(text.charCodeAt(end))) end++;
  return end;
}

function trimmedSlice(text: string, start: number, end: number): string {
  while (end > start && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

export function checkName(name: string): void {
  if (!ODD_HEAD.test(name)) return;
  if (name === "") fail("SYNTAX", "the name is empty; write name:value, such as cpus:4");
  fail(
    "SYNTAX",
    `${show(name)} is not a name; write only entries such as cpus:4, with no comment, flag or stray bracket`,
  );
}

/** With `takesPrinted` it also reads what Mesos logs and `toString` prints. */
export function readText(text: string, reading: Reading, takesPrinted: boolean): Entry[] {
  const entries: Entry[] = [];
  let printedLength = 0;
  const visit = (head: string, value: string): void => {
    const withRole = head.endsWith(")") ? NAME_AND_ROLE.exec(head) : null;
    const name = withRole ? withRole[1]!.trim() : head;
    if (PRINTED_HEAD.test(withRole && !/:|, /.test(withRole[2]!) ? name : head)) {
      checkLimit((printedLength += head.length), MAX_PRINTED_LENGTH, "or more characters before printed values");
      if (takesPrinted) return readPrinted(head, value, reading, entries);
      fail("SYNTAX", `${show(head)} is how Mesos prints a resource, and no part of a flag; use Resources.from`);
    }
    checkName(name);
    const stack = staticStack(withRole ? withRole[2]!.trim() : reading.defaultRole);
    if (value.startsWith("[")) {
      entries.push(rangesEntry(withParts(rangesNamed(name), stack), parseRanges(value)));
    } else if (value.startsWith("{")) {
      pushItems(entries, withParts(quantityNamed(name), stack), parseTypedSet(value));
    } else {
      const amount = checkScalar(parseDecimal(value), reading.dropsResidue, value);
      entries.push(amountEntry(withParts(quantityNamed(name), stack), amount, value));
    }
  };
  scanParts(text, visit, endOfHeading);
  return entries;
}

/** Mesos reads `{a b}` as the item "ab", and a person may have meant two. */
function parseTypedSet(text: string): string[] {
  const items = parseSet(text);
  const odd = items.find((item) => /[\s:]/.test(item) || item.split("(").length !== item.split(")").length);
  if (odd !== undefined) {
    fail("SYNTAX", `set item ${show(odd)} holds a space, ":" or lone bracket; write "," between items, or use JSON`);
  }
  return items;
}
