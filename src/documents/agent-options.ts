// What every `addAgent` takes besides the agent's total.
import { type AttributeList, readAttributes } from "../formats/attributes.js";
import { checkBoolean, checkOptions, checkString } from "../model/arguments.js";
import type { AttributesLike } from "../model/json.js";
import type { ResourcesLike } from "../resources/resources.js";

/** What may be said of an agent besides its resources. An `AgentState` from `readAgents` will do. */
export interface AgentOptions<Used = ResourcesLike> {
  /** For constraints to match. */
  attributes?: AttributesLike;
  /** Matched as the attribute `hostname`. Default: the agent's id. */
  hostname?: string;
  /** Held from the start, with no placement to release. */
  used?: Used;
  /** Nothing is placed on an agent that is not. Default: true. */
  active?: boolean;
}

/** An `AgentState` repeats the id and the total, which the arguments override. */
const OPTIONS = ["attributes", "hostname", "used", "active", "id", "total"];

/** @internal `used` is the caller's to check. */
export function readAgentOptions<Used>(options: AgentOptions<Used> = {}): {
  attributes: AttributeList;
  hostname: string | undefined;
  used: Used | undefined;
  isActive: boolean;
} {
  checkOptions(options, OPTIONS, "an agent's options");
  const { attributes, hostname, used, active = true } = options;
  if (hostname !== undefined) checkString(hostname, "hostname");
  checkBoolean(active, "active");
  return { attributes: readAttributes(attributes), hostname, used, isActive: active };
}
