// The kinds of constraint, by the field that names each.
import { checkOptions, checkString, type Fields } from "../model/arguments.js";
import { fail } from "../model/error.js";
import { MaxPerValue } from "./bound.js";
import { Exists } from "./exists.js";
import { In } from "./in.js";
import { Like } from "./like.js";
import type { Rule } from "./rule.js";
import { Where } from "./where.js";

const KINDS: Readonly<Record<string, (attribute: string, operand: unknown) => Rule>> = {
  in: (attribute, values) => new In(attribute, values, false),
  notIn: (attribute, values) => new In(attribute, values, true),
  like: (attribute, source) => new Like(attribute, source, false),
  unlike: (attribute, source) => new Like(attribute, source, true),
  exists: (attribute, exists) => new Exists(attribute, exists),
  maxPerValue: (attribute, max) => new MaxPerValue(attribute, max),
};
const FIELDS = ["attribute", ...Object.keys(KINDS), "where"];

export function readRule(constraint: object): Rule {
  checkOptions(constraint, FIELDS, "a constraint");
  const fields = constraint as Fields;
  let kind: string | undefined;
  for (const field in fields) {
    if (field === "attribute" || fields[field] === undefined) continue;
    kind = kind === undefined ? field : refuseKinds();
  }
  const { attribute } = fields;
  if (kind === "where") {
    if (attribute !== undefined) fail("INVALID_ARGUMENT", "where is given all attributes, so it takes no attribute");
    return new Where(fields.where);
  }
  if (kind === undefined) refuseKinds();
  checkString(attribute, "a constraint's attribute");
  return KINDS[kind]!(attribute, fields[kind]);
}

function refuseKinds(): never {
  return fail("INVALID_ARGUMENT", `a constraint needs exactly one of ${FIELDS.slice(1).join(", ")}`);
}
