// The rules that `ignore` can name.
import { checkOneOf, checkStrings } from "../model/arguments.js";
import { fail } from "../model/error.js";

const RULE_NAMES = [
  "podAffinity",
  "podAntiAffinity",
  "topologySpreadConstraints",
  "volumes",
  "resourceClaims",
  "schedulingGates",
  "tolerations",
  "runtimeClassName",
  "podResize",
] as const;

export type RuleName = (typeof RULE_NAMES)[number];

export function readIgnore(ignore: readonly string[] = []): readonly RuleName[] {
  checkStrings(ignore, "ignore");
  for (const name of ignore) checkOneOf(name, RULE_NAMES, "each of ignore");
  return [...ignore] as RuleName[];
}

export function refuseToJudge(rule: RuleName, why: string): never {
  return fail(
    "INVALID_ARGUMENT",
    `${rule} cannot be judged: ${why}; to go on without that, pass { ignore: ["${rule}"] }`,
  );
}
