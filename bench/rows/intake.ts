// 10,000 offers come one at a time from known hosts, of which 1% have changed their attributes.
import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type HostAttributes, OfferPool, Resources } from "resource-math";
import { type Job, job, OURS, type Row } from "../row.js";
import { idsOf } from "./allocator.js";

const HOSTS: HostAttributes[] = idsOf("agent", 10_000).map((agentId, i) => ({
  agentId,
  hostname: `${agentId}.example`,
  attributes: { rack: `r${i % 100}`, os: "linux" },
}));

function makeOffers() {
  const resources = Resources.parse("cpus:24;mem:4096;disk:4096;ports:[31000-32000]").toJSON();
  const offers = HOSTS.map(({ agentId, hostname, attributes }, i) => ({
    id: { value: `offer${i}` },
    agent_id: { value: agentId },
    hostname,
    resources,
    attributes: Object.entries(i % 100 === 0 ? { ...attributes, os: "changed" } : attributes).map(([name, value]) => ({
      name,
      type: "TEXT",
      text: { value },
    })),
  }));
  return JSON.parse(JSON.stringify(offers)) as typeof offers;
}

function inFolder(run: (folder: string, ...timed: Parameters<Job["run"]>) => Promise<string>): () => Job {
  return job(async (timed) => {
    const folder = mkdtempSync(join(tmpdir(), "resource-math-"));
    try {
      return await run(folder, timed);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
}

/** The time runs until the changed hosts are on disk. */
const ours = inFolder(async (folder, timed) => {
  const offers = makeOffers();
  const saveAttributes = (changed: HostAttributes[]): Promise<void> =>
    writeFile(join(folder, "hosts"), JSON.stringify(changed));
  const pool = new OfferPool({ hosts: HOSTS, saveAttributes });
  await timed(() => {
    for (const offer of offers) pool.add(offer);
    return pool.flush();
  });
  return `${pool.settle().decline.length} offers, ${pool.attributes("agent100")?.os}`;
});

/** It only files the offer, and reads none of its resources. */
const awaiting = inFolder(async (folder, timed) => {
  const offers = makeOffers();
  const pool = new Map<string, (typeof offers)[number]>();
  await timed(async () => {
    for (const offer of offers) {
      await writeFile(join(folder, offer.agent_id.value), JSON.stringify(offer.attributes));
      pool.set(offer.id.value, offer);
    }
  });
  return `${pool.size} offers, ${pool.get("offer100")?.attributes[1]?.text.value}`;
});

export const INTAKE_ROW: Row = {
  name: "offer-intake",
  contestants: { [OURS]: ours, "awaiting writes": awaiting },
  targets: { "awaiting writes": 50 },
};
