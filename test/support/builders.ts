export const scalar = (name, value, more = {}) => ({ name, type: "SCALAR", scalar: { value }, ...more });

export const ranges = (name, pairs, more = {}) => ({
  name,
  type: "RANGES",
  ranges: { range: pairs.map(([begin, end]) => ({ begin, end })) },
  ...more,
});

export const reservedFor = (role, label = undefined) => ({
  reservations: [{ type: "DYNAMIC", role, ...(label && { labels: { labels: [{ key: "id", value: label }] } }) }],
});

export const volume = (id, size, more = {}, path = "data") =>
  scalar("disk", size, { disk: { persistence: { id }, volume: { container_path: path, mode: "RW" } }, ...more });

export const mountDisk = (root, size) => scalar("disk", size, { disk: { source: { type: "MOUNT", mount: { root } } } });

export const offerOf = (id, agentId, resources, { role = undefined, attributes = {} } = {}) => ({
  id: { value: id },
  framework_id: { value: "framework" },
  agent_id: { value: agentId },
  hostname: `${agentId}.example`,
  resources,
  attributes: Object.entries(attributes).map(([name, value]) => ({ name, type: "TEXT", text: { value } })),
  ...(role && { allocation_info: { role } }),
});
