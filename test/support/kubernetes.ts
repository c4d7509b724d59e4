// Short ways to write Kubernetes objects.
import { demandOf } from "../../src/kubernetes/index.js";

export const HOST = "kubernetes.io/hostname";
export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

export const node = (name, labels = {}, spec = {}, cpu = 4) => ({
  kind: "Node",
  metadata: { name, labels: { [HOST]: name, ...labels } },
  spec,
  status: { allocatable: { cpu, pods: 10 } },
});

export const asking = (cpu) => ({ containers: [{ name: "c", resources: { requests: { cpu } } }] });
export const ownedBy = (kind) => ({ ownerReferences: [{ kind, name: "owner", controller: true }] });

/** Of the app that its name starts with. */
export const pod = (name, spec = {}, metadata = {}, status = {}) => ({
  kind: "Pod",
  metadata: { name, labels: { app: name.split("-")[0] }, ...ownedBy("ReplicaSet"), ...metadata },
  spec: { ...asking(1), ...spec },
  status,
});

export const workload = (kind, name, podSpec = {}, spec = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name },
  spec: { template: { metadata: { labels: { app: name } }, spec: { ...asking(1), ...podSpec } }, ...spec },
});

export const term = (app, topologyKey = HOST, rest = {}) => ({
  labelSelector: { matchLabels: { app } },
  topologyKey,
  ...rest,
});
export const apart = (...terms) => ({ affinity: { podAntiAffinity: { [REQUIRED]: terms } } });
export const beside = (...terms) => ({ affinity: { podAffinity: { [REQUIRED]: terms } } });
export const spread = (...terms) => ({
  topologySpreadConstraints: terms.map((one) => ({ maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", ...one })),
});

export const mounting = (...claimNames) => ({
  volumes: claimNames.map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
});

export const claim = (name, spec = {}) => ({
  kind: "PersistentVolumeClaim",
  metadata: { name, annotations: spec.volumeName && { "pv.kubernetes.io/bind-completed": "yes" } },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
});

export const onlyOn = (key, ...values) => ({
  nodeSelectorTerms: [{ matchExpressions: [{ key, operator: "In", values }] }],
});

export const volume = (name, required = undefined, spec = {}) => ({
  kind: "PersistentVolume",
  metadata: { name },
  spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, nodeAffinity: { required }, ...spec },
  status: { phase: "Available" },
});

export const storageClass = (name, rest = {}, metadata = {}) => ({
  kind: "StorageClass",
  metadata: { name, ...metadata },
  provisioner: "disk.csi",
  volumeBindingMode: "WaitForFirstConsumer",
  ...rest,
});

export const csiNode = (name, count, driver = "disk.csi") => ({
  kind: "CSINode",
  metadata: { name },
  spec: { drivers: [{ name: driver, allocatable: { count } }] },
});

export const why = (cluster, object, agentId = undefined) =>
  Object.fromEntries(cluster.explain(demandOf(object), agentId));
export const count = (cluster, object) => cluster.howMany(demandOf(object));
