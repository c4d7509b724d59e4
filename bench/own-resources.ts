// Rows on the user's own agents.
import { readFileSync, statSync } from "node:fs";
import { readAgents, ResourceError, Resources } from "resource-math";
import { readCluster } from "resource-math/kubernetes";
import { PLAIN, type Section } from "./published.js";
import type { Row } from "./row.js";
import { arithmeticRows } from "./rows/arithmetic.js";
import { userPath } from "./run.js";
import { OPERANDS, operands } from "./workloads.js";

function textOf(argument: string): string {
  const path = userPath(argument);
  const isFile = argument.length < 256 && statSync(path, { throwIfNoEntry: false })?.isFile();
  if (isFile) return readFileSync(path, "utf8");
  if (argument.includes(":")) return argument;
  throw new ResourceError(
    "INVALID_ARGUMENT",
    `${path} is no file, and "${argument}" is not text such as "cpus:4;mem:1024"`,
  );
}

/** A dump, or the first event of a saved stream. */
function dumpIn(text: string): object {
  const trimmed = text.trim();
  const isStream = /^\{.*\}\s*\n\s*\{/.test(trimmed);
  try {
    return JSON.parse(isStream ? trimmed.slice(0, trimmed.indexOf("\n")) : trimmed) as object;
  } catch (error) {
    throw new ResourceError("SYNTAX", `the dump is not valid JSON: ${(error as Error).message}`);
  }
}

/** Their totals. The host ports of a Kubernetes node are in an encoding of ours, so they are left out. */
function agentsIn(text: string): Resources[] {
  const hasKey = (keys: string): boolean => /^\s*\{/.test(text) && new RegExp(`"(${keys})"\\s*:`).test(text);
  if (hasKey("items|nodes")) {
    const cluster = readCluster(dumpIn(text));
    return cluster.agents().map((id) => cluster.total(id).scalars());
  }
  if (hasKey("slaves|agents|get_agents|get_state|subscribed"))
    return readAgents(dumpIn(text)).map(({ total }) => total);
  return [Resources.from(text)];
}

/** A tenth of each scalar, and one member from the middle of each list. */
function taskFor(agent: Resources): Resources {
  const parts = agent.toJSON().map((json) => {
    if (json.disk?.persistence || json.disk?.source) return [];
    const middle = json.ranges?.range[json.ranges.range.length >> 1];
    const member = middle && Math.floor((middle.begin + middle.end) / 2);
    if (member !== undefined) return [{ ...json, ranges: { range: [{ begin: member, end: member }] } }];
    if (json.set) return [{ ...json, set: { item: json.set.item.slice(0, 1) } }];
    return [{ ...json, scalar: { value: Math.ceil(json.scalar!.value * 100) / 1000 } }];
  });
  return Resources.from(parts.flat());
}

export const OWN_SECTION: Section = {
  title: "What does WebAssembly gain on your resources?",
  note: "The task is a tenth of each scalar, and one member of each list.",
  lines: [
    ["own-inplace", "Subtract a task from an agent", PLAIN],
    ["own-value", "Subtract into a new value", PLAIN],
    ["own-contains", "Ask whether the task fits", PLAIN],
  ],
};

/** `argument` is resources as text, or a file with those or with a dump. */
export function ownRows(argument: string): { rows: Row[]; description: string } {
  const agents = agentsIn(textOf(argument));
  const total = Resources.sum(agents.map((agent) => agent.createStrippedScalarQuantity()));
  if (agents.every((agent) => agent.isEmpty()))
    throw new ResourceError("INVALID_ARGUMENT", "there are no resources to time");
  const sample = (i: number): Resources => agents[Math.floor((i * agents.length) / OPERANDS)]!;
  return {
    rows: arithmeticRows("own", () => [operands((i) => sample(i).clone()), operands((i) => taskFor(sample(i)))], true),
    description:
      agents.length === 1 ? `Your agent: ${String(agents[0])}` : `Your ${agents.length} agents: ${String(total)}`,
  };
}
