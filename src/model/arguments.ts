// Checks on what callers pass, for those who have no type checker.
import { fail, show } from "./error.js";

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether this is a map that a caller wrote out, and not a `Map`, a promise or some other instance. */
export function isRecord(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

export function refuseArgument(what: string, expected: string, value: unknown): never {
  return fail("INVALID_ARGUMENT", `${what} must be ${expected}, not ${show(value)}`);
}

export function checkString(value: unknown, what: string): asserts value is string {
  if (typeof value !== "string") refuseArgument(what, "a string", value);
}

export function checkBoolean(value: unknown, what: string): asserts value is boolean {
  if (typeof value !== "boolean") refuseArgument(what, "true or false", value);
}

export function checkObject(value: unknown, what: string): void {
  if (!isFields(value)) refuseArgument(what, "an object", value);
}

export function checkArray(value: unknown, what: string): void {
  if (!Array.isArray(value)) refuseArgument(what, "an array", value);
}

export function checkFunction(value: unknown, what: string): void {
  if (typeof value !== "function") refuseArgument(what, "a function", value);
}

export function checkStrings(values: readonly string[], what: string): void {
  checkArray(values, what);
  for (const value of values) checkString(value, `each of ${what}`);
}

export function checkOneOf(value: unknown, choices: readonly string[], what: string): void {
  if (!choices.includes(value as string)) refuseArgument(what, `one of ${choices.join(", ")}`, value);
}

export function checkCount(value: number, least: number, what: string): void {
  if (!Number.isSafeInteger(value) || value < least) refuseArgument(what, `a whole number from ${least}`, value);
}

export function checkSeconds(value: unknown, what: string): void {
  if (typeof value !== "number" || !(value >= 0)) refuseArgument(what, "zero or more seconds", value);
}

/** The bounds keep every share finite and above zero. */
export function checkWeight(value: unknown): void {
  if (typeof value !== "number" || !(value >= 1e-100 && value <= 1e100)) {
    refuseArgument("a weight", "a positive number between 1e-100 and 1e100", value);
  }
}

/** An unknown option would otherwise pass as the default of the one that was meant. */
export function checkOptions(options: object, known: readonly string[], what: string): void {
  if (!isFields(options) || isIterable(options)) refuseArgument(what, "a plain object", options);
  for (const name in options) {
    if (!known.includes(name)) {
      fail("INVALID_ARGUMENT", `${show(name)} is no part of ${what}, which takes ${known.join(", ")}`);
    }
  }
}

export function checkNewId(known: { has(id: string): boolean }, id: string, what: string): void {
  if (typeof id !== "string") refuseArgument(`the ${what} id`, "a string", id);
  if (known.has(id)) fail("DUPLICATE_ID", `${what} ${show(id)} is already added`);
}

export function lookUp<T>(known: { get(id: string): T | undefined }, id: string, what: string): T {
  return known.get(id) ?? fail("UNKNOWN_ID", `${what} ${show(id)} is unknown`);
}
