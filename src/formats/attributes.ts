// Reading an agent's attributes. They are kept as text, since that is how they match.
import { isRecord, refuseArgument } from "../model/arguments.js";
import { fail, show, within } from "../model/error.js";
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
      attributes.set(name, readTypedValue(item, name));
    }
  } else if (isRecord(input)) {
    for (const [name, value] of Object.entries(input))
      attributes.set(name, attributeText(value, `attribute ${show(name)}`));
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

function readTypedValue(item: unknown, name: string): string {
  const attribute = message(item, "an attribute");
  return within(`attribute ${name}`, () => {
    switch (choice(attribute.type, "type", TYPES)) {
      case "TEXT":
        return text(message(attribute.text, "text").value, "text.value");
      case "SCALAR":
        return String(number(message(attribute.scalar, "scalar").value, "scalar.value"));
      case "RANGES":
        return printRanges(readBounds(list(message(attribute.ranges, "ranges").range, "ranges.range")));
      case "SET":
        return printSet(readItems(attribute.set));
    }
  });
}
