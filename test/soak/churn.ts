// Work that never ends in a long-running scheduler. Each function sets up, and returns one step with ever new ids.
import { Allocator, Cluster, Demand, FairScheduler, OfferPool, Ranges, Resources } from "../../src/index.js";
import { demandOf, readCluster } from "../../src/kubernetes/index.js";
import * as k from "../support/kubernetes.js";
import { offerOf, reservedFor, scalar, volume } from "../support/builders.js";

const AGENT = Resources.parse("cpus:24;mem:65536;disk:4096;ports:[31000-32000]");
const TASK = Resources.parse("cpus:0.5;mem:512;ports:[31500-31501]");
const ONE_A_HOST = { attribute: "hostname", maxPerValue: 1 };
const spaced = (count, offset) =>
  Ranges.from(Array.from({ length: count }, (_, i) => [4 * i + offset, 4 * i + offset]));

export const CHURN = {
  "small values": { steps: 10_000_000, setUp: () => () => AGENT.minus(TASK).add(TASK) },
  "large values": {
    steps: 1_000_000,
    setUp() {
      const [left, right] = [spaced(1000, 0), spaced(1000, 2)];
      return () => left.plus(right).subtract(left);
    },
  },
  "reservations and volumes with fresh labels": {
    steps: 1_000_000,
    setUp() {
      const total = AGENT.clone();
      return (i) => {
        const fresh = [
          scalar("cpus", 1, reservedFor("eng", `label${i}`)),
          volume(`volume${i}`, 1 + (i % 999), reservedFor(`role${i}`)),
        ];
        total.add(fresh).subtract(fresh);
      };
    },
  },
  "fresh names and set items": {
    steps: 1_000_000,
    setUp: () => (i) => AGENT.plus(`name${i}:1;zones:{zone${i}}`).get(`other${i}`).reserved(`role${i}`),
  },
  "allocators and clusters made and dropped": {
    steps: 100_000,
    setUp: () => (i) => {
      const [allocator, cluster] = [new Allocator(), new Cluster({ strategy: "pack" })];
      allocator.addFramework("f", { roles: [`role${i}`] });
      for (let agent = 0; agent < 10; agent++)
        for (const owner of [allocator, cluster]) owner.addAgent(`a${agent}`, AGENT);
      allocator.decline(allocator.allocate()[0]);
      cluster.place(new Demand("cpus:1"));
    },
  },
  "an allocator's agents, frameworks, roles and filters": {
    steps: 1_000_000,
    setUp() {
      const allocator = new Allocator({ now: () => 0 });
      allocator.addFramework("stays", { roles: ["*"] });
      allocator.addAgent("stays", AGENT);
      return (i) => {
        allocator.addFramework(`f${i}`, { roles: [`team${i}/web`] });
        allocator.addAgent(`a${i}`, AGENT.plus(`cpus(team${i}):1`), {
          used: [{ frameworkId: `gone${i}`, role: "*", resources: TASK }],
        });
        for (let round = 0; round < 2; round++) for (const offer of allocator.allocate()) allocator.decline(offer, 1e6);
        allocator.removeAgent(`a${i}`);
        allocator.removeFramework(`f${i}`);
      };
    },
  },
  "a cluster's agents, names and groups": {
    steps: 1_000_000,
    setUp() {
      const cluster = new Cluster({ strategy: "spread" });
      const lasting = new Demand("cpus:1", { constraints: [ONE_A_HOST] });
      return (i) => {
        cluster.addAgent(`a${i}`, AGENT.plus(`name${i}:1`));
        cluster.place(lasting);
        cluster.place(new Demand(`name${i}:1`, { group: `group${i}`, constraints: [ONE_A_HOST] }));
        if (i >= 50) cluster.removeAgent(`a${i - 50}`);
      };
    },
  },
  "a live group's attributes, and a where function for each task": {
    steps: 1_000_000,
    setUp() {
      const cluster = new Cluster();
      for (let agent = 0; agent < 10; agent++) cluster.addAgent(`a${agent}`, AGENT);
      cluster.place(new Demand("cpus:1", { group: "g" }));
      return (i) => {
        const captured = new Array(1000).fill(i);
        const constraints = [{ where: (_, agentId) => agentId !== `a${captured[0] % 10}` }];
        const demand = new Demand("cpus:1", { group: "g", spreadBy: `name${i}`, constraints });
        cluster.howMany(demand);
        cluster.release(cluster.place(demand));
      };
    },
  },
  "a Kubernetes cluster's nodes, apps, pods and claims": {
    steps: 1_000_000,
    setUp() {
      const cluster = readCluster([k.node("stays", { zone: "z0" }), k.storageClass("fast")]);
      const objectsOf = (i) => [
        k.pod(`app${i}`, {
          nodeName: `n${i}`,
          containers: [{ ports: [{ hostPort: 80, hostIP: `10.${i}` }] }],
          ...k.apart(k.term(`app${i}`)),
          ...k.spread(k.term(`app${i}`, "zone")),
          ...k.mounting(`c${i}`),
        }),
        k.node(`n${i}`, { zone: `z${i % 3}` }),
        k.csiNode(`n${i}`, 5),
        k.claim(`c${i}`, { storageClassName: "fast" }),
      ];
      return (i) => {
        const objects = objectsOf(i);
        cluster.apply(objects);
        cluster.howMany(demandOf(k.pod(`app${i}`)));
        cluster.drain([`n${i}`], { addLike: "stays" });
        if (i >= 50) for (const object of objectsOf(i - 50).reverse()) cluster.delete(object);
      };
    },
  },
  "a fair scheduler's agents and apps": {
    steps: 1_000_000,
    setUp() {
      const scheduler = new FairScheduler();
      const reuse = [];
      return (i) => {
        scheduler.addAgent(`a${i}`, AGENT);
        scheduler.addApp(`app${i}`, `queue${i % 5}`);
        scheduler.request(`app${i}`, new Demand("cpus:1;ports:1"), 2);
        scheduler.heartbeat(`a${i}`, reuse);
        if (i < 50) return;
        scheduler.removeApp(`app${i - 50}`);
        scheduler.removeAgent(`a${i - 50}`);
      };
    },
  },
  "an offer pool's offers, agents and roles": {
    steps: 1_000_000,
    setUp() {
      const pool = new OfferPool();
      const demand = new Demand("cpus:1", { constraints: [ONE_A_HOST] });
      return (i) => {
        pool.add(
          offerOf(`o${i}`, `a${i}`, [scalar("cpus", 2, { allocation_info: { role: `role${i}` } })], {
            role: `role${i}`,
          }),
        );
        const placement = pool.place(demand);
        pool.settle();
        pool.release(placement);
      };
    },
  },
};
