import assert from "node:assert/strict";
import { fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { Allocator, Resources } from "../../src/index.js";
import { readLines } from "../support/checks.js";
import { protobufEsTypes, protobufjsTypes } from "../support/mesos-schema.js";
import { describe } from "../support/suite.js";

const cases = readLines("test/mesos/resources/protobuf.jsonl").map(({ args, want }) => ({
  json: Resources.from(args[0]).toJSON(),
  bytes: Buffer.from(want, "base64"),
}));
const snakeCase = protobufjsTypes(true).lookupType("Resource");
const camelCase = protobufjsTypes(false).lookupType("Resource");
const schema = protobufEsTypes().getMessage("Resource");

const DECODERS = {
  protobufjs: (bytes) => camelCase.decode(bytes),
  "protobufjs with keepCase": (bytes) => snakeCase.decode(bytes),
  "protobufjs toJSON": (bytes) => camelCase.decode(bytes).toJSON(),
  "protobufjs toObject": (bytes) => camelCase.toObject(camelCase.decode(bytes), { arrays: true }),
  "protobuf-es": (bytes) => fromBinary(schema, bytes),
  "protobuf-es toJson": (bytes) => toJson(schema, fromBinary(schema, bytes)),
};

const ENCODERS = {
  protobufjs: (json) => snakeCase.encode(snakeCase.fromObject(json)).finish(),
  "protobuf-es": (json) => toBinary(schema, fromJson(schema, json)),
};

describe("protobuf libraries", (test) => {
  for (const [name, decode] of Object.entries(DECODERS)) {
    test(`reads what ${name} decodes`, () => {
      assert.ok(cases.length > 100);
      for (const { json, bytes } of cases) assert.deepEqual(Resources.from(decode(bytes)).toJSON(), json);
    });
  }

  for (const [name, encode] of Object.entries(ENCODERS)) {
    test(`${name} accepts both formats that we write`, () => {
      for (const { json } of cases) {
        const isRefined = json.some(({ reservations }) => reservations?.length > 1);
        const value = Resources.from(json);
        for (const written of isRefined ? [json] : [json, value.toLegacyJSON()]) {
          const decoded = Resources.from(written.map((entry) => camelCase.decode(encode(entry))));
          assert.deepEqual(written === json ? decoded.toJSON() : decoded.toLegacyJSON(), written);
        }
      }
    });
  }

  test("where a library writes out every default, empty text is absent; in Mesos's JSON it is kept", () => {
    const labels = (list) => ({ [list]: [{ key: "", value: "" }] });
    const filled = {
      name: "disk",
      type: 0,
      scalar: { value: 1 },
      role: "*",
      reservationsList: [{ type: 2, role: "db", principal: "", labels: labels("labelsList") }],
      allocationInfo: { role: "" },
      disk: {
        persistence: { id: "v", principal: "" },
        volume: { containerPath: "d", hostPath: "", mode: 1 },
        source: { type: 1, path: { root: "" }, id: "", metadata: labels("labelsList"), profile: "", vendor: "" },
      },
    };
    const bare = { labels: [{ key: "" }] };
    const json = {
      name: "disk",
      type: "SCALAR",
      scalar: { value: 1 },
      reservations: [{ type: "DYNAMIC", role: "db", labels: bare }],
      allocation_info: {},
      disk: {
        persistence: { id: "v" },
        volume: { container_path: "d", mode: "RW" },
        source: { type: "PATH", path: {}, metadata: bare },
      },
    };
    assert.deepEqual(Resources.from(filled).toJSON(), [json]);
    const reservations = [{ type: "DYNAMIC", role: "db", principal: "", labels: labels("labels") }];
    assert.deepEqual(Resources.from({ ...json, reservations }).toJSON()[0].reservations, reservations);
    const legacy = { name: "cpus", type: 0, scalar: { value: 1 }, role: "db", reservations: [] };
    const cpus = Resources.from({ ...legacy, reservation: { type: 0, role: "", principal: "" } });
    assert.equal(String(cpus), "cpus(reservations: [(DYNAMIC,db)]):1");
  });

  test("a library's bookkeeping is no unknown setting", () => {
    const allocator = new Allocator();
    allocator.addFramework("f", { $typeName: "mesos.v1.FrameworkInfo", user: "u", name: "n", rolesList: ["a"] });
    assert.deepEqual(Object.keys(allocator.metrics().roles), ["a"]);
  });

  test("an inherited role is absent, so the default role applies", () => {
    const decoded = camelCase.decode(ENCODERS.protobufjs({ name: "cpus", type: "SCALAR", scalar: { value: 1 } }));
    assert.equal(decoded.role, "*");
    assert.ok(Resources.from(decoded, "eng").equals("cpus(eng):1"));
  });
});
