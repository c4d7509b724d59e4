import { fail, show } from "../model/error.js";

const YARN_PREFIX = "root.";

/** A path that starts with `root.` is YARN's, and its dots are slashes. */
export function pathOf(name: string): string {
  const isYarns = typeof name === "string" && name.startsWith(YARN_PREFIX);
  return isYarns ? name.slice(YARN_PREFIX.length).replaceAll(".", "/") : name;
}

/** Refuses a list of queues in which some settings would not take effect. */
export function checkDistinct(names: readonly string[]): void {
  const namesByPath = new Map<string, string>();
  for (const name of names) {
    const other = namesByPath.get(pathOf(name));
    if (other !== undefined) fail("DUPLICATE_ID", `${show(other)} and ${show(name)} are the same queue`);
    namesByPath.set(pathOf(name), name);
  }
  const dotted = names.find((name) => name.startsWith(YARN_PREFIX));
  if (dotted !== undefined && names.includes("root")) {
    const remedy = "the root has only the scheduler's policy, so give its other settings to the top-level queues";
    fail("INVALID_ARGUMENT", `"root" would be a queue beside ${show(dotted)}, not its parent; ${remedy}`);
  }
}
