// A node's taints are the values of an attribute, and a pod refuses every value that it does not tolerate.
// Its tolerations are a pattern, since that is a constraint which JSON can keep.
import { Like } from "../constraints/like.js";
import type { Rule } from "../constraints/rule.js";
import type { Attribute, AttributeList } from "../formats/attributes.js";
import { choice, text } from "../formats/fields.js";
import type { Fields } from "../model/arguments.js";
import { memoized } from "../model/memo.js";
import { isSet, objectsOf, textOf } from "./objects.js";

// No label can start with "@". Each value is `key=value:effect`.
const TAINT = "@taint";
const CORDONED = "@cordoned";
/** The taint of a cordoned node is kept apart, so that the node has one reason and not two. */
const CORDON_TAINT = "@cordonTaint";
const UNSCHEDULABLE = "node.kubernetes.io/unschedulable=:NoSchedule";
const EFFECTS = ["NoSchedule", "NoExecute", "PreferNoSchedule"];

/** Nearly all pods tolerate the same, and text that was put together keeps its pieces. */
const shared = memoized((text) => text);
const escaped = memoized((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));

export function taintAttributes(spec: Fields): Attribute[] {
  const isCordoned = isSet(spec.unschedulable, "unschedulable");
  const attributes = isCordoned ? [{ name: CORDONED, value: UNSCHEDULABLE }] : [];
  for (const taint of objectsOf(spec.taints, "taints")) {
    const effect = choice(text(taint.effect, "a taint's effect"), "a taint's effect", EFFECTS);
    const value = `${text(taint.key, "a taint's key")}=${textOf(taint.value, "a taint's value")}:${effect}`;
    if (effect !== "PreferNoSchedule")
      attributes.push({ name: isCordoned && value === UNSCHEDULABLE ? CORDON_TAINT : TAINT, value });
  }
  return attributes;
}

export function isTaint({ name }: Attribute): boolean {
  return name === TAINT || name === CORDONED || name === CORDON_TAINT;
}

export function uncordoned(attributes: AttributeList): Attribute[] {
  return attributes.filter(({ name, value }) => name !== CORDONED && value !== UNSCHEDULABLE);
}

/** Cordoned by a value that no toleration matches, since a pod that came back would not have left. */
export function drained(attributes: AttributeList): Attribute[] {
  return [
    ...uncordoned(attributes),
    { name: CORDONED, value: "drained" },
    { name: CORDON_TAINT, value: UNSCHEDULABLE },
  ];
}

/** Others, such as `Gt`, are behind a feature gate. */
export function hasKnownOperator({ operator }: Fields): boolean {
  return operator === "Exists" || operator === "Equal" || operator == null || operator === "";
}

/** Two of these join into one that tolerates what either does. */
export function readTolerations(tolerations: unknown): string {
  let tolerated = "";
  for (const toleration of objectsOf(tolerations, "tolerations")) {
    if (hasKnownOperator(toleration)) tolerated += `(?!${patternOf(toleration)}$)`;
  }
  return shared(tolerated);
}

/** What keeps a pod off a node. */
export const taintRules = memoized((tolerated): readonly Rule[] => refusing([TAINT, CORDONED], tolerated));

/** What leaves a node out of a spread that honours taints. Being unschedulable alone does not. */
export function honouredTaintRules(tolerated: string): Rule[] {
  return refusing([TAINT, CORDON_TAINT], tolerated);
}

function refusing(attributes: readonly string[], tolerated: string): Rule[] {
  const pattern = `${tolerated}.*`;
  return attributes.map((attribute) => new Like(attribute, pattern, true));
}

function patternOf({ key, operator, value, effect }: Fields): string {
  const values = operator === "Exists" ? ".*" : literal(value, "a toleration's value");
  return `${literal(key, "a toleration's key") || "[^=]*"}=${values}:${literal(effect, "a toleration's effect") || "\\w*"}`;
}

function literal(value: unknown, field: string): string {
  return escaped(textOf(value, field));
}
