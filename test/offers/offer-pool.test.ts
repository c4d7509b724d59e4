import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Demand, OfferPool } from "../../src/index.js";
import { offerOf, reservedFor, scalar, volume } from "../support/builders.js";
import { hasReal, REAL, refuses } from "../support/checks.js";
import { protobufjsTypes } from "../support/mesos-schema.js";
import { describe } from "../support/suite.js";

let serial = 0;
const offer = (agentId, rack = "1", role = undefined) =>
  offerOf(`o${serial++}`, agentId, [scalar("cpus", 2)], { role, attributes: { rack } });

/** A store whose saves end when the test says so. */
function slowStore() {
  const calls = [];
  const saveAttributes = (hosts) =>
    new Promise((resolve, reject) =>
      calls.push({ hosts: hosts.map((h) => `${h.agentId}=${h.attributes.rack}`).join(), resolve, reject }),
    );
  return { calls, saveAttributes };
}

function* records(bytes) {
  for (let at = 0; at < bytes.length;) {
    const start = bytes.indexOf("\n", at) + 1;
    at = start + Number(bytes.toString("latin1", at, start));
    yield bytes.subarray(start, at);
  }
}

describe("OfferPool", (test) => {
  test.if(hasReal, "takes all 27 real OFFERS events, and a second delivery adds nothing", () => {
    const type = protobufjsTypes(false).lookupType("Event");
    const events = Array.from(records(readFileSync(`${REAL}/mesos-2015-scheduler-events.recordio`)), (bytes) =>
      type.decode(bytes),
    );
    const offerEvents = events.filter((event) => event.type === 2);
    assert.equal(offerEvents.length, 27);
    const pool = new OfferPool();
    for (const event of [...offerEvents, ...offerEvents]) pool.add(event);
    pool.release(pool.place(new Demand("cpus:1;mem:128;ports:2")));
    assert.deepEqual(
      pool.settle().decline,
      offerEvents.flatMap((event) => event.offers.offers.map(({ id }) => id.value)),
    );
  });

  test("an agent's offers for one role count as one, and for two roles as two", () => {
    const pool = new OfferPool();
    const offers = [offer("a", "1", "eng"), offer("a", "1", "ops"), offer("a", "1", "eng")];
    pool.add({ type: "OFFERS", offers });
    pool.add({ offers: { offers } });
    assert.equal(pool.place(new Demand("cpus:5")), undefined);
    const placement = pool.place(new Demand("cpus:3"));
    const [first, second, third] = offers.map(({ id }) => id.value);
    assert.deepEqual(pool.settle(), {
      accept: [{ agentId: "a", role: "eng", offerIds: [first, third], placements: [placement], operations: [] }],
      decline: [second],
    });
  });

  test("a malformed event adds none of its offers", () => {
    const pool = new OfferPool();
    refuses(
      () => pool.add([offer("a"), { ...offer("b"), agent_id: null }]),
      "INVALID_RESOURCE",
      /offer 1: agent_id is missing/,
    );
    refuses(() => pool.add([offer("a"), { ...offer("b"), resources: [scalar("cpus", -1)] }]), "INVALID_RESOURCE");
    refuses(() => pool.add([1, 2].map(() => ({ ...offer("a"), resources: [scalar("disk", 9e15)] }))), "OVERFLOW");
    refuses(() => pool.add({ type: "HEARTBEAT" }), "UNKNOWN_DOCUMENT");
    assert.deepEqual(
      [pool.attributes("a"), pool.settle(), pool.rescind("unknown")],
      [undefined, { accept: [], decline: [] }, []],
    );
  });

  test("an inverse offer is refused, as JSON or decoded, and an offer with the same window is not", () => {
    const pool = new OfferPool();
    const real = { ...offer("a"), unavailability: { start: { nanoseconds: 4e18 } } };
    const { id, agent_id, framework_id, unavailability, resources } = real;
    const inverse = { id, agent_id, framework_id, unavailability };
    const type = protobufjsTypes(true).lookupType("Offer");
    for (const wrong of [
      inverse,
      { ...inverse, resources },
      { ...inverse, agent_id: undefined },
      { id, agent_id, unavailability },
      { ...inverse, hostname: "", resourcesList: [] },
      type.fromObject(inverse),
    ])
      refuses(() => pool.add([offer("b"), wrong]), "UNKNOWN_DOCUMENT", /offer 1: .*inverse offer/);
    refuses(() => pool.add({ type: "INVERSE_OFFERS", inverse_offers: { inverse_offers: [] } }), "UNKNOWN_DOCUMENT");
    pool.add([real, { id: "by hand", agent_id, unavailability, resources }]);
    assert.deepEqual(pool.settle().decline, [id.value, "by hand"]);
  });

  test("a restored task counts for maxPerValue until it is released, once", () => {
    const pool = new OfferPool();
    const demand = new Demand("cpus:1", { constraints: [{ attribute: "rack", maxPerValue: 1 }] });
    const task = { agentId: "a", resources: "cpus:1", demand };
    refuses(() => pool.restore(task), "INVALID_ARGUMENT", /"rack" of agent "a" is not known/);
    const running = pool.restore({ ...task, attributes: "rack:1" });
    pool.add(offer("b"));
    assert.equal(pool.place(demand), undefined);
    pool.add(offer("a"));
    assert.equal(pool.place(demand), undefined);
    pool.release(running);
    refuses(() => pool.release(running), "NOT_HELD");
    assert.equal(pool.place(demand).agentId, "b");
  });

  test("only changed hosts are saved, later and in one batch", async () => {
    const { calls, saveAttributes } = slowStore();
    const pool = new OfferPool({
      saveAttributes,
      hosts: [{ agentId: "a", hostname: "a.example", attributes: { rack: "1" } }],
    });
    for (const agentId of "abc") pool.add(offer(agentId));
    assert.deepEqual([pool.attributes("b"), calls], [{ rack: "1" }, []]);
    await nextTurn();
    assert.deepEqual(
      calls.map(({ hosts }) => hosts),
      ["b=1,c=1"],
    );
  });

  test("a host that changes during a save is saved again, one call at a time", async () => {
    const { calls, saveAttributes } = slowStore();
    const pool = new OfferPool({ saveAttributes });
    pool.add(offer("a"));
    await nextTurn();
    let isFlushed = false;
    pool.flush().then(() => (isFlushed = true));
    pool.add(offer("a", "2"));
    await nextTurn();
    assert.equal(calls.length, 1);
    calls[0].resolve();
    await nextTurn();
    assert.deepEqual([calls[1].hosts, isFlushed], ["a=2", false]);
    calls[1].resolve();
    await nextTurn();
    assert.deepEqual([calls.length, isFlushed], [2, true]);
  });

  test("a failed save is no unhandled rejection, and its batch stays pending", async () => {
    const unhandled = [];
    const note = (reason) => unhandled.push(reason);
    process.on("unhandledRejection", note);
    const { calls, saveAttributes } = slowStore();
    const pool = new OfferPool({ saveAttributes, onSaveError() {} });
    pool.add(offer("a"));
    await nextTurn();
    calls[0].reject(new Error("disk full"));
    await nextTurn();
    const retry = assert.rejects(pool.flush(), /still full/);
    await nextTurn();
    calls[1].reject(new Error("still full"));
    await retry;
    pool.add(offer("b"));
    await nextTurn();
    process.off("unhandledRejection", note);
    assert.deepEqual([calls.map(({ hosts }) => hosts), unhandled], [["a=1", "a=1", "a=1,b=1"], []]);
  });

  test("a store that throws at once, or calls back in, corrupts nothing", async () => {
    const saved = [];
    const pool = new OfferPool({
      onSaveError() {},
      saveAttributes(hosts) {
        saved.push(hosts.map(({ agentId }) => agentId).join());
        hosts[0].attributes.rack = "changed";
        if (saved.length > 1) return;
        pool.add(offer("b"));
        throw new Error("at once");
      },
    });
    pool.add(offer("a"));
    await assert.rejects(pool.flush(), /at once/);
    await pool.flush();
    assert.deepEqual([saved, pool.attributes("a")], [["a", "a,b"], { rack: "1" }]);
  });

  test("a store that keeps failing is reported, and tried less and less often as offers come", async () => {
    let clock = 0;
    let isDown = true;
    const [tries, errors] = [[], []];
    const saveAttributes = () => void (tries.push(clock / 1000), isDown && assert.fail("down"));
    const pool = new OfferPool({
      now: () => clock,
      saveAttributes,
      onSaveError: ({ message }) => errors.push(message),
    });
    for (; clock <= 300_000; clock += 500) {
      isDown = clock < 180_000;
      pool.add(offer("a"));
      pool.settle();
      await nextTurn();
    }
    assert.deepEqual(tries, [0, 0.5, 1, 2, 4, 8, 16, 32, 64, 124, 184]);
    assert.deepEqual(errors, Array(10).fill("down"));
  });

  test("a failed save goes to console.error, as does the failure of its handler", async () => {
    const [logged, { error }] = [[], console];
    console.error = (_, { message }) => logged.push(message);
    for (const onSaveError of [undefined, async () => assert.fail("handler")]) {
      new OfferPool({ saveAttributes: () => assert.fail("store"), onSaveError }).add(offer("a"));
      await nextTurn();
    }
    console.error = error;
    assert.deepEqual(logged, ["store", "handler"]);
  });

  test("a host is saved again for a value that its record lacks, and not for numbers as text or order", async () => {
    const { calls, saveAttributes } = slowStore();
    const recordOf = (agentId, pool) => ({ agentId, hostname: agentId, attributes: { rack: "1", v: "1.5", pool } });
    const hosts = [recordOf("a", ["red", "blue"]), recordOf("b", "red"), recordOf("c", ["blue", "red"])];
    const pool = new OfferPool({ saveAttributes, hosts });
    for (const id of "abc") pool.add({ id, agent_id: id, attributes: "pool:red;v:1.50;pool:blue;rack:01" });
    await nextTurn();
    assert.deepEqual([calls.length, calls[0].hosts], [1, "b=1,c=1"]);
  });

  test("a demand's role picks the offer for that role, and an offer for no role lends its reservations", () => {
    const pool = new OfferPool();
    pool.add([offer("a", "1", "dev"), offer("b", "1", "prod")]);
    const prod = new Demand("cpus:2", { role: "prod" });
    assert.deepEqual([pool.explain(prod), pool.place(prod).agentId], [new Map([["other role", 1]]), "b"]);
    pool.add(offerOf("single", "c", [scalar("cpus", 4, { role: "eng" })]));
    assert.deepEqual(
      [pool.howMany(prod), String(pool.place(new Demand("cpus:3")).resources)],
      [0, "cpus(reservations: [(STATIC,eng)]):3"],
    );
    assert.deepEqual(pool.explain(prod, "gone"), new Map([["no offers", 1]]));
  });

  test("labelled entries and volumes are there for the first demand that can use them", () => {
    const own = reservedFor("db", "x");
    for (const options of [{ reserved: "any" }, { reserved: { labels: { id: "x" } } }, { volumes: ["v"] }]) {
      const pool = new OfferPool();
      const add = (id) => pool.add(offerOf(id, id, [scalar("mem", 1), scalar("cpus", 1, own), volume("v", 10, own)]));
      add("a");
      assert.equal(pool.place(new Demand("cpus:1")), undefined);
      const demand = new Demand(options.volumes ? {} : "cpus:1", options);
      assert.equal(pool.place(demand).agentId, "a");
      add("b");
      assert.equal(pool.place(demand).agentId, "b");
    }
  });

  test("by default it drains an agent from five minutes before its maintenance, by the wall clock", () => {
    const pool = new OfferPool();
    const inSeconds = (seconds) => ({
      nanoseconds: String((BigInt(Date.now()) + BigInt(seconds * 1000)) * 1_000_000n),
    });
    const minute = { nanoseconds: 60e9 };
    const windows = { over: [-120, minute], endless: [-120], soon: [240, minute], later: [360] };
    for (const [id, [start, duration]] of Object.entries(windows))
      pool.add({ ...offer(id), unavailability: { start: inSeconds(start), duration } });
    const demand = new Demand("cpus:2");
    assert.deepEqual(pool.explain(demand), new Map([["maintenance", 2]]));
    assert.deepEqual(
      [1, 2, 3].map(() => pool.place(demand)?.agentId),
      ["over", "later", undefined],
    );
  });

  test("reads offers as google-protobuf and ts-proto give them, with their fault domain", () => {
    const domain = { faultDomain: { region: { name: "eu" }, zone: { name: "eu-1" } } };
    const common = { id: { value: "o" }, agentId: { value: "a" }, hostname: "h", domain };
    const google = {
      ...common,
      resourcesList: [{ name: "cpus", type: 0, scalar: { value: 2 }, role: "*", reservationsList: [] }],
      attributesList: [
        { name: "n", type: 0, scalar: { value: 0 } },
        { name: "r", type: 1, ranges: { rangeList: [{ begin: 0, end: 2 }] } },
      ],
    };
    const tsProto = {
      ...common,
      allocationInfo: { role: "" },
      resources: [{ name: "cpus", type: 0, scalar: { value: 2 } }],
      attributes: [
        { name: "n", scalar: {} },
        { name: "r", type: "RANGES", ranges: { range: [{ begin: 0, end: 2 }] } },
      ],
    };
    for (const event of [
      { type: 2, offers: { offersList: [google] } },
      { type: 0, offers: { offers: [tsProto] } },
    ]) {
      const pool = new OfferPool();
      pool.add({ type: "OFFERS", offers: {} });
      pool.add(event);
      assert.deepEqual(pool.attributes("a"), { n: "0", r: "[0-2]", "@region": "eu", "@zone": "eu-1" });
      assert.equal(pool.howMany(new Demand("cpus:1", { role: "eng" })), 2);
    }
    refuses(() => new OfferPool().add({ type: 0 }), "UNKNOWN_DOCUMENT");
  });
});
