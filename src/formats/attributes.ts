// Reading and writing an agent's attributes.
import { type Fields, isRecord, refuseArgument } from "../model/arguments.js";
import { fail, ResourceError } from "../model/error.js";
import { append } from "../model/grouping.js";
import type { Attributes, FlatAttributes } from "../model/json.js";
import { choice, message, number, optional, present, text } from "./fields.js";
import { readItems, readRanges } from "./resource-json.js";
import { checkName, scanParts } from "./text.js";
import { parseDecimal, parseRanges, parseSet, printRanges, printSet } from "./values.js";

/** A scalar is a number. Ranges and sets are text, as Mesos prints them. */
export type AttributeValue = string | number;

export interface Attribute {
  readonly name: string;
  readonly value: AttributeValue;
}

/** In the order given. A name may repeat. */
export type AttributeList = readonly Attribute[];

export const NO_ATTRIBUTES: AttributeList = [];

const TYPES = ["SCALAR", "RANGES", "SET", "TEXT"] as const;
const LOOKS_TYPED = /^(?:[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$|[[{])/i;
const WHOLE_NUMBER = /^(?:0|-?[1-9]\d{0,14})$/;

/** `domain` is the agent's `DomainInfo`, if it has one. */
export function readAttributes(input: unknown, domain?: unknown): AttributeList {
  const attributes = readAnyForm(input);
  return domain == null ? attributes : [...attributes, ...readDomain(domain)];
}

/** The first value of each name, as text. */
export function firstValues(attributes: AttributeList): Attributes {
  return flatten(attributes, (values) => String(values[0]));
}

/**
 * A whole number is read back from its text. A fraction could not be, since "3.1" may be a version that is not 3.10.
 */
export function writeAttributes(attributes: AttributeList): FlatAttributes {
  return flatten(attributes, (values) => {
    if (values.length > 1) return values;
    return WHOLE_NUMBER.test(String(values[0])) ? String(values[0]) : values[0]!;
  });
}

function flatten<T>(attributes: AttributeList, write: (values: AttributeValue[]) => T): Record<string, T> {
  const byName = new Map<string, AttributeValue[]>();
  for (const { name, value } of attributes) append(byName, name, value);
  return Object.fromEntries(Array.from(byName, ([name, values]) => [name, write(values)]));
}

export function areSameAttributes(a: AttributeList, b: AttributeList): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i]!.name !== b[i]!.name || a[i]!.value !== b[i]!.value) return false;
  return true;
}

/** What an agent makes of this text in its `--attributes` flag: `01` is the number 1, and `{a,b}` the set `{a, b}`. */
export function asFlagValue(value: string): AttributeValue {
  if (!LOOKS_TYPED.test(value)) return value;
  try {
    if (value.startsWith("[")) return printRanges(parseRanges(value));
    if (value.startsWith("{")) return printSet(parseSet(value));
  } catch (error) {
    if (error instanceof ResourceError) return value;
    throw error;
  }
  const scalar = parseDecimal(value);
  return Number.isFinite(scalar) ? scalar : value;
}

export function readAttributeValue(value: unknown, what: string): AttributeValue {
  if (typeof value === "string" || Number.isFinite(value)) return value as AttributeValue;
  return typeof value === "boolean" ? String(value) : refuseArgument(what, "text or a finite number", value);
}

function readAnyForm(input: unknown): AttributeList {
  if (input == null) return NO_ATTRIBUTES;
  if (Array.isArray(input)) return readMessages(input);
  if (typeof input === "string") return readFlag(input);
  if (isRecord(input)) return readFlat(input);
  return refuseArgument("attributes", "text, a flat map or an array of Attribute objects", input);
}

function readFlag(flag: string): AttributeList {
  if (/^\s*file:\/\//.test(flag)) fail("SYNTAX", "the attributes name a file; read it, and pass its contents");
  const attributes: Attribute[] = [];
  scanParts(flag, (name, value) => {
    checkName(name);
    attributes.push({ name, value: asFlagValue(value) });
  });
  return attributes;
}

function readFlat(flat: Fields): AttributeList {
  const attributes: Attribute[] = [];
  for (const name of Object.keys(flat)) {
    const given = flat[name];
    if (typeof given === "string") {
      attributes.push({ name, value: WHOLE_NUMBER.test(given) ? Number(given) : given });
    } else {
      for (const value of Array.isArray(given) ? given : [given])
        attributes.push({ name, value: readAttributeValue(value, `attribute ${JSON.stringify(name)}`) });
    }
  }
  return attributes;
}

function readMessages(messages: readonly unknown[]): AttributeList {
  const attributes = new Array<Attribute>(messages.length);
  for (let i = 0; i < attributes.length; i++) {
    const attribute = message(messages[i], "an attribute");
    attributes[i] = { name: text(attribute.name, "an attribute's name"), value: readTypedValue(attribute) };
  }
  return attributes;
}

/** Some protobuf libraries leave out every zero, and so the type of a scalar. */
function readTypedValue(attribute: Fields): AttributeValue {
  switch (attribute.type === "TEXT" ? "TEXT" : choice(attribute.type ?? 0, "an attribute's type", TYPES)) {
    case "TEXT":
      return text(message(attribute.text, "an attribute's text").value ?? "", "an attribute's text.value");
    case "SCALAR":
      return number(message(attribute.scalar, "an attribute's scalar").value ?? 0, "an attribute's scalar.value");
    case "RANGES":
      return printRanges(readRanges(attribute.ranges, "an attribute's ranges"));
    case "SET":
      return printSet(readItems(attribute.set));
  }
}

function readDomain(domain: unknown): AttributeList {
  const places = optional(present(domain, "domain").fault_domain, "domain.fault_domain", message);
  if (places === undefined) return NO_ATTRIBUTES;
  return ["region", "zone"].map((place) => {
    const field = `fault_domain.${place}`;
    return { name: `@${place}`, value: text(message(places[place], field).name, `${field}.name`) };
  });
}
