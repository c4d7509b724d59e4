// Reading `name(role):value;…`.
import { describeSimple, type Entry } from "../model/descriptor.js";
import { amountEntry, pushItems, rangesEntry } from "../model/entries.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { checkRole } from "../model/roles.js";
import type { Reading } from "./reading.js";
import { checkScalar, checkText, parseDecimal, parseRanges, parseSet } from "./values.js";

/** A head, a colon, and then either a bracketed list, which may span lines, or the rest of the line. */
const PART = /([^:;]*):\s*(\[[^\];]*\][^;\r\n]*|\{[^};]*\}[^;\r\n]*|[^;\r\n]*)/y;
const BETWEEN_PARTS = /[\s;]*/y;
const NAME_AND_ROLE = /^([^()]*)\(([^()]*)\)$/;
const ODD_HEAD = /[()\r\n]|^(?:$|#|--resources|(?:export )?MESOS_RESOURCES)/;

/** Calls `visit` with the trimmed text before and after the colon of each part. */
export function scanParts(text: string, visit: (head: string, value: string) => void): void {
  checkText(text);
  let start = 0;
  try {
    for (let end = start, count = 1; ; count++) {
      BETWEEN_PARTS.lastIndex = end;
      BETWEEN_PARTS.test(text);
      start = PART.lastIndex = BETWEEN_PARTS.lastIndex;
      if (start === text.length) return;
      checkLimit(count, MAX_ENTRIES, "entries");
      const part = PART.exec(text) ?? fail("SYNTAX", `there is no ":"; write name:value, such as cpus:4`);
      end = PART.lastIndex;
      visit(part[1]!.trim(), part[2]!.trim());
    }
  } catch (error) {
    const line = text.slice(0, start).split("\n").length;
    rethrowAt(`${line > 1 ? `line ${line}, ` : ""}${show(/[^;\r\n]*/.exec(text.slice(start))![0])}`, error);
  }
}

export function checkName(name: string): void {
  if (!ODD_HEAD.test(name)) return;
  if (name === "") fail("SYNTAX", "the name is empty; write name:value, such as cpus:4");
  fail(
    "SYNTAX",
    `${show(name)} is not a name; write only entries such as cpus:4, with no comment, flag or stray bracket`,
  );
}

export function readText(text: string, { defaultRole, dropsResidue }: Reading): Entry[] {
  const entries: Entry[] = [];
  scanParts(text, (head, value) => {
    const withRole = head.endsWith(")") ? NAME_AND_ROLE.exec(head) : null;
    const name = withRole ? withRole[1]!.trim() : head;
    const role = withRole ? withRole[2]!.trim() : defaultRole;
    checkName(name);
    checkRole(role);
    if (value.startsWith("[")) {
      entries.push(rangesEntry(describeSimple(name, "RANGES", role), parseRanges(value)));
    } else if (value.startsWith("{")) {
      pushItems(entries, describeSimple(name, "SET", role).traits, parseTypedSet(value));
    } else {
      entries.push(amountEntry(describeSimple(name, "SCALAR", role), checkScalar(parseDecimal(value), dropsResidue)));
    }
  });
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
