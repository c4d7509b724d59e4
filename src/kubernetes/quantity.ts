// Kubernetes quantities, such as 250m and 1.5Gi.
import { EXACT_BOUND, printThousandths, toThousandths } from "../model/amounts.js";
import { checkOneOf, refuseArgument } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { checkLimit, THOUSANDTHS_BOUND } from "../model/limits.js";

const QUANTITY = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
/** From 1e-9 up, by thousands. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_PREFIXES = " KMGTPE";
const UNITS = [...DECIMAL_SUFFIXES, ...Array.from(BINARY_PREFIXES.trim(), (prefix) => `${prefix}i`)];
const MAX_LENGTH = 1000;
/** A double holds this many digits exactly. */
const SAFE_DIGITS = 15;
const POINT = 46;
const ZERO = 48;
const NINE = 57;
const SMALL_I = 105;
const SMALL_M = 109;

/** digits × 10^exponent × 2^shift */
interface Parts {
  readonly sign: string;
  readonly digits: string;
  readonly exponent: number;
  readonly shift: number;
}

/** Cores or bytes, as the nearest double: `"250m"` is 0.25, and `"1.5Gi"` is 1610612736. */
export function parseQuantity(quantity: string | number): number {
  return (typeof quantity === "string" && parseCommon(quantity)) || parseAny(quantity);
}

/** The forms that nearly all quantities have, in one pass. Returns 0 for any other. */
function parseCommon(text: string): number {
  const { length } = text;
  if (length > SAFE_DIGITS) return 0;
  let digits = 0;
  let divisor = 0;
  let at = 0;
  let code = 0;
  for (; at < length; at++) {
    code = text.charCodeAt(at);
    if (code >= ZERO && code <= NINE) {
      digits = digits * 10 + (code - ZERO);
      divisor *= 10;
    } else if (code === POINT && divisor === 0) divisor = 1;
    else break;
  }
  divisor ||= 1;
  if (at === length) return digits / divisor;
  if (at + 2 === length && text.charCodeAt(at + 1) === SMALL_I) return (digits * binaryScale(code)) / divisor;
  if (at + 1 !== length) return 0;
  if (code === SMALL_M) return digits / (divisor * 1000);
  const scaled = digits * decimalScale(code);
  return divisor === 1 || scaled <= Number.MAX_SAFE_INTEGER ? scaled / divisor : 0;
}

/** For K, M, G and T. */
function binaryScale(code: number): number {
  return code === 77 ? 2 ** 20 : code === 71 ? 2 ** 30 : code === 75 ? 2 ** 10 : code === 84 ? 2 ** 40 : 0;
}

/** For k, M, G and T. */
function decimalScale(code: number): number {
  return code === 77 ? 1e6 : code === 71 ? 1e9 : code === 107 ? 1e3 : code === 84 ? 1e12 : 0;
}

function parseAny(quantity: unknown): number {
  if (quantity === "0") return 0;
  const { sign, digits, exponent, shift } = partsOf(quantity);
  const amount = Number(`${sign}${digits}e${exponent}`) * 2 ** shift;
  return Number.isFinite(amount) ? amount || 0 : fail("OVERFLOW", `the quantity ${show(quantity)} is too large`);
}

function partsOf(quantity: unknown): Parts {
  if (typeof quantity !== "string" && !Number.isFinite(quantity)) {
    refuseArgument("a quantity", `text such as "250m" or "1Gi", or a finite number`, quantity);
  }
  const text = String(quantity).trim();
  checkLimit(text.length, MAX_LENGTH, "characters of a quantity");
  const [, sign = "", whole = "", fraction = "", binary = " ", power, decimal = ""] =
    QUANTITY.exec(text) ?? fail("SYNTAX", `${show(text)} is not a quantity; ${adviceOn(text)}`);
  // Beyond this power every quantity is too large or next to nothing.
  const bounded = Math.max(-9999, Math.min(Number(power), 9999));
  const exponent = (power === undefined ? 3 * DECIMAL_SUFFIXES.indexOf(decimal) - 9 : bounded) - fraction.length;
  return { sign, digits: whole + fraction, exponent, shift: 10 * BINARY_PREFIXES.indexOf(binary) };
}

function adviceOn(text: string): string {
  const joined = text.replace(/\s+/g, "");
  if (QUANTITY.test(joined)) return `write ${joined}, with no space`;
  const [, whole, fraction, rest] = /^(\d+),(\d+)([a-z]*)$/i.exec(joined) ?? [];
  if (whole) return `write ${whole}.${fraction}${rest} with a point, or ${whole}${fraction}${rest} with no separator`;
  const [, number, letter, isBinary] = /^(\d+\.?\d*|\.\d+)([kmgtpe])(i?)b?$/i.exec(joined) ?? [];
  if (!letter) return "write a number and at most one of n, u, m, k, M, G, T, P, E and Ki to Ei, such as 250m or 1.5Gi";
  const capital = letter.toUpperCase();
  if (isBinary) return `write ${number}${capital}i`;
  return `write ${number}${capital}i for powers of 1024, or ${number}${capital === "K" ? "k" : capital} for powers of 1000`;
}

/**
 * @internal The quantity rounded up to thousandths, as Kubernetes counts it. It is decimal text where a double might
 * not be exact.
 */
export function readAmount(quantity: unknown): number | string {
  const amount = parseQuantity(quantity as string);
  if (amount < 0) fail("INVALID_RESOURCE", `the quantity ${show(quantity)} must be zero or more`);
  if (amount * 1000 > THOUSANDTHS_BOUND) fail("OVERFLOW", `the quantity ${show(quantity)} is above the limit of 9.2P`);
  if (amount < EXACT_BOUND && toThousandths(amount) / 1000 === amount && isToldApart(quantity, amount)) return amount;
  const { digits, exponent, shift } = partsOf(quantity);
  const scale = 10n ** BigInt(Math.abs(exponent + 3));
  const whole = BigInt(digits) << BigInt(shift);
  return printThousandths(exponent >= -3 ? whole * scale : (whole + scale - 1n) / scale);
}

/** Whether the quantity has so few digits that it cannot lie just beside the thousandth that its double stands for. */
function isToldApart(quantity: unknown, amount: number): boolean {
  if (typeof quantity !== "string") return Number.isInteger(amount);
  if (amount === 0) return quantity === "0";
  return quantity.length <= SAFE_DIGITS && !(quantity.includes(".") && quantity.includes("i"));
}

/**
 * A whole number and the suffix that makes it shortest, such as `"250m"` or `"1536Mi"`. With a unit, such as `"Gi"`,
 * `"m"` or `""`, it is in that unit and rounded to two decimals: `"14.87Gi"`.
 */
export function formatQuantity(amount: number, unit?: string): string {
  if (!Number.isFinite(amount)) refuseArgument("an amount", "a finite number", amount);
  if (unit === undefined) return shortest(withoutNoise(amount));
  checkOneOf(unit, UNITS, "a unit");
  const hundredths = Math.round(withoutNoise(Math.abs(amount / parseQuantity(`1${unit}`)) * 100));
  return `${(Math.sign(amount) * hundredths) / 100}${unit}`;
}

/** Arithmetic on doubles leaves 0.30000000000000004 for 0.3, which the server would round up to 301m. */
function withoutNoise(amount: number): number {
  for (const parts of [1, 1e3, 1e9]) {
    const near = Math.round(amount * parts) / parts;
    if (Math.abs(near - amount) < Math.min(Math.abs(amount) * 1e-10, 1e-4 / parts)) return near;
  }
  return amount;
}

function shortest(amount: number): string {
  if (amount <= 0) return amount === 0 ? "0" : `-${shortest(-amount)}`;
  const [mantissa = "", power] = amount.toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const exponent = Number(power) - (digits.length - 1);
  const suffix = DECIMAL_SUFFIXES[Math.floor(exponent / 3) + 3];
  const decimal = suffix === undefined ? String(amount) : digits + "0".repeat((exponent + 9) % 3) + suffix;

  let step = 0;
  while (step < BINARY_PREFIXES.length - 1 && amount % 1024 ** (step + 1) === 0) step++;
  const count = amount / 1024 ** step;
  const binary = `${count}${BINARY_PREFIXES[step]}i`;
  return step > 0 && Number.isSafeInteger(count) && binary.length <= decimal.length ? binary : decimal;
}
