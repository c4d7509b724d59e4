// A node's taints are the values of an attribute, and a pod refuses every value that it does not tolerate.
import type { Constraint } from "../constraints/rule.js";
import { choice, text } from "../formats/fields.js";
import type { Fields } from "../model/arguments.js";
import { memoized } from "../model/memo.js";
import { isSet, objectsOf, textOf } from "./objects.js";

// No label can start with "@".
const TAINT = "@taint";
const CORDONED = "@cordoned";
const CORDON_TAINT = "node.kubernetes.io/unschedulable=:NoSchedule";
const EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"];

const escaped = memoized((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));

/** Each value is `key=value:effect`. */
export function taintAttributes(spec: Fields): Record<string, string[]> {
  const isCordoned = isSet(spec.unschedulable, "unschedulable");
  const taints = objectsOf(spec.taints, "taints")
    .filter(
      ({ effect }) => choice(text(effect, "a taint's effect"), "a taint's effect", EFFECTS) !== "PreferNoSchedule",
    )
    .map(
      ({ key, value, effect }) => `${text(key, "a taint's key")}=${textOf(value, "a taint's value")}:${String(effect)}`,
    )
    .filter((taint) => !isCordoned || taint !== CORDON_TAINT);
  return { [TAINT]: taints, [CORDONED]: isCordoned ? [CORDON_TAINT] : [] };
}

/** Others, such as `Gt`, are behind a feature gate. */
export function hasKnownOperator({ operator }: Fields): boolean {
  return operator === "Exists" || operator === "Equal" || operator == null || operator === "";
}

export function taintConstraints(spec: Fields): Constraint[] {
  let tolerated = "";
  for (const toleration of objectsOf(spec.tolerations, "tolerations")) {
    if (hasKnownOperator(toleration)) tolerated += `(?!${patternOf(toleration)}$)`;
  }
  const unlike = `${tolerated}.*`;
  return [
    { attribute: TAINT, unlike },
    { attribute: CORDONED, unlike },
  ];
}

function patternOf({ key, operator, value, effect }: Fields): string {
  const values = operator === "Exists" ? ".*" : literal(value, "a toleration's value");
  return `${literal(key, "a toleration's key") || "[^=]*"}=${values}:${literal(effect, "a toleration's effect") || "\\w*"}`;
}

function literal(value: unknown, field: string): string {
  return escaped(textOf(value, field));
}
