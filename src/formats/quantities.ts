// Reading and writing amounts by name.
import { isRecord, refuseArgument } from "../model/arguments.js";
import { type Entry, quantityNamed } from "../model/descriptor.js";
import { amountEntry } from "../model/entries.js";
import { fail, show, within } from "../model/error.js";
import { number } from "./fields.js";
import { checkName, scanParts } from "./text.js";
import { checkQuantity, parseDecimal } from "./values.js";

/** Keeps zeros and repeats, which quantities and limits treat differently. */
export function readAmounts(input: unknown, what: string): Entry[] {
  const entries: Entry[] = [];
  const push = (name: string, amount: number): void => {
    if (name === "") fail("INVALID_RESOURCE", "the name is empty");
    entries.push(amountEntry(quantityNamed(name), checkQuantity(amount)));
  };
  if (typeof input === "string") {
    scanParts(input, (name, value) => {
      checkName(name);
      if (/^[[{]/.test(value)) fail("SYNTAX", `${what} are counts; write how many members, such as ports:2`);
      push(name, parseDecimal(value));
    });
  } else if (isRecord(input)) {
    for (const [name, value] of Object.entries(input))
      within(show(name), () => push(name, number(value, "the amount")));
  } else {
    refuseArgument(what, "text or an object of numbers", input);
  }
  return entries;
}

export function writeAmounts(entries: readonly Entry[]): Record<string, number> {
  return Object.fromEntries(entries.map(({ descriptor, amount }) => [descriptor.name, amount]));
}

export function printAmounts(entries: readonly Entry[]): string {
  return entries.map(({ descriptor, amount }) => `${descriptor.name}:${amount}`).join("; ") || "{}";
}
