import assert from "node:assert/strict";
import { fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
import { Resources } from "../../src/index.js";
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

  test("an inherited role is absent, so the default role applies", () => {
    const decoded = camelCase.decode(ENCODERS.protobufjs({ name: "cpus", type: "SCALAR", scalar: { value: 1 } }));
    assert.equal(decoded.role, "*");
    assert.ok(Resources.from(decoded, "eng").equals("cpus(eng):1"));
  });
});
