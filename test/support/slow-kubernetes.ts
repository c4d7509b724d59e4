// The rules of test/kubernetes/recorded/POD-RULES.md as plain loops over the objects. A world is a recorded line:
// { nodes, pods, namespaces, claims, volumes, storageClasses, csiNodes }. Of resources it knows cpu and pod slots.
import { parseQuantity } from "../../src/kubernetes/index.js";
import { REQUIRED } from "./kubernetes.js";

const SELECTED_NODE = "volume.kubernetes.io/selected-node";
const BIND_COMPLETED = "pv.kubernetes.io/bind-completed";

const namespaceOf = ({ metadata }) => metadata?.namespace ?? "default";
const labelsOf = (object) => object?.metadata?.labels ?? {};
const named = (objects, name) => objects.find(({ metadata }) => metadata.name === name);
const shareDomain = (a, b, key) => key in labelsOf(a) && labelsOf(a)[key] === labelsOf(b)[key];

const holds = ({ key, operator, values }, labels) =>
  ({
    In: values?.includes(labels[key]),
    NotIn: !values?.includes(labels[key]),
    Exists: key in labels,
    DoesNotExist: !(key in labels),
    Gt: Number(labels[key]) > Number(values),
    Lt: Number(labels[key]) < Number(values),
  })[operator];

const expressionsOf = ({ matchLabels = {}, matchExpressions = [] }) => [
  ...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: "In", values: [value] })),
  ...matchExpressions,
];
const selects = (selector, labels) => !!selector && expressionsOf(selector).every((one) => holds(one, labels));

/** The pod as the server stores it. */
function created(written) {
  const pod = structuredClone(written);
  const labels = labelsOf(pod);
  const { topologySpreadConstraints = [] } = pod.spec;
  for (const term of [
    ...termsOf(pod, "podAffinity"),
    ...termsOf(pod, "podAntiAffinity"),
    ...topologySpreadConstraints,
  ]) {
    const add = (keys = [], operator) =>
      keys.filter((key) => key in labels).map((key) => ({ key, operator, values: [labels[key]] }));
    const added = [...add(term.matchLabelKeys, "In"), ...add(term.mismatchLabelKeys, "NotIn")];
    term.labelSelector &&= { matchExpressions: [...expressionsOf(term.labelSelector), ...added] };
  }
  return pod;
}

const tolerates = ({ spec }, { key, value = "", effect }) =>
  (spec.tolerations ?? []).some(
    (one) =>
      (one.key ?? key) === key &&
      (one.effect ?? effect) === effect &&
      (one.operator === "Exists" || (one.value ?? "") === value),
  );
const passesTaints = (pod, node) =>
  (node.spec?.taints ?? []).every((taint) => taint.effect === "PreferNoSchedule" || tolerates(pod, taint));

const passesSelector = ({ spec }, node) =>
  selects({ matchLabels: spec.nodeSelector }, labelsOf(node)) &&
  (spec.affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms ?? [{}]).some(
    (term) =>
      selects(term, labelsOf(node)) &&
      selects({ matchExpressions: term.matchFields }, { "metadata.name": node.metadata.name }),
  );

const termsOf = ({ spec }, kind) => spec.affinity?.[kind]?.[REQUIRED] ?? [];

function termMatches(world, term, owner, pod) {
  const name = namespaceOf(pod);
  const labels = { ...labelsOf(named(world.namespaces, name)), "kubernetes.io/metadata.name": name };
  const isCovered =
    term.namespaces?.length || term.namespaceSelector
      ? term.namespaces?.includes(name) || selects(term.namespaceSelector, labels)
      : name === namespaceOf(owner);
  return isCovered && selects(term.labelSelector, labelsOf(pod));
}

// Each check below takes the world, its running pods as { pod, node }, and the candidate. It gives a node's reasons.

function nodeChecks(world, running, candidate) {
  const cpuOf = ({ spec }) => 1000 * parseQuantity(spec.containers[0].resources?.requests?.cpu ?? 0);
  return (node) => {
    const here = running.filter((one) => one.node === node);
    const { cpu = 0, pods } = node.status.allocatable;
    const freeCpu = here.reduce((left, { pod }) => left - cpuOf(pod), 1000 * parseQuantity(cpu));
    const cordon = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };
    return {
      cordoned: node.spec?.unschedulable && !tolerates(candidate, cordon),
      taint: !passesTaints(candidate, node),
      selector: !passesSelector(candidate, node),
      cpu: cpuOf(candidate) > 0 && cpuOf(candidate) > freeCpu,
      pods: here.length >= Number(pods),
    };
  };
}

function affinityChecks(world, running, candidate) {
  const terms = termsOf(candidate, "podAffinity");
  const isPartner = (pod) => terms.every((term) => termMatches(world, term, candidate, pod));
  const partners = running.filter(({ pod }) => isPartner(pod));
  const isFirst =
    isPartner(candidate) && !partners.some(({ node }) => terms.some((term) => term.topologyKey in labelsOf(node)));
  const [avoided, avoiding] = [[], []];
  for (const { pod, node } of running) {
    for (const term of termsOf(candidate, "podAntiAffinity"))
      if (termMatches(world, term, candidate, pod)) avoided.push([node, term.topologyKey]);
    for (const term of termsOf(pod, "podAntiAffinity"))
      if (termMatches(world, term, pod, candidate)) avoiding.push([node, term.topologyKey]);
  }
  return (node) => ({
    affinity: !terms.every(({ topologyKey: key }) =>
      isFirst ? key in labelsOf(node) : partners.some((partner) => shareDomain(node, partner.node, key)),
    ),
    antiAffinity: avoided.some(([other, key]) => shareDomain(node, other, key)),
    existingAntiAffinity: avoiding.some(([other, key]) => shareDomain(node, other, key)),
  });
}

function spreadChecks(world, running, candidate) {
  const all = (candidate.spec.topologySpreadConstraints ?? []).filter(
    (one) => one.whenUnsatisfiable === "DoNotSchedule",
  );
  const checks = all.map(({ topologyKey: key, labelSelector, maxSkew, minDomains = 1, ...policies }) => {
    const takesPart = (node) =>
      all.every(({ topologyKey }) => topologyKey in labelsOf(node)) &&
      (policies.nodeAffinityPolicy === "Ignore" || passesSelector(candidate, node)) &&
      (policies.nodeTaintsPolicy !== "Honor" || passesTaints(candidate, node));
    const isCounted = (pod) =>
      namespaceOf(pod) === namespaceOf(candidate) &&
      !pod.metadata.deletionTimestamp &&
      selects(labelSelector, labelsOf(pod)) &&
      expressionsOf(labelSelector).length > 0;
    const counts = new Map(world.nodes.filter(takesPart).map((node) => [labelsOf(node)[key], 0]));
    for (const { pod, node } of running)
      if (isCounted(pod) && takesPart(node)) counts.set(labelsOf(node)[key], counts.get(labelsOf(node)[key]) + 1);
    const least = counts.size < minDomains ? 0 : Math.min(...counts.values());
    const own = selects(labelSelector, labelsOf(candidate)) ? 1 : 0;
    return (labels) =>
      key in labels ? (counts.get(labels[key]) ?? 0) + own - least > maxSkew && "spread" : "spreadKey";
  });
  return (node) => Object.fromEntries(checks.map((check) => [check(labelsOf(node)), true]).filter(([name]) => name));
}

const ephemeralClaimName = (pod, { name }) => `${pod.metadata?.name}-${name}`;

/** A claim that does not exist is undefined. */
function claimsOf(world, pod) {
  const find = (name) =>
    world.claims.find((one) => one.metadata.name === name && namespaceOf(one) === namespaceOf(pod));
  return (pod.spec.volumes ?? []).flatMap((volume) => {
    if (volume.persistentVolumeClaim) return [find(volume.persistentVolumeClaim.claimName)];
    if (!volume.ephemeral) return [];
    const metadata = { name: ephemeralClaimName(pod, volume), namespace: namespaceOf(pod) };
    return [pod.spec.nodeName ? find(metadata.name) : { ...volume.ephemeral.volumeClaimTemplate, metadata }];
  });
}

const classOf = (world, claim) => named(world.storageClasses, claim.spec.storageClassName);
const volumeOf = (world, claim) => named(world.volumes, claim.spec.volumeName);
const sizeOf = ({ spec }) => parseQuantity((spec.capacity ?? spec.resources.requests).storage);
const reaches = ({ spec }, node) =>
  (spec.nodeAffinity?.required?.nodeSelectorTerms ?? [{}]).some((term) => selects(term, labelsOf(node)));

function refusalOf(world, claim) {
  if (!claim) return "claimMissing";
  if (claim.status?.phase === "Lost") return "claimLost";
  if (claim.metadata.deletionTimestamp) return "claimDeleted";
  if (!claim.spec.volumeName)
    return classOf(world, claim)?.volumeBindingMode !== "WaitForFirstConsumer" && "claimUnbound";
  if (!claim.metadata.annotations?.[BIND_COMPLETED]) return "claimUnbound";
  return !volumeOf(world, claim) && "volumeMissing";
}

/** Each as "driver handle". */
function attachmentsOf(world, claims) {
  return claims.filter(Boolean).flatMap((claim) => {
    const volume = volumeOf(world, claim);
    if (volume) return volume.spec.csi ? [`${volume.spec.csi.driver} ${volume.spec.csi.volumeHandle}`] : [];
    const provisioner = classOf(world, claim)?.provisioner;
    return provisioner ? [`${provisioner} ${namespaceOf(claim)}/${claim.metadata.name}`] : [];
  });
}

/** Each waiting claim's volume, or undefined where one is made. Undefined if some claim can have neither. */
function chooseVolumes(world, claims, node) {
  const chosen = new Map();
  for (const claim of [...new Set(claims)]
    .filter(({ spec }) => !spec.volumeName)
    .sort((a, b) => sizeOf(a) - sizeOf(b))) {
    const selected = claim.metadata.annotations?.[SELECTED_NODE];
    if (selected && selected !== node.metadata.name) return undefined;
    const considered = world.volumes.filter(
      (volume) =>
        !selected &&
        volume.spec.storageClassName === claim.spec.storageClassName &&
        (volume.spec.volumeMode ?? "Filesystem") === (claim.spec.volumeMode ?? "Filesystem") &&
        sizeOf(volume) >= sizeOf(claim) &&
        !volume.metadata.deletionTimestamp &&
        ![...chosen.values()].includes(volume),
    );
    const own = considered.filter(
      ({ spec }) => spec.claimRef?.name === claim.metadata.name && spec.claimRef.namespace === namespaceOf(claim),
    );
    const isOpen = (volume) =>
      !volume.spec.claimRef &&
      volume.status?.phase === "Available" &&
      selects(claim.spec.selector ?? {}, labelsOf(volume)) &&
      claim.spec.accessModes.every((mode) => volume.spec.accessModes.includes(mode));
    const choices = own.length > 0 ? own : considered.filter(isOpen);
    const [volume] = choices.filter((one) => reaches(one, node)).sort((a, b) => sizeOf(a) - sizeOf(b));
    const { provisioner, allowedTopologies = [{ matchLabelExpressions: [] }] } = classOf(world, claim);
    const canMake =
      provisioner !== "kubernetes.io/no-provisioner" &&
      allowedTopologies.some((one) =>
        one.matchLabelExpressions.every(({ key, values }) => values.includes(labelsOf(node)[key])),
      );
    if (!volume && !canMake) return undefined;
    chosen.set(claim, volume);
  }
  return chosen;
}

function isOutsideZone(volume, node) {
  const labels = labelsOf(node);
  const isZonal = (key) => /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/.test(key);
  const valueOf = (key) => labels[key] ?? labels[key.replace("failure-domain.beta", "topology")];
  return (
    Object.keys(labels).some(isZonal) &&
    Object.entries(labelsOf(volume)).some(([key, value]) => isZonal(key) && !value.split("__").includes(valueOf(key)))
  );
}

function volumeChecks(world, running, candidate) {
  const claims = claimsOf(world, candidate);
  if (claims.length === 0) return () => ({});
  const refusal = claims.map((claim) => refusalOf(world, claim)).find(Boolean);
  if (refusal) return () => ({ [refusal]: true });
  const claimsIn = (some) => some.flatMap(({ pod }) => claimsOf(world, pod));
  const used = claimsIn(running);
  const bound = claims.filter(({ spec }) => spec.volumeName).map((claim) => volumeOf(world, claim));
  return (node) => {
    const before = attachmentsOf(world, claimsIn(running.filter((one) => one.node === node)));
    const after = [...before, ...attachmentsOf(world, claims)];
    const countOf = (all, driver) => new Set(all.filter((one) => one.startsWith(`${driver} `))).size;
    return {
      claimInUse: claims.some((claim) => claim.spec.accessModes.includes("ReadWriteOncePod") && used.includes(claim)),
      volumeLimit: (named(world.csiNodes, node.metadata.name)?.spec.drivers ?? []).some(
        ({ name, allocatable }) =>
          countOf(after, name) > Math.max(countOf(before, name), allocatable?.count ?? Infinity),
      ),
      volumeAffinity: bound.some((volume) => !reaches(volume, node)),
      noVolume: !chooseVolumes(world, claims, node),
      volumeZone: bound.some((volume) => isOutsideZone(volume, node)),
    };
  };
}

/** Maps each node's name to every check that it fails. */
export function slowReasons(world, written) {
  const candidate = created(written);
  const nodes = new Map(world.nodes.map((node) => [node.metadata.name, node]));
  const running = world.pods
    .filter(({ spec, status }) => nodes.has(spec.nodeName) && !["Succeeded", "Failed"].includes(status?.phase))
    .map((pod) => ({ pod, node: nodes.get(pod.spec.nodeName) }));
  const checks = [nodeChecks, volumeChecks, spreadChecks, affinityChecks].map((one) => one(world, running, candidate));
  const reasonsOf = (node) => checks.flatMap((check) => Object.entries(check(node))).filter(([, fails]) => fails);
  return new Map([...nodes].map(([name, node]) => [name, reasonsOf(node).map(([reason]) => reason)]));
}

export const slowFeasible = (world, candidate) =>
  [...slowReasons(world, candidate)].filter(([, reasons]) => reasons.length === 0).map(([name]) => name);

/** The world with one more copy of the candidate, and its waiting claims bound. */
export function slowBind(world, candidate, nodeName) {
  const pod = created(candidate);
  pod.metadata = { ...pod.metadata, name: `copy-${world.pods.length}` };
  let { claims, volumes } = world;
  const replace = (objects, old, changes) => [...objects.filter((one) => one !== old), { ...old, ...changes }];
  for (const [claim, volume] of chooseVolumes(world, claimsOf(world, pod), named(world.nodes, nodeName))) {
    const annotations = volume ? { [BIND_COMPLETED]: "yes" } : { [SELECTED_NODE]: nodeName };
    const spec = { ...claim.spec, volumeName: volume?.metadata.name };
    claims = replace(claims, claim, { metadata: { ...claim.metadata, annotations }, spec });
    if (volume) volumes = replace(volumes, volume, { spec: { ...volume.spec, claimRef: claim.metadata } });
  }
  return { ...world, claims, volumes, pods: [...world.pods, { ...pod, spec: { ...pod.spec, nodeName } }] };
}

/** The nodes of up to `most` copies, each bound to the first feasible node. */
export function slowSequence(world, candidate, most = Infinity) {
  const placed = [];
  for (let node; placed.length < most && (node = slowFeasible(world, candidate)[0]); placed.push(node))
    world = slowBind(world, candidate, node);
  return placed;
}
