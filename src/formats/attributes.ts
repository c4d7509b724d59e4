// Reading an agent's attributes. They are kept as text, since that is how they match.
import { type Fields, isRecord, refuseArgument } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { choice, list, message, number, present, text } from "./fields.js";
import { readBounds, readItems } from "./resource-json.js";
import { checkName, scanParts } from "./text.js";
import { printRanges, printSet } from "./values.js";

const TYPES = ["SCALAR", "RANGES", "SET", "TEXT"] as const;

export function readAttributes(input: unknown): Map<string, string> {
  const attributes = new Map<string, string>();
  if (typeof input === "string") {
    scanParts(input, (name, value) => {
      checkName(name);
      if (attributes.has(name)) fail("SYNTAX", `attribute ${show(name)} is given twice`);
      attributes.set(name, value);
    });
  } else if (Array.isArray(input)) {
    // Of a repeated name the last counts, as in Mesos's own /state.
    for (const item of input) {
      const name = text(present(item, "an attribute").name, "an attribute's name");
      attributes.set(name, readTypedValue(item as Fields));
    }
  } else if (isRecord(input)) {
    for (const [name, value] of Object.entries(input))
      attributes.set(name, typeof value === "string" ? value : attributeText(value, `attribute ${show(name)}`));
  } else if (input != null) {
    refuseArgument("attributes", "text, a flat map or an array of Attribute objects", input);
  }
  return attributes;
}

export function attributeText(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return refuseArgument(what, "text or a number", value);
}

function readTypedValue(attribute: Fields): string {
  switch (choice(attribute.type, "an attribute's type", TYPES)) {
    case "TEXT":
      return text(message(attribute.text, "an attribute's text").value, "an attribute's text.value");
    case "SCALAR":
      return String(number(message(attribute.scalar, "an attribute's scalar").value, "an attribute's scalar.value"));
    case "RANGES":
      return printRanges(readBounds(list(message(attribute.ranges, "an attribute's ranges").range, "ranges.range")));
    case "SET":
      return printSet(readItems(attribute.set));
  }
}
