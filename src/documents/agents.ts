// Agents out of what a Mesos master reports about its cluster.
import { readAttributes, writeAttributes } from "../formats/attributes.js";
import { id, list, message, optional, present, text } from "../formats/fields.js";
import { readAnyResources } from "../formats/input.js";
import { TOLERANT } from "../formats/reading.js";
import { type Cell, minus, plus } from "../kernel/arithmetic.js";
import { build } from "../kernel/entries.js";
import { covers, quantitiesOf } from "../kernel/queries.js";
import { type Fields, isFields } from "../model/arguments.js";
import { fail, show, within } from "../model/error.js";
import { append } from "../model/grouping.js";
import type { FlatAttributes } from "../model/json.js";
import { UNRESERVED } from "../model/roles.js";
import { withoutAllocations } from "../resources/reservations.js";
import { Resources } from "../resources/resources.js";
import { sumOf } from "../resources/sum.js";
import { matchByName, matchUsage } from "../resources/usage.js";

/** One agent of a cluster. `total.minus(used)` is what is free. */
export interface AgentState {
  id: string;
  hostname: string;
  /** False for an agent that is disconnected, is deactivated, or has not come back since the master failed over. */
  active: boolean;
  total: Resources;
  /** Under the total's reservations, and with no `allocation_info`. */
  used: Resources;
  /** With `@region` and `@zone` if it has a fault domain. */
  attributes: FlatAttributes;
}

interface Listing {
  readonly agents: readonly unknown[];
  readonly recovered: readonly unknown[];
  readonly tasks: readonly unknown[];
}

/** By name, and by number as protobuf libraries give them. */
const ENDED = new Set<unknown>([
  ...["FINISHED", "FAILED", "KILLED", "LOST", "ERROR", "DROPPED", "GONE", "GONE_BY_OPERATOR"].map(
    (end) => `TASK_${end}`,
  ),
  ...[2, 3, 4, 5, 7, 9, 11, 12],
]);

/**
 * The agents of a parsed `/state`, `/slaves`, `/state-summary`, GET_AGENTS, GET_STATE or SUBSCRIBED document,
 * read from its most detailed fields. Any other document is an error.
 */
export function readAgents(document: unknown): AgentState[] {
  const { agents, recovered, tasks } = listingOf(document);
  let usage: Map<string, unknown[]> | undefined;
  const tasksOn = (agentId: string): unknown[] => (usage ??= resourcesByAgent(tasks)).get(agentId) ?? [];
  const all = [...agents, ...recovered].map((agent, index) =>
    within(`agent ${index}`, () => readAgent(present(agent, "an agent"), index < agents.length, tasksOn)),
  );
  // An agent that has just come back may still be listed as recovered too.
  const live = new Set(all.slice(0, agents.length).map(({ id }) => id));
  return all.filter(({ id }, index) => index < agents.length || !live.has(id));
}

function listingOf(document: unknown): Listing {
  const top = isFields(document) ? present(document, "the document") : {};
  if (Array.isArray(top.slaves)) {
    const frameworks = list(top.frameworks, "frameworks");
    const tasks = frameworks.flatMap((framework) => list(message(framework, "a framework").tasks, "tasks"));
    const recovered = list(top.recovered_slaves, "recovered_slaves");
    return { agents: top.slaves, recovered, tasks: tasks.concat(list(top.orphan_tasks, "orphan_tasks")) };
  }

  const event = optional(top.subscribed, "subscribed", present) ?? top;
  const reported = optional(event.get_state, "get_state", present);
  const state = reported ?? event;
  const listed = optional(state.get_agents, "get_agents", present);
  const { agents, recovered_agents: recovered } = listed ?? state;
  if (!(reported ?? listed ?? agents ?? recovered)) {
    const kinds = "/state, /slaves, /state-summary, GET_AGENTS, GET_STATE or SUBSCRIBED";
    const found = isFields(document) ? `an object with ${show(Object.keys(top).join(", "))}` : show(document);
    fail("UNKNOWN_DOCUMENT", `a master's parsed ${kinds} document is needed, not ${found}`);
  }
  const tasks = optional(state.get_tasks, "get_tasks", present)?.tasks;
  return {
    agents: list(agents, "agents"),
    recovered: list(recovered, "recovered_agents"),
    tasks: list(tasks, "tasks"),
  };
}

function resourcesByAgent(tasks: readonly unknown[]): Map<string, unknown[]> {
  const byAgent = new Map<string, unknown[]>();
  for (const item of tasks) {
    const task = present(item, "a task");
    if (ENDED.has(task.state)) continue;
    const agentId = id(task.slave_id ?? task.agent_id, "a task's agent id");
    append(byAgent, agentId, task.resources ?? []);
  }
  return byAgent;
}

function read(resources: unknown, defaultRole = UNRESERVED): Cell {
  return build(readAnyResources(resources, { ...TOLERANT, defaultRole }));
}

function readAgent(agent: Fields, isRegistered: boolean, tasksOn: (agentId: string) => unknown[]): AgentState {
  const info = optional(agent.agent_info, "agent_info", present) ?? agent;
  const agentId = id(info.id, "id");
  const total = readTotal(agent, info);
  return {
    id: agentId,
    hostname: text(info.hostname, "hostname"),
    active: isRegistered && agent.active !== false && agent.deactivated !== true,
    total: new Resources(total),
    used: new Resources(readUsed(agent, total, () => tasksOn(agentId))),
    attributes: writeAttributes(readAttributes(info.attributes, info.domain)),
  };
}

function readUsed(agent: Fields, total: Cell, tasks: () => unknown[]): Cell {
  const full = firstGiven(agent.used_resources_full, agent.allocated_resources);
  if (full !== undefined) return matchUsage(total, withHidden(withoutAllocations(read(full)), agent.used_resources));
  const parts = agent.used_resources == null ? tasks() : [agent.used_resources];
  const used = withoutAllocations(sumOf(parts.map((part) => read(part))));
  return parts.every((part) => Array.isArray(part)) ? matchUsage(total, used) : matchByName(total, used);
}

/** Protobuf libraries give an absent list as an empty one. */
function firstGiven(...fields: unknown[]): unknown {
  return fields.find((field) => field != null && !(Array.isArray(field) && field.length === 0));
}

function readTotal(agent: Fields, info: Fields): Cell {
  const whole = firstGiven(agent.total_resources);
  if (whole !== undefined) return read(whole);

  const byRole =
    optional(agent.reserved_resources_full ?? agent.reserved_resources, "reserved_resources", message) ?? {};
  const reserved = sumOf(Object.entries(byRole).map(([role, resources]) => read(resources, role)));
  const unreserved = agent.unreserved_resources_full ?? agent.unreserved_resources;
  if (unreserved == null) return withHidden(reserved, info.resources);
  const listed = plus(read(unreserved), reserved);
  // A master that hides roles gives the flat maps too.
  return agent.unreserved_resources == null ? listed : withHidden(listed, info.resources);
}

/**
 * Adds, as unreserved, whatever a summary has beyond the entries that are listed. A summary counts everything, while
 * an ACL keeps the roles that the reader may not see out of the lists.
 */
function withHidden(listed: Cell, summary: unknown): Cell {
  if (summary == null) return listed;
  const all = read(summary);
  return covers(listed, quantitiesOf(all)) ? listed : plus(listed, minus(all, matchByName(all, listed)));
}
