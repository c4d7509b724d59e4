// Reading a resource's `disk`.
import { fail } from "../model/error.js";
import type { DiskJSON, DiskSourceJSON } from "../model/json.js";
import { choice, message, optional, optionalText, present, text } from "./fields.js";
import { readLabels } from "./reservations.js";

const SOURCE_TYPES = [undefined, "PATH", "MOUNT", "BLOCK", "RAW"] as const;
const MODES = [undefined, "RW", "RO"] as const;
const LONGEST_ID = 255;
// eslint-disable-next-line no-control-regex
const BAD_ID = /^\.{0,2}$|[/\\\x00-\x1f\x7f]/;

/** Whether a master would create a volume with this id, which names its directory. */
export function isVolumeId(id: string): boolean {
  return id.length <= LONGEST_ID && !BAD_ID.test(id);
}

export function readDisk(value: unknown): DiskJSON {
  const { persistence, volume, source } = message(value, "disk");
  return {
    persistence: optional(persistence, "disk.persistence", readPersistence),
    volume: optional(volume, "disk.volume", readVolume),
    source: optional(source, "disk.source", readSource),
  };
}

function readPersistence(value: unknown, field: string): DiskJSON["persistence"] {
  const fields = message(value, field);
  const principal = optionalText(fields.principal, fields, "principal", "disk.persistence.principal");
  return { id: text(fields.id, "disk.persistence.id"), principal };
}

function readVolume(value: unknown, field: string): DiskJSON["volume"] {
  const { container_path, host_path, mode } = present(value, field);
  return {
    container_path: text(container_path, "disk.volume.container_path"),
    host_path: optional(host_path, "disk.volume.host_path", text),
    mode: choice(mode, "disk.volume.mode", MODES),
  };
}

function readSource(value: unknown, field: string): DiskSourceJSON {
  const { type: given, path, mount, id, metadata, profile, vendor } = present(value, field);
  const type = choice(given, "disk.source.type", SOURCE_TYPES);
  if ((type === "BLOCK" || type === "RAW") && (path ?? mount) != null) {
    fail("INVALID_RESOURCE", `a ${type} disk has no path or mount`);
  }
  return {
    type,
    path: optional(path, "disk.source.path", readRoot),
    mount: optional(mount, "disk.source.mount", readRoot),
    id: optional(id, "disk.source.id", text),
    metadata: optional(metadata, "disk.source.metadata", readLabels),
    profile: optional(profile, "disk.source.profile", text),
    vendor: optional(vendor, "disk.source.vendor", text),
  };
}

function readRoot(value: unknown, field: string): { root?: string } {
  return { root: optional(present(value, field).root, "a disk's root", text) };
}
