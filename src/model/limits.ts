import { MAX_RANGES } from "../../assembly/layout.js";
import { fail } from "./error.js";

export { MAX_RANGES };
export const MAX_TEXT_LENGTH = 64_000_000;
// With these four, the worst text that passes is read within a heap of 512 MB.
export const MAX_ENTRIES = 250_000;
export const MAX_SEPARATORS = 4_200_000;
export const MAX_JSON_VALUES = 1_000_000;
export const MAX_PRINTED_LENGTH = 8_000_000;
export const MAX_ROLE_DEPTH = 1024;
export const MAX_MEMORY_BYTES = 2 ** 30;
/** Thousandths are held in an i64. */
export const THOUSANDTHS_BOUND = 2 ** 63;

export function checkLimit(count: number, limit: number, what: string): void {
  if (count > limit) fail("LIMIT_EXCEEDED", `${count} ${what} are more than the limit of ${limit}`);
}
