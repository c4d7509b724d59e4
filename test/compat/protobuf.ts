// Everything that we read, as each protobuf library really decodes it, must mean what Mesos's own JSON does.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary, toJson } from "@bufbuild/protobuf";
import { buildSync } from "esbuild";
import { mountDisk, offerOf, ranges, reservedFor, scalar, volume } from "../support/builders.js";
import { protobufEsTypes, protobufjsTypes, protoText } from "../support/mesos-schema.js";
import { describe } from "../support/suite.js";
import { FOLDER, requireInstalled } from "./installed.js";

const { Allocator, Demand, OfferPool, readAgents, Resources } = requireInstalled("resource-math");

const cwd = join(FOLDER, "node_modules/.generated");
mkdirSync(join(cwd, "strings"), { recursive: true });
writeFileSync(join(cwd, "mesos.proto"), protoText());

/** 3.20 is the last protoc that writes google-protobuf's JavaScript by itself. */
function installedProtoc() {
  const prefix = join(FOLDER, "node_modules/.protoc");
  const args = ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", "libprotobuf=3.20"];
  if (!existsSync(prefix)) execFileSync("micromamba", args, { stdio: "inherit" });
  return join(prefix, "bin/protoc");
}

function protoc(...args) {
  execFileSync(process.env.PROTOC ?? installedProtoc(), [...args, "mesos.proto"], { cwd, stdio: "inherit" });
}

function tsProto(folder, ...options) {
  protoc("--plugin=../.bin/protoc-gen-ts_proto", `--ts_proto_out=${folder}`, ...options);
  const outfile = join(cwd, folder, "mesos.cjs");
  buildSync({ entryPoints: [join(cwd, folder, "mesos.ts")], outfile, format: "cjs" });
  return requireInstalled(outfile);
}

protoc("--js_out=import_style=commonjs,binary:.");
const google = requireInstalled(join(cwd, "mesos_pb.js"));
const [ts, tsStrings] = [tsProto("."), tsProto("strings", "--ts_proto_opt=forceLong=string")];
const [snakeCase, camelCase, es] = [protobufjsTypes(true), protobufjsTypes(false), protobufEsTypes()];
const protobufjs = (type, bytes) => camelCase.lookupType(type).decode(bytes);

const DECODERS = {
  "google-protobuf's toObject": (type, bytes) => google[type].deserializeBinary(bytes).toObject(),
  "ts-proto": (type, bytes) => ts[type].decode(bytes),
  "ts-proto with forceLong=string": (type, bytes) => tsStrings[type].decode(bytes),
  protobufjs,
  "protobufjs with keepCase": (type, bytes) => snakeCase.lookupType(type).decode(bytes),
  "protobufjs's toJSON": (type, bytes) => protobufjs(type, bytes).toJSON(),
  "protobufjs's toObject with defaults": (type, bytes) =>
    camelCase.lookupType(type).toObject(protobufjs(type, bytes), { defaults: true }),
  "protobuf-es": (type, bytes) => fromBinary(es.getMessage(type), bytes),
  "protobuf-es's toJson": (type, bytes) => toJson(es.getMessage(type), fromBinary(es.getMessage(type), bytes)),
};

function encode(type, json) {
  const message = snakeCase.lookupType(type);
  return message.encode(message.fromObject(json)).finish();
}

const DB = reservedFor("db");
const RESOURCES = [
  scalar("cpus", 4),
  scalar("gpus", 0),
  scalar("cpus", 2, { revocable: {} }),
  scalar("cpus", 1, { role: "db" }),
  scalar("mem", 64, { role: "db", reservation: {} }),
  scalar("mem", 32, { role: "db", reservation: { principal: "ops", labels: { labels: [{ key: "bare" }] } } }),
  scalar("mem", 16, reservedFor("db", "label")),
  scalar("mem", 8, { reservations: [{ type: "STATIC", role: "db" }, ...reservedFor("db/x").reservations] }),
  ranges("ports", [[0, 0], [2, 9]]), // prettier-ignore
  ranges("ports", [[31000, 32000]], DB),
  { name: "zones", type: "SET", set: { item: ["a", "b"] } },
  scalar("disk", 100, DB),
  mountDisk("/a", 50),
  scalar("disk", 9, { disk: { source: { type: "RAW", profile: "fast" } }, provider_id: { value: "p" } }),
  scalar("disk", 7, { disk: { source: { type: "PATH", path: {} } } }),
  volume("v", 8, DB),
  volume("s", 8, { ...DB, shared: {} }),
];

const OPERATIONS = [
  { type: "RESERVE", reserve: { resources: [scalar("cpus", 1, DB), ranges("ports", [[2, 3]], DB)] } },
  {
    type: "RESERVE",
    reserve: { source: [scalar("disk", 1, DB)], resources: [scalar("disk", 1, reservedFor("db", "l"))] },
  },
  { type: "UNRESERVE", unreserve: { resources: [ranges("ports", [[31000, 31001]], DB)] } },
  { type: "CREATE", create: { volumes: [volume("new", 4, DB)] } },
  { type: "DESTROY", destroy: { volumes: [volume("v", 8, DB)] } },
  { type: "GROW_VOLUME", grow_volume: { volume: volume("v", 8, DB), addition: scalar("disk", 2, DB) } },
  { type: "SHRINK_VOLUME", shrink_volume: { volume: volume("v", 8, DB), subtract: { value: 2 } } },
];

const HOST = {
  attributes: [
    { name: "pool", type: "TEXT", text: { value: "red" } },
    { name: "pool", type: "TEXT", text: { value: "blue" } },
    { name: "rack", type: "SCALAR", scalar: { value: 0 } },
    { name: "slots", type: "RANGES", ranges: { range: [{ begin: 0, end: 3 }] } },
    { name: "tags", type: "SET", set: { item: ["x", "y"] } },
  ],
  domain: { fault_domain: { region: { name: "west" }, zone: { name: "west-1" } } },
};

const ALLOCATED = RESOURCES.map((resource) => ({ ...resource, allocation_info: { role: "db" } }));
const OFFERS = [
  { ...offerOf("draining", "a", [scalar("cpus", 64)]), unavailability: { start: { nanoseconds: 1e9 } } },
  { ...offerOf("full", "b", ALLOCATED, { role: "db" }), ...HOST },
  offerOf("plain", "c", [scalar("cpus", 1), ranges("ports", [[0, 1]])]),
  offerOf("empty", "d", []),
];

const infoOf = (id) => ({ id: { value: id }, hostname: `${id}.example`, resources: [scalar("cpus", 4)], ...HOST });
const taskOf = (state) => ({ agent_id: { value: "recovered" }, state, resources: [scalar("cpus", 1)] });
const GET_STATE = {
  get_agents: {
    agents: [
      { agent_info: infoOf("busy"), active: true, total_resources: RESOURCES, allocated_resources: ALLOCATED.slice(4) },
      { agent_info: infoOf("away"), active: false },
    ],
    recovered_agents: [infoOf("recovered")],
  },
  get_tasks: { tasks: ["TASK_STAGING", "TASK_STARTING", "TASK_RUNNING", "TASK_FINISHED"].map(taskOf) },
};

function placeAll(offers) {
  const pool = new OfferPool();
  pool.add(offers);
  const constraints = [
    { attribute: "pool", in: ["blue"] },
    { attribute: "@zone", in: ["west-1"] },
  ];
  const demands = [new Demand("cpus:2;mem:60;ports:2;zones:1", { constraints }), new Demand("cpus:1;ports:1")];
  const placed = [...demands, new Demand("cpus:32")].map((demand) => pool.place(demand)?.resources);
  return [placed, [..."abcd"].map((id) => pool.attributes(id)), pool.settle().decline];
}

function offersAfter(setUp) {
  const allocator = new Allocator({ agentOrder: "added" });
  ["cpus:1", "cpus:2;gpus:1", RESOURCES].forEach((total, i) => allocator.addAgent(`a${i}`, total));
  setUp(allocator);
  return allocator.allocate();
}

function applyAsFramework(operation) {
  const allocator = new Allocator();
  allocator.addAgent("a", RESOURCES);
  allocator.addFramework("f", { roles: ["db"] });
  return allocator.apply(allocator.allocate()[0], operation);
}

const subscribe = (info) => offersAfter((allocator) => allocator.addFramework("f", info));
const underQuota = (quota) =>
  offersAfter((allocator) => (allocator.addFramework("f", { roles: ["web"] }), allocator.setQuota("web", quota)));
const twoCpus = { min_allocatable_resources: { quantities: [{ quantities: { cpus: { value: 2 } } }] } };

/** What is tested: a type, messages of that type, and a use of one. */
const USES = {
  resources: ["Resource", [...RESOURCES, ...ALLOCATED], (resource) => Resources.from([resource])],
  "a lone resource": ["Resource", RESOURCES, (resource) => Resources.from(resource)],
  operations: ["Operation", OPERATIONS, (operation) => Resources.from(RESOURCES).apply(operation)],
  "an allocator's operations": ["Operation", OPERATIONS, applyAsFramework],
  offers: ["Offer", OFFERS, placeAll],
  "lists of offers": ["Offers", [{ offers: OFFERS }], placeAll],
  events: ["Event", [OFFERS, []].map((offers) => ({ type: "OFFERS", offers: { offers } })), placeAll],
  responses: [
    "Response",
    [
      { type: "GET_STATE", get_state: GET_STATE },
      { type: "GET_AGENTS", get_agents: GET_STATE.get_agents },
      { type: "GET_AGENTS", get_agents: {} },
    ],
    readAgents,
  ],
  "the operator's SUBSCRIBED": [
    "MasterEvent",
    [{ type: "SUBSCRIBED", subscribed: { get_state: GET_STATE } }],
    readAgents,
  ],
  "a FrameworkInfo": [
    "FrameworkInfo",
    [
      {},
      { role: "db", capabilities: [{ type: "REVOCABLE_RESOURCES" }] },
      {
        roles: ["db/x"],
        capabilities: ["MULTI_ROLE", "GPU_RESOURCES", "RESERVATION_REFINEMENT"].map((type) => ({ type })),
      },
      { roles: ["db"], capabilities: [{ type: "MULTI_ROLE" }], offer_filters: { db: twoCpus } },
    ].map((info) => ({ user: "root", name: "framework", ...info })),
    subscribe,
  ],
  "a QuotaConfig": [
    "QuotaConfig",
    [
      { role: "web", guarantees: { cpus: { value: 2 } }, limits: { cpus: { value: 3 }, disk: { value: 0 } } },
      { role: "web" },
    ],
    underQuota,
  ],
};

for (const [library, decode] of Object.entries(DECODERS)) {
  describe(library, (test) => {
    for (const [name, [type, messages, use]] of Object.entries(USES)) {
      test(name, () => {
        for (const json of messages) {
          assert.equal(JSON.stringify(use(decode(type, encode(type, json)))), JSON.stringify(use(json)));
        }
      });
    }
  });
}

describe("protobuf libraries", (test) => {
  test("Mesos's own JSON, which they are compared with, is read as it should be", () => {
    const [placed, attributes, declined] = placeAll(OFFERS);
    assert.deepEqual(
      [placed.map(Boolean), attributes[1].pool, declined.includes("empty")],
      [[true, true, false], ["red", "blue"], true],
    );
    const agents = readAgents({ get_state: GET_STATE }).map(
      ({ active, used }) => `${active} ${used.cpus()} ${used.mem()}`,
    );
    assert.deepEqual(agents, ["true undefined 120", "false undefined undefined", "false 3 undefined"]);
  });

  test("ts-proto's toJSON, which leaves out required fields, is refused", () => {
    const json = ts.Resource.toJSON(ts.Resource.decode(encode("Resource", scalar("cpus", 1))));
    assert.throws(() => Resources.from([json]), /type is missing/);
  });

  test("a google-protobuf message itself is refused, and never read as empty", () => {
    for (const [type, [json], use] of Object.values(USES)) {
      assert.throws(() => use(google[type].deserializeBinary(encode(type, json))), /toObject/, type);
    }
  });
});
