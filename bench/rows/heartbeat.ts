// 2,000 agents each heartbeat once, and each is given 8 containers. The 200 leaf queues sit under 10 parents.
import { type Container, Demand, FairScheduler } from "resource-math";
import { Resorting, type SortedNode, type Task } from "../contestants/resorting.js";
import { job, OURS, type Row } from "../row.js";
import { idsOf } from "./allocator.js";

const AGENTS = idsOf("agent", 2000);
const AGENT: Task = { cpus: 32, mem: 131072 };
const PER_HEARTBEAT = 8;
const PARENTS = 10;
const LEAVES = 200;
const TASKS: Task[] = Array.from({ length: 64 }, (_, i) => ({ cpus: 1 + (i % 4), mem: 1024 * (1 + (i >> 2)) }));

const padded = (index: number): string => String(index).padStart(3, "0");

export function busyScheduler(apps: number): FairScheduler {
  const scheduler = new FairScheduler({ maxAssign: PER_HEARTBEAT });
  const demands = TASKS.map((task) => new Demand({ ...task }));
  for (const id of AGENTS) scheduler.addAgent(id, { ...AGENT });
  idsOf("app", apps).forEach((id, i) => {
    scheduler.addApp(id, `p${padded(i % PARENTS)}/q${padded(i % LEAVES)}`);
    scheduler.request(id, demands[(i * 7) % demands.length]!, 1e9);
  });
  return scheduler;
}

const ours = (apps: number) =>
  job((timed) => {
    const scheduler = busyScheduler(apps);
    const granted = timed(() => AGENTS.map((id): Container[] => scheduler.heartbeat(id)));
    return granted.flatMap((containers) => containers.map(({ appId }) => appId)).join();
  });

const resorting = (apps: number) =>
  job((timed) => {
    const node = (id: string, rank: number, task?: Task): SortedNode => ({
      id,
      rank,
      children: [],
      task,
      cpus: 0,
      mem: 0,
    });
    const root = node("", 0);
    const leaves = Array.from({ length: LEAVES }, (_, i) => node("", i));
    for (let i = 0; i < PARENTS; i++) root.children.push(node("", i));
    leaves.forEach((leaf, i) => root.children[i % PARENTS]!.children.push(leaf));
    idsOf("app", apps).forEach((id, i) =>
      leaves[i % LEAVES]!.children.push(node(id, i, TASKS[(i * 7) % TASKS.length])),
    );
    const scheduler = new Resorting(root, { cpus: AGENT.cpus * AGENTS.length, mem: AGENT.mem * AGENTS.length });
    const granted: string[] = [];
    timed(() => {
      for (let agent = 0; agent < AGENTS.length; agent++) {
        const free = { ...AGENT };
        for (let count = 0, app; count < PER_HEARTBEAT && (app = scheduler.assign(free)); count++) {
          app.cpus += app.task!.cpus;
          app.mem += app.task!.mem;
          free.cpus -= app.task!.cpus;
          free.mem -= app.task!.mem;
          granted.push(app.id);
        }
      }
    });
    return granted.join();
  });

const counted = (apps: number) =>
  job(async (timed) => `${(await ours(apps)().run(timed)).split(",").length} containers`);

export const HEARTBEAT_ROWS: Row[] = [
  {
    name: "heartbeat-10000",
    contestants: { [OURS]: ours(10_000), "re-sorting": resorting(10_000) },
    targets: { "re-sorting": 50 },
  },
  {
    name: "heartbeat-scaling",
    contestants: { [OURS]: counted(10_000), "ours, 100 apps": counted(100) },
    targets: { "ours, 100 apps": 1 / 3 },
  },
];
