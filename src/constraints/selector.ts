// Selectors on labels, as data: a tree of and, or and not, with a signature.
import { delimited } from "./rule.js";

export type LabelOf = (key: string) => string | undefined;

/** Labels of which everything that a selector matches has at least one. An index can start from them. */
export type Pivots = readonly (readonly [key: string, value: string])[];

export interface Selector {
  /** Equal for selectors that say the same. */
  readonly signature: string;
  matches(labelOf: LabelOf): boolean;
  /** The pivots that cost least, if it has any. */
  pivots(costOf: (pivots: Pivots) => number): Pivots | undefined;
}

const noPivots = (): undefined => undefined;

/** `signature` spells the test, which is asked only about a label that is there. */
export function labelWhere(key: string, signature: string, test: (value: string) => boolean): Selector {
  const matches = (labelOf: LabelOf): boolean => {
    const value = labelOf(key);
    return value !== undefined && test(value);
  };
  return { signature: delimited(key) + signature, matches, pivots: noPivots };
}

export function hasLabel(key: string): Selector {
  return labelWhere(key, "?", () => true);
}

export function labelIn(key: string, values: readonly string[]): Selector {
  return {
    signature: `${delimited(key)}[${values.map(delimited).join("")}]`,
    matches: (labelOf) => values.includes(labelOf(key)!),
    pivots: () => values.map((value) => [key, value]),
  };
}

export function not(selector: Selector): Selector {
  return { signature: `!${selector.signature}`, matches: (labelOf) => !selector.matches(labelOf), pivots: noPivots };
}

/** Of none, it matches everything. */
export function allOf(parts: readonly Selector[]): Selector {
  if (parts.length === 1) return parts[0]!;
  return {
    signature: `&${spell(parts)}`,
    matches: (labelOf) => parts.every((part) => part.matches(labelOf)),
    pivots(costOf) {
      const all = parts.map((part) => part.pivots(costOf)).filter((pivots) => pivots !== undefined);
      return all.sort((a, b) => costOf(a) - costOf(b))[0];
    },
  };
}

/** Of none, it matches nothing. */
export function anyOf(parts: readonly Selector[]): Selector {
  if (parts.length === 1) return parts[0]!;
  return {
    signature: `|${spell(parts)}`,
    matches: (labelOf) => parts.some((part) => part.matches(labelOf)),
    pivots(costOf) {
      const all = parts.map((part) => part.pivots(costOf));
      return all.includes(undefined) ? undefined : (all as Pivots[]).flat();
    },
  };
}

function spell(parts: readonly Selector[]): string {
  const signatures = parts.map(({ signature }) => signature);
  return `(${signatures.sort().join()})`;
}
