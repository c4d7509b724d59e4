// Just enough of a Kubernetes API server for the official client's informers: discovery, lists and watches.
import { once } from "node:events";
import { createServer } from "node:http";

const KINDS_BY_VERSION = {
  v1: ["Node", "Pod", "Namespace", "PersistentVolumeClaim", "PersistentVolume", "LimitRange"],
  "storage.k8s.io/v1": ["StorageClass", "CSINode"],
  "node.k8s.io/v1": ["RuntimeClass"],
  "resource.k8s.io/v1": ["DeviceClass"],
};
const NAMESPACED = ["Pod", "PersistentVolumeClaim", "LimitRange"];

const pluralOf = (kind) => kind.toLowerCase() + (kind.endsWith("s") ? "es" : "s");
const keyOf = ({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name}`;

export class MockApiServer {
  /** Called after a kind has been listed. */
  onList = () => {};
  /** The kinds that it answers with 403. */
  forbidden = new Set();
  #objects = new Map();
  #events = [];
  #watches = new Map();
  /** A watch from before this version gets 410 Gone. */
  #oldest = 0;
  #server = createServer((request, response) => this.#answer(new URL(request.url, "http://mock"), response));

  constructor(objects) {
    for (const object of objects) this.change("ADDED", object);
  }

  get objects() {
    return [...this.#objects.values()];
  }

  /** Returns its address. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  change(type, given) {
    const object = { ...given, metadata: { ...given.metadata, resourceVersion: String(this.#events.length + 1) } };
    if (type === "DELETED") this.#objects.delete(keyOf(object));
    else this.#objects.set(keyOf(object), object);
    this.#events.push({ type, object });
    this.#watches.get(object.kind)?.write(`${JSON.stringify({ type, object })}\n`);
  }

  /** Cuts the kind's watch, and forgets the changes made meanwhile, so that the client has to list again. */
  interrupt(kind, meanwhile) {
    this.#watches.get(kind).destroy();
    this.#watches.delete(kind);
    meanwhile();
    this.#oldest = this.#events.length;
  }

  #answer({ pathname, searchParams }, response) {
    const send = (code, body) =>
      response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
    for (const [apiVersion, kinds] of Object.entries(KINDS_BY_VERSION)) {
      const root = `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}`;
      if (pathname === root) {
        const resources = kinds.map((kind) => ({ kind, name: pluralOf(kind), namespaced: NAMESPACED.includes(kind) }));
        return send(200, { kind: "APIResourceList", apiVersion: "v1", groupVersion: apiVersion, resources });
      }
      const kind = kinds.find((one) => pathname === `${root}/${pluralOf(one)}`);
      if (kind === undefined) continue;
      if (this.forbidden.has(kind)) return send(403, { kind: "Status", code: 403, message: `${kind} is forbidden` });
      if (searchParams.has("watch")) return this.#watch(kind, Number(searchParams.get("resourceVersion")), response);
      // As from a real server, the items have no kind.
      const items = this.objects.filter((one) => one.kind === kind).map((one) => ({ ...one, kind: undefined }));
      send(200, { apiVersion, kind: `${kind}List`, metadata: { resourceVersion: String(this.#events.length) }, items });
      return this.onList(kind);
    }
    send(404, { kind: "Status", code: 404 });
  }

  #watch(kind, since, response) {
    response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
    if (since < this.#oldest) {
      return response.end(
        `${JSON.stringify({ type: "ERROR", object: { kind: "Status", code: 410, metadata: {} } })}\n`,
      );
    }
    for (const event of this.#events.slice(since)) {
      if (event.object.kind === kind) response.write(`${JSON.stringify(event)}\n`);
    }
    this.#watches.set(kind, response);
  }
}
