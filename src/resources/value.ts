// What the value classes have in common.
import { Cell } from "../kernel/arithmetic.js";
import { fail } from "../model/error.js";

/** The method by which `console.log` prints a value in Node, Bun and Deno. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

export function checkCell(cell: unknown, className: string): Cell {
  return cell instanceof Cell
    ? cell
    : fail("INVALID_ARGUMENT", `new ${className}() takes no value; use ${className}.from`);
}
