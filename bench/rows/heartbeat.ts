// The FairScheduler with 200 leaf queues under 10 parents.
import { type Container, Demand, type DemandOptions, FairScheduler, type FairSchedulerOptions } from "resource-math";
import { job, type Loop, neighbourRow, OURS, type Row } from "../row.js";
import { idsOf } from "./allocator.js";

const AGENT = "cpus:32;mem:131072";
const APPS = 10_000;
const PARENTS = 10;
const LEAVES = 200;

const padded = (index: number): string => String(index).padStart(3, "0");
const leafOf = (app: number): string => `p${padded(app % PARENTS)}/q${padded(app % LEAVES)}`;
const taskOf = (kind: number) => ({ cpus: 1 + (kind % 4), mem: 1024 * (1 + (kind >> 2)) });

interface Workload {
  readonly options?: FairSchedulerOptions;
  readonly agents?: number;
  readonly total?: string;
  readonly apps?: number;
  /** Default: one of 64 sizes, each a single object. */
  readonly demandOf?: (app: number) => Demand;
}

/** Every app asks for a billion containers. */
function setUp({ options, agents = 2000, total = AGENT, apps = APPS, demandOf }: Workload) {
  const scheduler = new FairScheduler(options);
  const demands = Array.from({ length: 64 }, (_, kind) => new Demand(taskOf(kind)));
  const agentIds = idsOf("agent", agents);
  for (const id of agentIds) scheduler.addAgent(id, total, { attributes: { os: "linux" } });
  idsOf("app", apps).forEach((id, i) => {
    scheduler.addApp(id, leafOf(i));
    scheduler.request(id, demandOf?.(i) ?? demands[(i * 7) % demands.length]!, 1e9);
  });
  return { scheduler, agentIds };
}

/** How many containers there are, and a hash of their apps in order. */
function summaryOf(containers: readonly Container[]): string {
  const hash = containers.reduce((sum, { appId }) => (Math.imul(sum, 31) + Number(appId.slice(3))) | 0, 0);
  return `${containers.length} containers, hash ${hash >>> 0}`;
}

/** Each agent heartbeats once, and is given 8 containers. This is the job that YARN was timed on. */
function assigning(apps: number, options: FairSchedulerOptions = {}) {
  return job((timed) => {
    const { scheduler, agentIds } = setUp({ apps, options: { maxAssign: 8, ...options } });
    return summaryOf(timed(() => agentIds.map((id) => scheduler.heartbeat(id))).flat());
  });
}

/** The parents have a deadline, which their leaves inherit. */
const WATCHED: FairSchedulerOptions = {
  queues: Object.fromEntries(Array.from({ length: PARENTS }, (_, i) => [`p${padded(i)}`, { fairSeconds: 60 }])),
};

/** An app comes to a queue that had none, which changes every share, and then goes. */
function sharing(): Loop {
  const { scheduler } = setUp({});
  const leaves = Array.from({ length: LEAVES }, (_, i) => leafOf(i));
  let cpus = 0;
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) {
        scheduler.addApp("new", "p000/new");
        cpus = 0;
        for (const leaf of leaves) cpus += scheduler.fairShare(leaf).get("cpus");
        scheduler.removeApp("new");
      }
    },
    answer: () => cpus.toFixed(0),
  };
}

/**
 * Heartbeats that assign nothing, after a first on each agent. `isDisturbed` starts and ends a container on the
 * agent before each, so that nothing which an earlier heartbeat there found still holds.
 */
const empty = (workload: Workload, isDisturbed: boolean) => (): Loop => {
  const { scheduler, agentIds } = setUp({ agents: 64, ...workload });
  const containers: Container[] = [];
  const resources = new Demand("cpus:0.1");
  let assigned = agentIds.flatMap((id) => scheduler.heartbeat(id)).length;
  const restorable = agentIds.map((agentId) => ({
    appId: "app0",
    agentId,
    resources: scheduler.available(agentId).take(resources)!,
  }));
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) {
        if (isDisturbed) scheduler.release(scheduler.restore(restorable[i & 63]!));
        assigned += scheduler.heartbeat(agentIds[i & 63]!, containers).length;
      }
    },
    answer: () => `${assigned} containers`,
  };
};

/** Each app has a `Demand` object of its own. */
function blockedRow(name: string, optionsOf: (app: number) => DemandOptions, isDisturbed: boolean): Row {
  const total = "cpus:0.5;cpus(other):32;mem:131072;ports:[1-1000]";
  const role = name.endsWith("role") ? {} : { role: "other" };
  const blocked = (app: number): Demand => new Demand(taskOf(app % 64), { ...role, ...optionsOf(app) });
  const tooLarge = (app: number): Demand => new Demand({ ...taskOf(app % 64), cpus: 64 });
  const [hard, easy] = [blocked, tooLarge].map((demandOf) => empty({ total, demandOf }, isDisturbed));
  return neighbourRow(`blocked-by-${name}`, hard!, easy!, { expected: "0 containers" });
}

/** Cancels 3,000 different requests, in no particular order. */
const cancelling = (isSameObject: boolean) =>
  job((timed) => {
    const scheduler = new FairScheduler();
    const demandOf = (i: number): Demand => new Demand({ cpus: 1, mem: 1 + i });
    const asked = Array.from({ length: 3000 }, (_, i) => demandOf(i));
    const given = asked.map((demand, i) => (isSameObject ? demand : demandOf(i)));
    scheduler.addApp("app", "queue");
    for (const demand of asked) scheduler.request("app", demand);
    timed(() => given.forEach((_, i) => scheduler.request("app", given[(i * 1013) % given.length]!, -1)));
    return `${scheduler.metrics().pending} pending`;
  });

/** 100 apps fill 500 agents, and then a new queue is owed half of it all. */
const preempting = job((timed) => {
  const options = { queues: { late: { weight: PARENTS, fairSeconds: 0, fairThreshold: 1 } } };
  const demand = new Demand("cpus:2;mem:8192");
  const { scheduler, agentIds } = setUp({ options, agents: 500, apps: 100, demandOf: () => demand });
  for (const id of agentIds) scheduler.heartbeat(id);
  scheduler.addApp("late", "late");
  scheduler.request("late", new Demand("cpus:4;mem:16384"), 1e9);
  return `${timed(() => scheduler.preempt()).length} containers`;
});

const FARM = idsOf("agent", 4000);
const SMALL_AGENT = "cpus:8;mem:65536";

/** A round of heartbeats over 100 apps' 8,000 requests, which may each name a host. */
const dataLocal = (isPinned: boolean) =>
  job((timed) => {
    const scheduler = new FairScheduler();
    for (const id of FARM) scheduler.addAgent(id, SMALL_AGENT);
    for (let app = 0; app < 100; app++) scheduler.addApp(`app${app}`, leafOf(app));
    for (let i = 0; i < 2 * FARM.length; i++) {
      const constraints = isPinned ? [{ attribute: "hostname", in: [FARM[(i * 1013) % FARM.length]!] }] : [];
      scheduler.request(`app${i % 97}`, new Demand("cpus:4;mem:1024", { constraints }));
    }
    return `${timed(() => FARM.flatMap((id) => scheduler.heartbeat(id))).length} containers`;
  });

/** Eight apps fill the farm. A queue with a `min` then asks for 4,000 containers, of so many sizes and apps. */
const guaranteeing = (sizes: number, requests: number) =>
  job((timed) => {
    const options = { queues: { late: { min: "cpus:8000", minSeconds: 0 } } };
    const small = new Demand("cpus:1;mem:1024");
    const workload = { options, agents: FARM.length, total: SMALL_AGENT, apps: 8, demandOf: () => small };
    const { scheduler, agentIds } = setUp(workload);
    for (const id of agentIds) scheduler.heartbeat(id);
    for (let size = 0; size < sizes; size++) scheduler.addApp(`late${size}`, "late");
    for (let i = 0; i < requests; i++) {
      scheduler.request(`late${i % sizes}`, new Demand({ cpus: 2, mem: 2048 - (i % sizes) }), 4000 / requests);
    }
    return `${timed(() => scheduler.preempt()).length} containers`;
  });

/** The farm joins while 200 queues wait. */
const joining = (options: FairSchedulerOptions) =>
  job((timed) => {
    const { scheduler } = setUp({ options, agents: 0, apps: LEAVES });
    timed(() => FARM.forEach((id) => scheduler.addAgent(id, SMALL_AGENT)));
    return `${scheduler.metrics().agents} agents`;
  });

export const HEARTBEAT_ROWS: Row[] = [
  { name: "heartbeat-10000", contestants: { [OURS]: assigning(APPS) }, expected: "16000 containers, hash 2115297601" },
  { name: "heartbeat-100", contestants: { [OURS]: assigning(100) }, expected: "16000 containers, hash 1317528779" },
  neighbourRow("heartbeat-with-deadlines", assigning(APPS, WATCHED), assigning(APPS), {
    expected: "16000 containers, hash 2115297601",
  }),
  { name: "fair-shares-200", contestants: { [OURS]: sharing }, expected: "63695" },
  blockedRow("constraint", () => ({ constraints: [{ attribute: "os", in: ["bsd"] }] }), true),
  blockedRow("role", () => ({ role: "eng" }), true),
  blockedRow("port", () => ({ fixed: "ports:[8080]" }), true),
  blockedRow("own-constraint", (app) => ({ constraints: [{ attribute: "hostname", in: [`host${app}`] }] }), false),
  blockedRow("own-role", (app) => ({ role: `role${app}` }), false),
  blockedRow("own-port", (app) => ({ fixed: `ports:[${2000 + app}]` }), false),
  neighbourRow("cancel-by-value", cancelling(false), cancelling(true), { expected: "0 pending" }),
  { name: "preempt-4000", contestants: { [OURS]: preempting }, expected: "4000 containers" },
  neighbourRow("heartbeat-data-local", dataLocal(true), dataLocal(false), { expected: "8000 containers" }),
  neighbourRow("preempt-200-demands", guaranteeing(200, 200), guaranteeing(1, 1), { expected: "8000 containers" }),
  neighbourRow("preempt-request-each", guaranteeing(1, 4000), guaranteeing(1, 1), { expected: "8000 containers" }),
  neighbourRow("agents-with-deadlines", joining(WATCHED), joining({}), { expected: "4000 agents" }),
];
