// Seeded Kubernetes objects with every rule of POD-RULES.md. The more nodes, the more apps, claims and volumes.
import * as k from "./kubernetes.js";

const ZONE = "topology.kubernetes.io/zone";
const OLD_ZONE = "failure-domain.beta.kubernetes.io/zone";
const DRIVERS = ["disk.csi", "file.csi"];

export function objectMakers(random, size) {
  const { pick, below, chance } = random;
  const some = (odds, ...choices) => Object.assign({}, ...random.some(choices, odds));
  const several = (make) => Array.from({ length: pick([1, 1, 2]) }, make);
  const [nodeName, claimName, volumeName] = ["n", "c", "v"].map((prefix) => () => prefix + below(size));
  const app = () => `app${below(2 + size / 40)}`;
  const zone = () => pick(["x", "y", "z"]);
  const namespace = () => pick(["default", "default", "default", "red"]);
  const storageClassName = () => pick(["fast", "fast", "local", "local", "now"]);
  const storage = () => ({ storage: `${1 + below(3)}Gi` });
  const requirement = (key, value) =>
    pick([
      { key, operator: pick(["In", "NotIn"]), values: several(value) },
      { key, operator: pick(["In", "NotIn"]), values: several(value) },
      { key, operator: pick(["Exists", "DoesNotExist"]) },
    ]);
  const selector = (key, value) =>
    chance(0.7)
      ? { matchLabels: { [key]: value() } }
      : { matchExpressions: random.some([requirement(key, value)], 0.8) };
  const nodeTerms = () => ({
    nodeSelectorTerms: several(() => ({
      matchExpressions: [pick([requirement(ZONE, zone), requirement(k.HOST, nodeName)])],
    })),
  });
  const term = (...extras) => ({
    topologyKey: pick([k.HOST, k.HOST, ZONE, "rack"]),
    labelSelector: chance(0.97) ? selector("app", app) : undefined,
    ...some(0.2, ...extras),
  });
  const podTerm = () =>
    term({ namespaces: several(namespace) }, { namespaceSelector: selector("team", () => pick(["a", "b"])) });
  const spread = () =>
    term(
      { maxSkew: 2 },
      { minDomains: 2 + below(3) },
      { nodeAffinityPolicy: "Ignore" },
      { nodeTaintsPolicy: "Honor" },
      { matchLabelKeys: ["rev"] },
    );
  const claimSpec = () => ({
    storageClassName: storageClassName(),
    resources: { requests: storage() },
    ...some(0.1, { accessModes: ["ReadWriteOncePod"] }, { volumeMode: "Block" }, { selector: selector(ZONE, zone) }),
  });
  const mount = (_, i) => ({
    name: `m${i}`,
    ...(chance(0.7)
      ? { persistentVolumeClaim: { claimName: claimName() } }
      : {
          ephemeral: {
            volumeClaimTemplate: k.claim("", { ...claimSpec(), storageClassName: pick(["fast", "local"]) }),
          },
        }),
  });
  const spec = (odds) => ({
    ...k.asking(below(3)),
    affinity: some(odds, k.beside(...several(podTerm)).affinity, k.apart(...several(podTerm)).affinity, {
      nodeAffinity: { [k.REQUIRED]: nodeTerms() },
    }),
    ...some(1.5 * odds, k.spread(...several(spread)), { tolerations: [{ operator: "Exists" }] }),
    ...some(0.1, { nodeSelector: { [ZONE]: zone() } }),
    ...some(0.3, { volumes: several(mount) }),
  });
  const metadata = () => ({ namespace: namespace(), labels: { app: app(), ...some(0.5, { rev: pick(["1", "2"]) }) } });

  const makers = {
    nodes: (name = nodeName()) => ({
      kind: "Node",
      metadata: {
        name,
        labels: some(
          0.9,
          { [k.HOST]: chance(0.95) ? name : nodeName() },
          { [ZONE]: zone() },
          { rack: `r${below(size / 3)}` },
        ),
      },
      spec: some(0.1, { unschedulable: true }, { taints: [{ key: "gpu", effect: "NoSchedule" }] }),
      status: { allocatable: { cpu: 2 + below(6), pods: 2 + below(5) } },
    }),
    pods: () =>
      k.pod(
        `p${below(2 * size)}`,
        { ...spec(Math.min(0.2, 2 / size)), topologySpreadConstraints: undefined, nodeName: nodeName() },
        { ...metadata(), ...some(0.1, { deletionTimestamp: "now" }) },
        some(0.05, { phase: "Failed" }),
      ),
    namespaces: () => ({
      kind: "Namespace",
      metadata: { name: namespace(), labels: some(0.8, { team: pick(["a", "b"]) }) },
    }),
    claims(name = claimName()) {
      const claim = k.claim(name, { ...claimSpec(), ...some(0.5, { volumeName: volumeName() }) });
      const annotations = {
        ...claim.metadata.annotations,
        ...some(0.1, { "volume.kubernetes.io/selected-node": nodeName() }),
      };
      return { ...claim, metadata: { name, annotations, ...some(0.03, { deletionTimestamp: "now" }) } };
    },
    volumes: (name = volumeName()) => ({
      ...k.volume(name, pick([undefined, nodeTerms(), k.onlyOn(k.HOST, nodeName())]), {
        ...claimSpec(),
        // No two are as large, since the scheduler settles a tie at random.
        capacity: { storage: 2 ** 30 * (1 + below(3)) + Number(name.slice(1)) },
        ...some(0.8, { csi: { driver: pick(DRIVERS), volumeHandle: pick([name, volumeName()]) } }),
        ...some(0.1, { claimRef: { namespace: "default", name: name.replace("v", "c") } }),
      }),
      metadata: {
        name,
        labels: some(0.1, { [ZONE]: zone() }, { [OLD_ZONE]: "x__y" }),
        ...some(0.05, { deletionTimestamp: "now" }),
      },
      ...some(0.05, { status: { phase: "Released" } }),
    }),
    storageClasses: (name = storageClassName()) =>
      k.storageClass(name, {
        provisioner: name === "local" ? "kubernetes.io/no-provisioner" : pick(DRIVERS),
        ...(name === "now" && { volumeBindingMode: "Immediate" }),
        ...some(0.3, { allowedTopologies: [{ matchLabelExpressions: [{ key: ZONE, values: several(zone) }] }] }),
      }),
    csiNodes: (name = nodeName()) => k.csiNode(name, below(3), pick(DRIVERS)),
  };
  const all = (prefix, make) => Array.from({ length: size }, (_, i) => make(prefix + i));
  return {
    makers,
    candidate: () => ({ metadata: metadata(), spec: spec(0.3) }),
    objects: () => ({
      nodes: all("n", makers.nodes),
      pods: all("p", makers.pods),
      namespaces: [makers.namespaces()],
      claims: all("c", makers.claims),
      volumes: all("v", makers.volumes),
      storageClasses: ["fast", "local", "now"].map((name) => makers.storageClasses(name)),
      csiNodes: all("n", makers.csiNodes),
    }),
  };
}
