// A task against an agent. Each loop is written out for each contestant, so that no call in it is polymorphic.
import { type ResourceJSON, Resources } from "resource-math";
import { NodeResources } from "../contestants/node-resources.js";
import { type Loop, NODE, OURS, type Row } from "../row.js";
import { operands, ROTATION } from "../workloads.js";

/** Agents and tasks, paired by index. */
export type Operands = () => [agents: Resources[], tasks: Resources[]];

function forNode(values: readonly Resources[]): NodeResources[] {
  return values.map((value) => NodeResources.from(value.toJSON()));
}

/** Answers are compared in the Node contestant's form. */
function answerOf(values: readonly Resources[]): string {
  return forNode(values).join();
}

export function inPlaceLoop(agents: Resources[], tasks: Resources[], answer = answerOf): Loop {
  return {
    run(operations) {
      for (let i = 0; i < operations >> 1; i++)
        agents[i & ROTATION]!.subtract(tasks[i & ROTATION]!).add(tasks[i & ROTATION]!);
    },
    answer: () => answer(agents.map((agent, i) => agent.subtract(tasks[i]!))),
  };
}

export function nodeInPlaceLoop(
  agents: NodeResources[],
  tasks: NodeResources[],
  answer: (all: NodeResources[]) => string,
): Loop {
  return {
    run(operations) {
      for (let i = 0; i < operations >> 1; i++) {
        agents[i & ROTATION]!.subtract(tasks[i & ROTATION]!);
        agents[i & ROTATION]!.add(tasks[i & ROTATION]!);
      }
    },
    answer: () => answer(agents.map((agent, i) => agent.minus(tasks[i]!))),
  };
}

export function containsLoop(agents: Resources[], tasks: Resources[]): Loop {
  return {
    run(operations) {
      let count = 0;
      for (let i = 0; i < operations; i++) if (agents[i & ROTATION]!.contains(tasks[i & ROTATION]!)) count++;
      return count;
    },
    answer: () => agents.map((agent, i) => [agent.contains(tasks[i]!), tasks[i]!.contains(agent)]).join(),
  };
}

export function nodeContainsLoop(agents: NodeResources[], tasks: NodeResources[]): Loop {
  return {
    run(operations) {
      let count = 0;
      for (let i = 0; i < operations; i++) if (agents[i & ROTATION]!.contains(tasks[i & ROTATION]!)) count++;
      return count;
    },
    answer: () => agents.map((agent, i) => [agent.contains(tasks[i]!), tasks[i]!.contains(agent)]).join(),
  };
}

export function minusLoop(lefts: Resources[], rights: Resources[], answer = answerOf): Loop {
  const results = [...lefts];
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) results[i & ROTATION] = lefts[i & ROTATION]!.minus(rights[i & ROTATION]!);
    },
    answer: () => answer(lefts.map((left, i) => left.minus(rights[i]!))),
  };
}

export function nodeMinusLoop(
  lefts: NodeResources[],
  rights: NodeResources[],
  answer: (all: NodeResources[]) => string,
  merge?: Parameters<NodeResources["minus"]>[1],
): Loop {
  const results = [...lefts];
  return {
    run(operations) {
      for (let i = 0; i < operations; i++)
        results[i & ROTATION] = lefts[i & ROTATION]!.minus(rights[i & ROTATION]!, merge);
    },
    answer: () => answer(lefts.map((left, i) => left.minus(rights[i]!, merge))),
  };
}

export function arithmeticRows(prefix: string, make: Operands, hasValueRow: boolean): Row[] {
  const makeForNode = (): [NodeResources[], NodeResources[]] => {
    const [agents, tasks] = make();
    return [forNode(agents), forNode(tasks)];
  };
  const row = (suffix: string, ours: () => Loop, node: () => Loop): Row => ({
    name: `${prefix}-${suffix}`,
    contestants: { [OURS]: ours, [NODE]: node },
  });
  const value = row(
    "value",
    () => minusLoop(...make()),
    () => nodeMinusLoop(...makeForNode(), String),
  );
  return [
    row(
      "inplace",
      () => inPlaceLoop(...make()),
      () => nodeInPlaceLoop(...makeForNode(), String),
    ),
    ...(hasValueRow ? [value] : []),
    row(
      "contains",
      () => containsLoop(...make()),
      () => nodeContainsLoop(...makeForNode()),
    ),
  ];
}

// Operand 0 is the one that Mesos was timed on.
export const agentText = (i: number): string => `cpus:${24 + i};mem:${65536 + i};disk:${409600 + i};gpus:4`;
const taskText = (i: number): string => `cpus:0.5;mem:${512 + i};disk:${1024 + i}`;
export const AGENT_PORTS = ";ports:[31000-32000]";

function underReservations(text: string): Resources {
  const plain = Resources.parse(text).toJSON();
  const labels = { labels: [{ key: "k", value: "v" }] };
  const reserved = Array.from({ length: 100 }, (_, i) =>
    plain.map((json): ResourceJSON => ({
      ...json,
      reservations: [{ type: "DYNAMIC", role: `role${i}`, principal: "p", labels }],
    })),
  );
  return Resources.from(reserved.flat());
}

function parsed(agent: (i: number) => string, task: (i: number) => string, parse = Resources.parse): Operands {
  return () => [operands((i) => parse(agent(i))), operands((i) => parse(task(i)))];
}

export const TASK_ROWS: Row[] = [
  ...arithmeticRows("scalar", parsed(agentText, taskText), true),
  ...arithmeticRows(
    "task",
    parsed(
      (i) => agentText(i) + AGENT_PORTS,
      (i) => `${taskText(i)};ports:[${31500 + i}-${31501 + i}]`,
    ),
    false,
  ),
  ...arithmeticRows("reserved", parsed(agentText, taskText, underReservations), false),
];
