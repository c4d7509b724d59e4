// A pod's labels as one text, a line each. It is the pod's `group`: pods with equal labels are counted alike, and a
// demand keeps them through JSON. No real label starts with "@", so those that do carry what else a rule may select by.
import type { LabelOf } from "../constraints/selector.js";
import { type Fields, refuseArgument } from "../model/arguments.js";
import { labelValueOf } from "./objects.js";

export const NAMESPACE = "@namespace";
export const TERMINATING = "@terminating";

const START = "pod\n";

export function labelLine(key: string, value: string): string {
  if (key.includes("=") || key.includes("\n") || value.includes("\n")) {
    refuseArgument("a label", `one line, with no "=" in its key`, `${key}=${value}`);
  }
  return `${key}=${value}\n`;
}

export function labelText(namespace: string, labels: Fields): string {
  const lines = [START, labelLine(NAMESPACE, namespace)];
  for (const key of Object.keys(labels).sort()) {
    if (labels[key] !== undefined) lines.push(labelLine(key, labelValueOf(labels[key])));
  }
  // Text that is added up keeps all its pieces, at several times the size.
  return lines.join("");
}

export function isLabelText(group: string | undefined): group is string {
  return group?.startsWith(`${START}${NAMESPACE}=`) === true;
}

export function labelsIn(lines: string): LabelOf {
  return (key) => {
    const at = lines.indexOf(`\n${key}=`) + 1;
    return at === 0 ? undefined : lines.slice(at + key.length + 1, lines.indexOf("\n", at));
  };
}
