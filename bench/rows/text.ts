import { Resources } from "resource-math";
import { type Loop, OURS, type Row } from "../row.js";
import { operands, ROTATION } from "../workloads.js";
import { AGENT_PORTS, agentText } from "./arithmetic.js";

const agents = (): Resources[] => operands((i) => Resources.parse(agentText(i) + AGENT_PORTS));

function row<T>(name: string, inputs: () => T[], compute: (input: T) => Resources | string): Row {
  const loop = (): Loop => {
    const all = inputs();
    const results = all.map((input) => compute(input));
    return {
      run(operations) {
        for (let i = 0; i < operations; i++) results[i & ROTATION] = compute(all[i & ROTATION]!);
      },
      answer: () => String(results[0]),
    };
  };
  return {
    name,
    contestants: { [OURS]: loop },
    expected: "cpus:24; disk:409600; gpus:4; mem:65536; ports:[31000-32000]",
  };
}

export const TEXT_ROWS: Row[] = [
  row("parse-text", () => operands((i) => agentText(i) + AGENT_PORTS), Resources.parse),
  row("parse-json", () => agents().map((agent) => JSON.stringify(agent)), Resources.parse),
  row("format-text", agents, (agent) => agent.toString()),
];
