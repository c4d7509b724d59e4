// The parts of the Mesos v1 protocol that the tests need, loaded into both protobuf libraries.
import { create, createFileRegistry } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import protobuf from "protobufjs";

// A field is "type name=number". "!" marks a required one, and "*" a repeated one.
const MESSAGES = {
  Id: "string! value=1",
  Empty: "",
  Scalar: "double! value=1",
  Range: "uint64! begin=1, uint64! end=2",
  Ranges: "Range* range=1",
  Set: "string* item=1",
  Label: "string! key=1, string value=2",
  Labels: "Label* labels=1",
  Allocation: "string role=1",
  Reservation: "string principal=1, Labels labels=2, string role=3, ReservationType type=4",
  Persistence: "string! id=1, string principal=2",
  Volume: "string! container_path=1, string host_path=2, Mode! mode=3",
  Root: "string root=1",
  Source:
    "SourceType! type=1, Root path=2, Root mount=3, string id=4, Labels metadata=5, string profile=6, string vendor=7",
  Disk: "Persistence persistence=1, Volume volume=2, Source source=3",
  Resource: `string! name=1, ValueType! type=2, Scalar scalar=3, Ranges ranges=4, Set set=5, string role=6, Disk disk=7,
    Reservation reservation=8, Empty revocable=9, Empty shared=10, Allocation allocation_info=11, Id provider_id=12,
    Reservation* reservations=13`,
  Attribute: "string! name=1, ValueType! type=2, Scalar scalar=3, Ranges ranges=4, Id text=5, Set set=6",
  Offer: `Id! id=1, Id! framework_id=2, Id! agent_id=3, string! hostname=4, Resource* resources=5, Attribute* attributes=7,
    Allocation allocation_info=10`,
  Offers: "Offer* offers=1",
  Event: "EventType type=1, Offers offers=3",
  Command: "string value=3",
  Task: "string! name=1, Id! task_id=2, Id! agent_id=3, Resource* resources=4, Command command=7",
  Launch: "Task* task_infos=1",
  Operation: "OperationType type=1, Launch launch=2",
  Accept: "Id* offer_ids=1, Operation* operations=2",
  Decline: "Id* offer_ids=1",
  Call: "Id framework_id=1, CallType type=2, Accept accept=4, Decline decline=5",
};

const ENUMS = {
  ValueType: { SCALAR: 0, RANGES: 1, SET: 2, TEXT: 3 },
  ReservationType: { UNKNOWN: 0, STATIC: 1, DYNAMIC: 2 },
  Mode: { RW: 1, RO: 2 },
  SourceType: { UNKNOWN_SOURCE: 0, PATH: 1, MOUNT: 2, BLOCK: 3, RAW: 4 },
  EventType: { UNKNOWN_EVENT: 0, SUBSCRIBED: 1, OFFERS: 2, HEARTBEAT: 8 },
  OperationType: { UNKNOWN_OPERATION: 0, LAUNCH: 1 },
  CallType: { UNKNOWN_CALL: 0, ACCEPT: 3, DECLINE: 4 },
};

function fieldsOf(message) {
  return Array.from(MESSAGES[message].matchAll(/(\w+)([!*]?) (\w+)=(\d+)/g), ([, type, mark, name, number]) => ({
    type,
    name,
    number: Number(number),
    rule: ["", "!", "*"].indexOf(mark),
    defaultValue: message === "Resource" && name === "role" ? "*" : undefined,
  }));
}

export function protobufjsTypes(keepCase) {
  const fieldText = ({ rule, type, name, number, defaultValue }) =>
    `${["optional", "required", "repeated"][rule]} ${type} ${name} = ${number}${defaultValue ? ` [default = "*"]` : ""};`;
  const messages = Object.keys(MESSAGES).map(
    (name) => `message ${name} { ${fieldsOf(name).map(fieldText).join(" ")} }`,
  );
  const enums = Object.entries(ENUMS).map(
    ([name, values]) =>
      `enum ${name} { ${Object.entries(values)
        .map((pair) => `${pair.join(" = ")};`)
        .join(" ")} }`,
  );
  return protobuf.parse([`syntax = "proto2";`, ...enums, ...messages].join("\n"), { keepCase }).root;
}

export function protobufEsTypes() {
  const fieldOf = ({ type, rule, ...field }) => ({
    ...field,
    label: rule + 1,
    jsonName: field.name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
    type: { double: 1, uint64: 4, string: 9 }[type] ?? (type in ENUMS ? 14 : 11),
    typeName: /^[A-Z]/.test(type) ? `.${type}` : undefined,
  });
  const file = create(FileDescriptorProtoSchema, {
    name: "mesos.proto",
    syntax: "proto2",
    messageType: Object.keys(MESSAGES).map((name) => ({ name, field: fieldsOf(name).map(fieldOf) })),
    enumType: Object.entries(ENUMS).map(([name, values]) => ({
      name,
      value: Object.entries(values).map(([name, number]) => ({ name, number })),
    })),
  });
  return createFileRegistry(file, () => undefined);
}
