// Reading a resource's `disk`.
import { fail } from "../model/error.js";
import type { DiskJSON, DiskSourceJSON } from "../model/json.js";
import { choice, compact, optional, present, text } from "./fields.js";
import { readLabels } from "./reservations.js";

const SOURCE_TYPES = [undefined, "PATH", "MOUNT", "BLOCK", "RAW"] as const;
const MODES = [undefined, "RW", "RO"] as const;

export function readDisk(value: unknown, field: string): DiskJSON {
  const disk = present(value, field);
  return compact({
    persistence: optional(disk.persistence, "disk.persistence", readPersistence),
    volume: optional(disk.volume, "disk.volume", readVolume),
    source: optional(disk.source, "disk.source", readSource),
  });
}

function readPersistence(value: unknown, field: string): DiskJSON["persistence"] {
  const { id, principal } = present(value, field);
  return compact({ id: text(id, `${field}.id`), principal: optional(principal, `${field}.principal`, text) });
}

function readVolume(value: unknown, field: string): DiskJSON["volume"] {
  const volume = present(value, field);
  return compact({
    container_path: text(volume.container_path ?? volume.containerPath, `${field}.container_path`),
    host_path: optional(volume.host_path ?? volume.hostPath, `${field}.host_path`, text),
    mode: choice(volume.mode, `${field}.mode`, MODES),
  });
}

function readSource(value: unknown, field: string): DiskSourceJSON {
  const source = present(value, field);
  const type = choice(source.type, `${field}.type`, SOURCE_TYPES);
  if ((type === "BLOCK" || type === "RAW") && (source.path ?? source.mount) != null) {
    fail("INVALID_RESOURCE", `a ${type} disk has no path or mount`);
  }
  return compact({
    type,
    path: optional(source.path, `${field}.path`, readRoot),
    mount: optional(source.mount, `${field}.mount`, readRoot),
    id: optional(source.id, `${field}.id`, text),
    metadata: optional(source.metadata, `${field}.metadata`, readLabels),
    profile: optional(source.profile, `${field}.profile`, text),
    vendor: optional(source.vendor, `${field}.vendor`, text),
  });
}

function readRoot(value: unknown, field: string): { root?: string } {
  return compact({ root: optional(present(value, field).root, `${field}.root`, text) });
}
