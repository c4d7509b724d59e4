import { describe, type Descriptor, type Entry, isIndivisible, type Traits } from "./descriptor.js";
import { checkLimit, MAX_ENTRIES } from "./limits.js";

/** An item is held as the single range 0-0, so that the ranges kernel serves sets too. */
const ITEM_BOUNDS = [0, 0];

export function amountEntry(descriptor: Descriptor, amount: number): Entry {
  return { descriptor, amount, bounds: undefined };
}

export function rangesEntry(descriptor: Descriptor, bounds: readonly number[]): Entry {
  return { descriptor, amount: 0, bounds };
}

export function toThousandths(amount: number): number {
  return Math.round(amount * 1000);
}

export function scalarEntry(traits: Traits, value: number): Entry {
  const size = isIndivisible(traits.disk) ? toThousandths(value) / 1000 : undefined;
  const descriptor = describe(size === traits.size ? traits : { ...traits, size });
  return amountEntry(descriptor, traits.shared && value > 0 ? 1 : value);
}

export function pushItems(entries: Entry[], traits: Traits, items: readonly string[]): void {
  checkLimit(entries.length + items.length, MAX_ENTRIES, "entries and set items");
  for (const item of items) entries.push(rangesEntry(describe({ ...traits, item }), ITEM_BOUNDS));
}

export function isEmptyEntry({ amount, bounds }: Entry): boolean {
  return bounds ? bounds.length === 0 : amount === 0;
}
