// Shapes of cluster and demand that could make a search slow, each beside an easy one.
import {
  Cluster,
  Demand,
  type DemandOptions,
  OfferPool,
  type Placement,
  Resources,
  type Strategy,
} from "resource-math";
import { job, type Loop, neighbourRow, type Row, type SetUp } from "../row.js";

const AGENT = "cpus:32;mem:65536;ports:[8000-9000]";
const ONE_A_HOST = [{ attribute: "hostname", maxPerValue: 1 }];

const times = <T>(length: number, make: (i: number) => T): T[] => Array.from({ length }, (_, i) => make(i));

function clusterOf(agents: number, totalOf: (i: number) => Resources, strategy: Strategy = "first"): Cluster {
  const cluster = new Cluster({ strategy });
  for (let i = 0; i < agents; i++) {
    cluster.addAgent(`a${i}`, totalOf(i), { attributes: { zone: i % 3, rack: i >> 5, kind: `k${i % 50}` } });
  }
  return cluster;
}

function evenCluster(agents: number, total = AGENT): Cluster {
  const resources = Resources.parse(total);
  return clusterOf(agents, () => resources);
}

/** An operation is a place and its release, with the demands in rotation. The answer is where the last of them goes. */
function rotation(cluster: Cluster, demands: readonly Demand[], before?: (turn: number) => void): Loop {
  let placement: Placement | undefined;
  let turn = 0;
  return {
    run(operations) {
      for (let i = 0; i < operations; i++) {
        before?.(turn);
        cluster.release((placement = cluster.place(demands[turn++ % demands.length]!, placement))!);
      }
    },
    answer: () => cluster.place(demands.at(-1)!)!.agentId,
  };
}

/** The time is for placing one task for each of 5,000 agents. The answer is where the last goes. */
function fill(demandOf: (i: number) => Demand, makeCluster = (): Cluster => evenCluster(5000)): SetUp {
  return job((timed) => {
    const cluster = makeCluster();
    return timed(() => times(5000, (i) => cluster.place(demandOf(i))!.agentId)).at(-1)!;
  });
}

function fillWithOne(options: DemandOptions, amounts = "cpus:1;mem:128"): SetUp {
  return () => {
    const demand = new Demand(amounts, options);
    return fill(() => demand)();
  };
}

const fillWithFresh = (optionsOf: (i: number) => DemandOptions): SetUp =>
  fill((i) => new Demand({ cpus: 1, mem: 128 }, optionsOf(i)));

/** Each stretch of 200 agents is reserved for another role. The demands are for the last ones. */
function roles(demands: number): SetUp {
  return () => {
    const totals = times(50, (i) => Resources.parse(AGENT, `role${i}`).plus("cpus:0.5;mem:64"));
    const cluster = clusterOf(10_000, (i) => totals[Math.floor(i / 200)]!);
    return rotation(
      cluster,
      times(demands, (i) => new Demand("cpus:1;mem:128", { role: `role${50 - demands + i}` })),
    );
  };
}

function afterConstrained(agents: number): SetUp {
  return () => {
    const cluster = evenCluster(agents);
    for (let i = 0; i < 16; i++)
      cluster.place(new Demand("cpus:1", { constraints: [{ attribute: "rack", in: [1500 - i] }] }));
    return rotation(cluster, [new Demand("cpus:1;mem:128")]);
  };
}

function names(count: number): SetUp {
  return () => {
    const cluster = evenCluster(50_000, times(20, (i) => `name${i}:8`).join(";"));
    return rotation(
      cluster,
      times(count, (i) => new Demand({ [`name${i}`]: 1 })),
    );
  };
}

/** The time is for the first offer of each agent, with a search after each. */
function offersAfterRestart(hasHosts: boolean): SetUp {
  return job((timed) => {
    const hosts = times(10_000, (i) => ({ agentId: `a${i}`, hostname: `node${i}`, attributes: {} }));
    const resources = Resources.parse(AGENT).toJSON();
    const pool = new OfferPool({ hosts: hasHosts ? hosts : [] });
    const demand = new Demand("cpus:1", { constraints: ONE_A_HOST });
    for (const { agentId } of hosts) pool.restore({ agentId, resources: "cpus:1", demand });
    const placed = timed(() =>
      hosts.filter(({ agentId, hostname }) => {
        pool.add({ id: `offer-${agentId}`, agent_id: agentId, hostname, resources });
        const placement = pool.place(demand);
        pool.settle();
        return placement;
      }),
    );
    return String(placed.length);
  });
}

function constrained(count: number, optionsOf: (i: number) => DemandOptions): SetUp {
  return () =>
    rotation(
      evenCluster(10_000),
      times(count, (i) => new Demand("cpus:1;mem:128", optionsOf(i))),
    );
}

const onRack = (i: number): DemandOptions => ({ constraints: [{ attribute: "rack", like: `${i % 300}|x${i}` }] });

function changingAttributes(agents: number): SetUp {
  return () => {
    const cluster = evenCluster(agents);
    const demand = new Demand("cpus:1", { constraints: [{ attribute: "kind", in: ["k7"] }, ...ONE_A_HOST] });
    return rotation(cluster, [demand], (turn) =>
      cluster.setAttributes(`a${100 + (turn % 400)}`, { kind: `k${turn & 7}` }),
    );
  };
}

function statefulCluster(): Cluster {
  const base = Resources.parse(AGENT);
  const reservations = (i: number) => [
    { type: "DYNAMIC" as const, role: "db", labels: { labels: [{ key: "id", value: `${i}` }] } },
  ];
  const disk = (i: number) => ({
    persistence: { id: `v${i}` },
    volume: { container_path: "data", mode: "RW" as const },
  });
  return clusterOf(5000, (i) =>
    base.plus([
      { name: "cpus", type: "SCALAR", scalar: { value: 1 }, reservations: reservations(i) },
      { name: "disk", type: "SCALAR", scalar: { value: 10 }, reservations: reservations(i), disk: disk(i) },
    ]),
  );
}

/** Each task goes back to its own reservation and volume. */
function relaunch(agentOf: (i: number) => number): SetUp {
  const optionsOf = (i: number): DemandOptions => ({
    role: "db",
    reserved: { labels: { id: `${i}` } },
    volumes: [`v${i}`],
  });
  return fill((i) => new Demand("cpus:1", optionsOf(agentOf(i))), statefulCluster);
}

/** The time is for 2,000 pods of two tasks, one pod an agent. */
function pods(sidecar: DemandOptions, amounts: string): SetUp {
  return job((timed) => {
    const cluster = evenCluster(5000);
    const demands = [new Demand(amounts), new Demand("cpus:1", sidecar)];
    return timed(() => times(2000, () => cluster.placeAll(demands, { together: true })![0]!.agentId)).at(-1)!;
  });
}

function excluding(attributes: readonly string[]): SetUp {
  const constraints = attributes.map((attribute) => ({ attribute, notIn: ["0", "k0"] }));
  return () => rotation(evenCluster(1_000_000), [new Demand("cpus:1;mem:128", { constraints })]);
}

function liveGroups(count: number): SetUp {
  return () => {
    const cluster = evenCluster(100_000);
    const demands = times(count, (i) => new Demand("cpus:0.001", { constraints: ONE_A_HOST, group: `g${i}` }));
    for (const demand of demands) cluster.place(demand);
    return rotation(cluster, demands);
  };
}

/** The time is for counting what fits on 20,000 agents under `pack`. */
function counting(attributes: readonly string[]): SetUp {
  return job((timed) => {
    const total = Resources.parse(AGENT);
    const cluster = clusterOf(20_000, () => total, "pack");
    const constraints = attributes.map((attribute) => ({ attribute, maxPerValue: attribute === "rack" ? 5000 : 200 }));
    return String(timed(() => cluster.howMany(new Demand("cpus:0.1", { constraints }))));
  });
}

/** The time is for 5,000 pairs on 10,000 agents. */
function pairs(maxPerValue: number): SetUp {
  return job((timed) => {
    const cluster = evenCluster(10_000);
    const demand = new Demand("cpus:1", { constraints: [{ attribute: "hostname", maxPerValue }] });
    return timed(() => times(5000, () => cluster.placeAll([demand, demand], { together: true })![0]!.agentId)).at(-1)!;
  });
}

/** The time is for 500 services of ten replicas on 10,000 agents. */
function services(optionsOf: (service: number) => DemandOptions): SetUp {
  return job((timed) => {
    const cluster = evenCluster(10_000);
    const deploy = (service: number): string[] => {
      const demand = new Demand("cpus:1;mem:128", optionsOf(service));
      return times(10, () => cluster.place(demand)!.agentId);
    };
    return String(timed(() => times(500, deploy)).flat().length);
  });
}

/** An operation removes an agent in a trial, and places its eight tasks elsewhere. */
function draining(agents: number): SetUp {
  return (): Loop => {
    const cluster = evenCluster(agents);
    const demand = new Demand("cpus:1;mem:128", { constraints: [{ attribute: "hostname", maxPerValue: 16 }] });
    for (const agentId of cluster.agents())
      times(8, () => cluster.restore({ agentId, resources: "cpus:1;mem:128", demand }));
    const drain = (agentId: string): number | undefined =>
      cluster.trial(() => cluster.placeAll(cluster.removeAgent(agentId).map(({ demand }) => demand!))?.length);
    return {
      run: (operations) => times(operations, (i) => drain(`a${(i & 63) * 31}`)),
      answer: () => String(drain("a0")),
    };
  };
}

/** The time is for 200 new names, after one live group has been asked about so many. */
function newNames(earlier: number): SetUp {
  return job((timed) => {
    const cluster = evenCluster(200);
    const spread = (i: number): Placement =>
      cluster.place(new Demand("cpus:1", { group: "web", spreadBy: `name${i}` }))!;
    spread(-1);
    times(earlier, (i) => cluster.release(spread(i)));
    return String(timed(() => times(200, (i) => cluster.release(spread(earlier + i)))).length);
  });
}

const fillsOneAHost = fillWithOne({ constraints: ONE_A_HOST });
const fillsAnywhere = fillWithOne({}, "cpus:32;mem:128");
const isLate = (_: unknown, agentId: string): boolean => agentId.length === 5 && agentId >= "a9000";

export const PLACEMENT_CLIFFS: Row[] = [
  neighbourRow("place-50-roles", roles(50), roles(16), { expected: "a9800" }),
  neighbourRow("place-after-constraints", afterConstrained(100_000), afterConstrained(50_000), { expected: "a0" }),
  neighbourRow(
    "place-fresh-demands",
    fillWithFresh(() => ({ constraints: ONE_A_HOST })),
    fillsOneAHost,
    { expected: "a4999" },
  ),
  neighbourRow(
    "place-fresh-demands-in-group",
    fillWithFresh(() => ({ constraints: ONE_A_HOST, group: "web" })),
    fillsOneAHost,
    { expected: "a4999" },
  ),
  neighbourRow("place-20-names", names(20), names(10), { expected: "a0" }),
  neighbourRow("offers-without-hosts", offersAfterRestart(false), offersAfterRestart(true), { expected: "0" }),

  neighbourRow("place-one-a-host", fillsOneAHost, fillsAnywhere, { expected: "a4999" }),
  neighbourRow(
    "place-fixed-port",
    fillWithOne({ fixed: "ports:[8080-8080]" }),
    fillWithOne({}, "cpus:32;mem:128;ports:1"),
    { expected: "a4999" },
  ),
  neighbourRow("place-spread-by-zone", fillWithOne({ spreadBy: "zone" }, "cpus:32;mem:128"), fillsAnywhere, {
    expected: "a4999",
  }),
  neighbourRow(
    "place-pinned",
    fillWithFresh((i) => ({ constraints: [{ attribute: "hostname", in: [`a${4999 - i}`] }] })),
    fillWithFresh(() => ({ constraints: [{ attribute: "zone", in: ["0"] }] })),
    { expected: "a0" },
  ),
  neighbourRow("place-1000-constraints", constrained(1000, onRack), constrained(10, onRack), { expected: "a3168" }),
  neighbourRow(
    "place-1000-groups",
    constrained(1000, (i) => ({ constraints: ONE_A_HOST, group: `g${i}` })),
    constrained(1, () => ({ constraints: ONE_A_HOST })),
    { expected: "a0" },
  ),
  neighbourRow(
    "place-where",
    constrained(1, () => ({ constraints: [{ where: isLate }] })),
    constrained(1, () => ({})),
    { expected: "a9000" },
  ),
  neighbourRow("place-changing-attributes", changingAttributes(20_000), changingAttributes(500), { expected: "a7" }),
  neighbourRow(
    "place-on-volumes",
    relaunch((i) => 4999 - i),
    relaunch((i) => i),
    { expected: "a0" },
  ),
  neighbourRow("place-pods-fixed-port", pods({ fixed: "ports:[8080-8080]" }, "cpus:1"), pods({}, "cpus:31;ports:1"), {
    expected: "a1999",
  }),
  neighbourRow("place-million-three-rules", excluding(["zone", "rack", "kind"]), excluding(["zone", "rack"]), {
    expected: "a32",
  }),
  neighbourRow("place-1000-live-groups", liveGroups(1000), liveGroups(500), { expected: "a1" }),
  neighbourRow("place-5000-live-groups", liveGroups(5000), liveGroups(500), { expected: "a1" }),
  neighbourRow(
    "place-fresh-where",
    fillWithFresh((i) => ({ constraints: [{ where: (_, agentId) => agentId !== `a${i >> 5}` }] })),
    fillWithFresh((i) => ({ constraints: [{ attribute: "hostname", notIn: [`a${i >> 5}`] }] })),
  ),
  neighbourRow("count-two-caps", counting(["hostname", "rack"]), counting(["hostname"]), { expected: "3125000" }),
  neighbourRow("place-pairs-odd-cap", pairs(3), pairs(4), { expected: "a4999" }),
  neighbourRow(
    "place-port-for-each-service",
    services((service) => ({ ports: { http: 8000 + service } })),
    services(() => ({ ports: { http: 0 } })),
    { expected: "5000" },
  ),
  neighbourRow("place-new-spread-names", newNames(5000), newNames(20), { expected: "200" }),
  neighbourRow("trial-drain-20000", draining(20_000), draining(2000), { atMost: 1.5, expected: "8" }),
];
