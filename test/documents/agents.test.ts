import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Cluster, Demand, readAgents, Resources } from "../../src/index.js";
import { ranges, reservedFor, scalar } from "../support/builders.js";
import { hasReal, readLines, REAL, refuses, same } from "../support/checks.js";
import { describe } from "../support/suite.js";

const real = (file) =>
  readAgents(
    file.endsWith(".ndjson") ? readLines(`${REAL}/${file}`)[0] : JSON.parse(readFileSync(`${REAL}/${file}`, "utf8")),
  );
const freeOf = ({ total, used }) => total.minus(used);
const FLAT = { id: "a", hostname: "h", resources: { cpus: 4, cpus_revocable: 2, ports: "[1-10]" } };

describe("readAgents", (test) => {
  test("flat reservations count once, and flat usage is matched to them", () => {
    const reserved_resources = { eng: { cpus: 1, ports: "[1-2]" } };
    const used_resources = { cpus: 1.5, cpus_revocable: 1, ports: "[2-3]" };
    const [agent] = readAgents({ slaves: [{ ...FLAT, reserved_resources, used_resources, attributes: { rack: 3 } }] });
    same(agent.total.nonRevocable(), "cpus:3;cpus(eng):1;ports(eng):[1-2];ports:[3-10]");
    same(freeOf(agent), Resources.parse("cpus:2.5;ports(eng):[1];ports:[4-10]").plus({ cpus_revocable: 1 }));
    assert.deepEqual([agent.id, agent.hostname, agent.active, agent.attributes], ["a", "h", true, { rack: "3" }]);
  });

  test("full fields win over flat ones", () => {
    const reserved = scalar("cpus", 1, reservedFor("eng", "label"));
    const full = {
      reserved_resources: { eng: { cpus: 1 } },
      reserved_resources_full: { eng: [reserved] },
      unreserved_resources_full: [scalar("cpus", 3)],
      used_resources: { cpus: 1 },
      used_resources_full: [scalar("cpus", 1, { allocation_info: { role: "eng" } })],
    };
    same(freeOf(readAgents({ slaves: [{ ...FLAT, ...full }] })[0]), [scalar("cpus", 2), reserved]);
  });

  test("what an ACL keeps out of the lists still counts, in the total and in what is used", () => {
    const flat = {
      ...FLAT,
      resources: { cpus: 8, ports: "[1-10]" },
      used_resources: { cpus: 6, ports: "[9-9]" },
      unreserved_resources: { cpus: 2, ports: "[1-8]" },
      reserved_resources: { eng: { cpus: 1 } },
    };
    const labelled = scalar("cpus", 1, reservedFor("eng", "label"));
    const full = {
      unreserved_resources_full: [scalar("cpus", 2), ranges("ports", [[1, 8]])],
      reserved_resources_full: { eng: [labelled] },
      used_resources_full: [scalar("cpus", 1)],
    };
    const [summary, detailed] = readAgents({ slaves: [flat, { ...flat, ...full }] });
    same(summary.total, "cpus:7;cpus(eng):1;ports:[1-10]");
    same(freeOf(summary), "cpus:2;ports:[1-8,10]");
    same(detailed.total, Resources.from("cpus:7;ports:[1-10]").plus(labelled));
    same(freeOf(detailed), Resources.from("cpus:1;ports:[1-8,10]").plus(labelled));
  });

  test("a fault domain and every value of a repeated attribute reach constraints", () => {
    const attributes = ["red", "blue"].map((value) => ({ name: "pool", type: "TEXT", text: { value } }));
    const domain = { fault_domain: { region: { name: "west" }, zone: { name: "west-1" } } };
    const agent_info = { id: "a", hostname: "h", resources: [scalar("cpus", 1)], attributes, domain };
    const [agent] = readAgents({ agents: [{ agent_info, active: true }] });
    assert.deepEqual(agent.attributes, { pool: ["red", "blue"], "@region": "west", "@zone": "west-1" });
    const cluster = new Cluster();
    cluster.addAgent(agent.id, agent.total, { attributes: agent.attributes });
    const constraints = [
      { attribute: "pool", in: ["blue"] },
      { attribute: "@zone", in: ["west-1"] },
    ];
    assert.ok(cluster.place(new Demand("cpus:1", { constraints })));
  });

  test("an agent that an operator has deactivated is not active", () => {
    assert.equal(readAgents({ slaves: [{ ...FLAT, active: true, deactivated: true }] })[0].active, false);
  });

  test("without used_resources, the tasks that have not ended are summed", () => {
    const task = (state, port) => ({ slave_id: "a", state, resources: { cpus: 1, ports: `[${port}-${port}]` } });
    const tasks = [task("TASK_RUNNING", 1), task("TASK_STAGING", 2), task("TASK_FINISHED", 3)];
    same(readAgents({ slaves: [FLAT], frameworks: [{ tasks }] })[0].used, "cpus:2;ports:[1-2]");
  });

  test("every operator document, with recovered agents not active", () => {
    const info = (id) => ({ id: { value: id }, hostname: id, resources: [ranges("ports", [[1, 2]])] });
    const get_agents = { agents: [{ agent_info: info("a"), active: true }], recovered_agents: [info("b")] };
    const tasks = [
      { agent_id: { value: "b" }, state: "TASK_RUNNING", resources: [ranges("ports", [[1, 1]], reservedFor("eng"))] },
    ];
    const get_state = { get_agents, get_tasks: { tasks } };
    for (const document of [
      { type: "GET_AGENTS", get_agents },
      { type: "GET_STATE", get_state },
      { subscribed: { get_state } },
      get_agents,
    ]) {
      assert.deepEqual(
        readAgents(document).map(({ id, active }) => [id, active]),
        [
          ["a", true],
          ["b", false],
        ],
      );
    }
    same(freeOf(readAgents({ get_state })[1]), "ports:[2]");
    assert.deepEqual(readAgents({ type: "GET_AGENTS", get_agents: {} }), []);
  });

  test("an agent that is listed as both live and recovered is given once, as the live one", () => {
    const info = (id, cpus) => ({ id: { value: id }, hostname: id, resources: [scalar("cpus", cpus)] });
    const recovered = [info("a", 1), info("b", 1)];
    for (const document of [
      { slaves: [info("a", 2)], recovered_slaves: recovered },
      { agents: [{ agent_info: info("a", 2) }], recovered_agents: recovered },
    ]) {
      const agents = readAgents(document).map(({ id, active, total }) => `${id} ${active} ${total}`);
      assert.deepEqual(agents, ["a true cpus:2", "b false cpus:1"]);
    }
  });

  test("a document of an unknown kind is an error", () => {
    const others = [
      {},
      [],
      null,
      "{}",
      { type: "HEARTBEAT" },
      { frameworks: [] },
      { subscribed: { framework_id: { value: "f" } } },
    ];
    for (const document of others) refuses(() => readAgents(document), "UNKNOWN_DOCUMENT");
    refuses(() => readAgents({ slaves: [{ hostname: "h" }] }), "INVALID_RESOURCE", /agent 0: id is missing/);
  });

  test.if(hasReal, "every real dump is read, and no port in use is free", () => {
    const counts = {
      "mesos-0.19.1-master-state.json": 4,
      "mesos-0.22.0-master-state.trimmed.json": 6,
      "dcos-state-summary.json": 6,
      "mesos-1.4.1-slaves.json": 1,
      "mesos-1.9.1-master-state.json": 5,
      "mesos-1.5.0-operator-subscribe.ndjson": 2,
      "mesos-1.9.0-operator-subscribe.ndjson": 1,
    };
    for (const [file, count] of Object.entries(counts)) {
      assert.equal(real(file).length, count, file);
      for (const agent of real(file))
        assert.ok(
          !freeOf(agent)
            .ports()
            .overlaps(agent.used.ports() ?? []),
          file,
        );
    }
    assert.equal(Resources.parse(readFileSync(`${REAL}/dcos-agent-resources.json`, "utf8")).ports().size, 30969);
  });

  test.if(hasReal, "real figures", () => {
    assert.equal(freeOf(real("mesos-1.4.1-slaves.json")[0]).cpus(), 0.2);
    const old = real("mesos-0.22.0-master-state.trimmed.json");
    assert.deepEqual(
      ["used", "total"].map((part) => Resources.sum(old.map((agent) => agent[part])).cpus()),
      [141.11, 240],
    );
    const [cassandra] = real("dcos-state-summary.json");
    assert.deepEqual([cassandra.total.cpus(), cassandra.total.reserved().cpus(), freeOf(cassandra).cpus()], [4, 1, 3]);
    for (const { total, used } of real("mesos-1.5.0-operator-subscribe.ndjson"))
      assert.ok(total.contains(used) && !used.isEmpty());
  });
});
