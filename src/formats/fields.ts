// Fields of a Mesos message, whether it came as JSON or from a protobuf library. Null is absent.
import { type Fields, isFields } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { memoized } from "../model/memo.js";
import { parseDecimal } from "./values.js";

function refuseField(field: string, expected: string, value: unknown): never {
  return fail(
    "INVALID_RESOURCE",
    value == null ? `${field} is missing` : `${field} must be ${expected}, not ${show(value)}`,
  );
}

/** For a map, or a message whose fields every library spells alike. A default that it inherits counts. */
export function message(value: unknown, field: string): Fields {
  return isFields(value) ? value : refuseField(field, "an object", value);
}

/** A field's name in the .proto file. Libraries write camelCase, and google-protobuf adds "List" or "Map" to that. */
export const protoName = memoized((spelt) =>
  spelt.replace(/(?:List|Map)$/, "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
);

/** A message as Mesos's own JSON has it: the fields that are really there, under their names in the .proto file. */
export function present(value: unknown, field: string): Fields {
  const fields = message(value, field);
  for (const spelt in fields) if (!isSet(fields, spelt) || protoName(spelt) !== spelt) return renamed(fields, field);
  return fields;
}

/** Libraries put the default of an absent field on the prototype, and start their bookkeeping with "$". */
function isSet(fields: Fields, spelt: string): boolean {
  return Object.prototype.hasOwnProperty.call(fields, spelt) && fields[spelt] != null && spelt[0] !== "$";
}

function renamed(fields: Fields, field: string): Fields {
  checkNotWrapped(fields, field);
  const copy: Record<string, unknown> = {};
  for (const spelt of Object.keys(fields)) if (isSet(fields, spelt)) copy[protoName(spelt)] = fields[spelt];
  return copy;
}

/** A google-protobuf message keeps its fields behind methods, so it would read as empty. */
export function checkNotWrapped(value: unknown, field: string): void {
  if (isFields(value) && typeof value.serializeBinary === "function") {
    fail("INVALID_ARGUMENT", `${field} is a google-protobuf message; pass what its toObject() returns`);
  }
}

export function optional<T>(value: unknown, field: string, read: (value: unknown, field: string) => T): T | undefined {
  return value == null ? undefined : read(value, field);
}

export function text(value: unknown, field: string): string {
  return typeof value === "string" ? value : refuseField(field, "a string", value);
}

/** `value` is the field `name` of a `message`. An empty one that is inherited is a library's default. */
export function optionalText(value: unknown, fields: Fields, name: string, field: string): string | undefined {
  return value == null || (value === "" && !Object.hasOwn(fields, name)) ? undefined : text(value, field);
}

const NONE: readonly unknown[] = [];

export function list(value: unknown, field: string): readonly unknown[] {
  if (value == null) return NONE;
  return Array.isArray(value) ? value : refuseField(field, "an array", value);
}

/** A number, a quoted number, a bigint or a `Long`. */
export function number(value: unknown, field: string): number {
  if (typeof value === "number") return value;
  if (typeof value === "string") return parseDecimal(value.trim());
  if (typeof value === "bigint") return Number(value);
  if (isFields(value) && typeof value.low === "number" && typeof value.high === "number") {
    return (value.unsigned ? value.high >>> 0 : value.high) * 2 ** 32 + (value.low >>> 0);
  }
  return refuseField(field, "a number", value);
}

/** An enum by name or by number. `names` is indexed by number. */
export function choice<T extends string>(value: unknown, field: string, names: readonly (T | undefined)[]): T {
  let name = typeof value === "number" ? names[value] : undefined;
  for (let i = 0; typeof value === "string" && name === undefined && i < names.length; i++) {
    if (names[i] !== undefined && names[i] === value) name = names[i];
  }
  return name ?? refuseField(field, `one of ${names.filter(Boolean).join(", ")}`, value);
}

/** An id, bare as in `/state` or wrapped as `{ value }`. */
export function id(value: unknown, field: string): string {
  return text(isFields(value) ? present(value, field).value : value, field);
}
