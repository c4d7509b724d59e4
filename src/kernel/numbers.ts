// Between JavaScript numbers and the kernel's i64 thousandths.
import { toThousandths } from "../model/entries.js";
import { views } from "./instance.js";

const WORD = 2 ** 32;
const LARGEST_EXACT_HIGH_WORD = 2 ** 21 - 1;

export function writeAmount(address: number, amount: number): void {
  const thousandths = toThousandths(amount);
  views.words[address >> 2] = thousandths;
  views.words[(address >> 2) + 1] = thousandths / WORD;
}

/** The double nearest to the exact amount. */
export function readAmount(address: number): number {
  const low = views.words[address >> 2]!;
  const high = views.words[(address >> 2) + 1]!;
  return high <= LARGEST_EXACT_HIGH_WORD
    ? (high * WORD + low) / 1000
    : Number(`${(BigInt(high) << 32n) + BigInt(low)}e-3`);
}
