// Every path that promises to allocate nothing. Each sets up a step, which returns how many operations it did.
import { Allocator, Cluster, Demand, FairScheduler, OfferPool, Ranges, Resources } from "resource-math";

/** How many are counted in a round. */
export const OPERATIONS = 10_000;

const AGENT = "cpus:24;mem:65536;ports:[31000-32000]";
const TASK = "cpus:0.5;mem:512;ports:[31500-31501]";
const AGENT_IDS = Array.from({ length: 1000 }, (_, i) => `agent${i}`);

const labelled = (text) =>
  Resources.parse(text).pushReservation({
    type: "DYNAMIC",
    role: "db",
    labels: { labels: [{ key: "k", value: "v" }] },
  });
const everyNth = (n) => Ranges.from(Array.from({ length: 100 }, (_, i) => [n * i, n * i + 2]));

function inPlace(whole, part) {
  return () => (whole.subtract(part).add(part), 2);
}

function comparisons(whole, part) {
  return () => (whole.contains(part) && !whole.equals(part) && !whole.isEmpty() ? 3 : NaN);
}

function onPorts(twoCalls) {
  const ports = everyNth(8);
  return () => (twoCalls(ports) ? 2 : NaN);
}

function takes(agent, demand) {
  const taken = Resources.from();
  return () => (agent.add(agent.take(demand, taken)), 1);
}

function placements(placer, demand) {
  let placement;
  return () => (placer.release((placement = placer.place(demand, placement))), 1);
}

function cluster(strategy) {
  const cluster = new Cluster({ strategy });
  AGENT_IDS.forEach((id, i) => cluster.addAgent(id, AGENT, { attributes: { rack: i % 10 } }));
  return cluster;
}

/** A pool gives a released placement's resources back to its offer. */
function pool() {
  const pool = new OfferPool();
  pool.add(AGENT_IDS.map((id) => ({ id, agent_id: id, resources: AGENT })));
  return pool;
}

function declines(seconds, { total = AGENT, quota } = {}) {
  const allocator = new Allocator();
  const frameworks = Array.from({ length: OPERATIONS / AGENT_IDS.length }, (_, i) => `framework${i}`);
  frameworks.forEach((id, i) => allocator.addFramework(id, { roles: [`role${i}`] }));
  allocator.setWeight("role1", 1.5);
  if (quota) for (const role of ["role0", "role1"]) allocator.setQuota(role, quota);
  for (const id of AGENT_IDS) allocator.addAgent(id, total);
  const offers = [];
  const step = () => {
    allocator.allocate(offers);
    for (let i = 0; i < offers.length; i++) allocator.decline(offers[i], seconds);
    return offers.length;
  };
  // A round ends with a filter for every framework on every agent.
  return Object.assign(step, { beforeRound: () => frameworks.forEach((id) => allocator.revive(id)) });
}

function heartbeats() {
  const scheduler = new FairScheduler({ maxAssign: 8 });
  for (const id of AGENT_IDS) scheduler.addAgent(id, AGENT);
  for (let i = 0; i < 100; i++) {
    scheduler.addApp(`app${i}`, `p${i % 3}/q${i % 12}`);
    scheduler.request(`app${i}`, new Demand({ cpus: 0.5 + (i % 3), mem: 512 * (1 + (i % 5)) }), 1e9);
  }
  const containers = [];
  return () => {
    scheduler.heartbeat("agent0", containers);
    for (let i = 0; i < containers.length; i++) scheduler.release(containers[i]);
    return containers.length;
  };
}

/** Every agent is full. Each step frees one container, and heartbeats there and on an agent that stays as it is. */
function fullHeartbeats(policy) {
  const queues = { p0: { min: "cpus:9;mem:9e6", minSeconds: 60 }, p1: { max: "cpus:20000", fairSeconds: 60 } };
  const scheduler = new FairScheduler({ queues, policy });
  for (const id of AGENT_IDS) scheduler.addAgent(id, AGENT);
  for (let i = 0; i < 100; i++) {
    scheduler.addApp(`app${i}`, `p${i % 3}/q${i % 12}`);
    scheduler.request(`app${i}`, new Demand({ cpus: 2, mem: 512 * (1 + (i % 5)) }), 1e9);
  }
  const running = AGENT_IDS.map((id) => scheduler.heartbeat(id).slice(0, 1));
  const none = [];
  let turn = 0;
  return () => {
    turn = (turn + 1) % 100;
    scheduler.release(running[turn][0]);
    scheduler.heartbeat(AGENT_IDS[turn], running[turn]);
    scheduler.heartbeat(AGENT_IDS[turn + 100], none);
    return running[turn].length + none.length === 1 ? 2 : NaN;
  };
}

/** One agent holds room for a promise and one for a reservation, while containers that name them come and go. */
function heldHeartbeats() {
  const scheduler = new FairScheduler({
    queues: { p: { max: "cpus:99" }, "p/owed": { min: "gpus:1", minSeconds: 0 } },
  });
  for (const id of AGENT_IDS) scheduler.addAgent(id, "cpus:4;gpus:1;ports:[1-9]");
  const ids = AGENT_IDS.slice(0, 2);
  const constraints = [{ attribute: "hostname", in: ids }];
  for (const app of ["hog", "owed", "large", "small"]) scheduler.addApp(app, `p/${app}`);
  for (const agentId of ids) scheduler.restore({ appId: "hog", agentId, resources: "gpus:1" });
  scheduler.request("owed", new Demand("cpus:1;gpus:1", { constraints }));
  scheduler.request("large", new Demand("cpus:1;gpus:1", { constraints, fixed: "ports:[1]" }));
  scheduler.preempt();
  scheduler.request("small", new Demand("cpus:1;ports:1", { constraints }), 1e9);
  const containers = [];
  let turn = 0;
  return () => {
    scheduler.heartbeat(ids[(turn ^= 1)], containers);
    for (let i = 0; i < containers.length; i++) scheduler.release(containers[i]);
    return containers.length === 3 ? 3 : NaN;
  };
}

const anyPorts = (options) => new Demand("cpus:0.5;mem:512;ports:2", options);
const constraints = [
  { attribute: "rack", notIn: ["0"] },
  { attribute: "rack", maxPerValue: 1 },
];

export const HOT_PATHS = {
  "Resources: subtract and add": () => inPlace(Resources.parse(AGENT), Resources.parse(TASK)),
  "Resources: subtract and add the same text": () => inPlace(Resources.parse(AGENT), TASK),
  "Resources: subtract and add a whole entry": () => inPlace(Resources.parse(AGENT), Resources.parse("cpus:24")),
  "Resources: subtract and add, labelled": () => inPlace(labelled(AGENT), labelled(TASK)),
  "Resources: contains, equals and isEmpty": () => comparisons(Resources.parse(AGENT), Resources.parse(TASK)),
  "Resources: take and add": () => takes(Resources.parse(AGENT), anyPorts({ fixed: "ports:[31500-31500]" })),
  "Resources: take named ports": () =>
    takes(Resources.parse(AGENT), new Demand("cpus:1", { ports: { http: 0, admin: 31500 } })),
  "Resources: take contiguous ports from a labelled reservation": () =>
    takes(
      labelled(AGENT),
      anyPorts({ role: "db", reserved: { labels: { k: "v" } }, pick: { ports: { contiguous: true } } }),
    ),
  "Resources: take random ports": () => takes(Resources.parse(AGENT), anyPorts({ pick: { ports: { random: true } } })),
  "Ranges: subtract and add, close": () => inPlace(everyNth(8), Ranges.from("[401]")),
  "Ranges: subtract and add, far apart": () => inPlace(everyNth(800), Ranges.from("[40001]")),
  "Ranges: contains, equals and isEmpty": () => comparisons(everyNth(8), Ranges.from("[401]")),
  "Ranges: subtract and add a long list": () => inPlace(everyNth(8), everyNth(16)),
  "Ranges: subtract and add a number, close": () => inPlace(everyNth(8), 401),
  "Ranges: subtract and add a number, far apart": () => inPlace(everyNth(800), 40001),
  "Ranges: subtract and add the only number": () => inPlace(Ranges.from(80), 80),
  "Ranges: subtract and add two numbers": () => onPorts((ports) => ports.subtract(400, 402).add(400, 402)),
  "Ranges: contains and overlaps a number": () => onPorts((ports) => ports.contains(401) && ports.overlaps(401)),
  "Ranges: min and max": () => onPorts((ports) => ports.min() < ports.max()),
  "Ranges: takeOne": () => onPorts((ports) => ports.add(ports.takeOne())),
  "Ranges: takeOne at random, within some": () => {
    const pick = { random: true, within: Ranges.from("100-500") };
    return onPorts((ports) => ports.add(ports.takeOne(pick)));
  },
  "Cluster: place and release, first": () => placements(cluster("first"), anyPorts()),
  "Cluster: place and release, spread": () => placements(cluster("spread"), anyPorts()),
  "Cluster: place and release, with constraints": () => placements(cluster("pack"), anyPorts({ constraints })),
  "Cluster: place and release, spread by rack with a role and a fixed port": () =>
    placements(cluster("first"), anyPorts({ spreadBy: "rack", role: "web", fixed: "ports:[31500-31500]" })),
  "Cluster: place and release, with like and where": () =>
    placements(
      cluster("first"),
      anyPorts({ constraints: [{ attribute: "rack", like: "[5-9]" }, { where: ({ rack }) => rack !== "5" }] }),
    ),
  "OfferPool: place and release": () => placements(pool(), anyPorts()),
  "Allocator: allocate and decline": () => declines(0),
  "Allocator: allocate and decline under quota": () =>
    declines(0, { total: `${AGENT};cpus(role2):1`, quota: { guarantees: "cpus:100", limits: "cpus:110" } }),
  "Allocator: allocate and decline with filters": () => declines(1e6),
  "FairScheduler: heartbeat and release": heartbeats,
  "FairScheduler: around a promise and a reservation": heldHeartbeats,
  "FairScheduler: a full cluster, drf": () => fullHeartbeats("drf"),
  "FairScheduler: a full cluster, fair": () => fullHeartbeats("fair"),
};
