// What the value classes have in common.
import { printResources } from "../formats/print.js";
import { Cell } from "../kernel/arithmetic.js";
import { entriesOf } from "../kernel/entries.js";
import { fail, shorten } from "../model/error.js";

/** The method by which `console.log` prints a value in Node, Bun and Deno. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

export function checkCell(cell: unknown, className: string): Cell {
  return cell instanceof Cell
    ? cell
    : fail("INVALID_ARGUMENT", `new ${className}() takes no value; use ${className}.from`);
}

/** A value in a message. */
export function brief(cell: Cell): string {
  return shorten(printResources(entriesOf(cell)));
}
