// Reading an entry as Mesos logs it and `toString` prints it. It becomes a `Resource` object, for the one reader.
import type { Entry } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import { checkLimit, MAX_ENTRIES } from "../model/limits.js";
import { writeRanges } from "./output.js";
import type { Reading } from "./reading.js";
import { readResource } from "./resource-json.js";
import { parseRanges, parseSet } from "./values.js";

const LONGEST_HEADING = 65536;
/** Before Mesos 1.4 the role came first, with its principal and labels. */
const HEADING =
  /^(?<name>[^()[\]{}<>\s]+)(?:\((?!allocated: |reservations: )(?<legacy>[^(){}]*(?:\{[^{}]*\})?)\))?(?:\(allocated: (?<allocated>[^()]*)\))?(?:\(reservations: \[\((?<stack>.*)\)\]\))?(?:\[(?<disk>[^[\]]*)\])?(?<revocable>\{REV\})?(?<shared><SHARED>)?$/s;
const RESERVATION = /^(?<role>[^,]*)(?:, ?(?!\{)(?<principal>[^,{}]*))?(?:, ?\{(?<labels>[^{}]*)\})?$/s;
const DISK =
  /^(?:(?<type>PATH|MOUNT|BLOCK|RAW)(?:\((?<csi>[^()]*)\))?(?::(?<root>\/[^,:]*|[^,:]*(?=,|$)))?(?:,|$|(?=:)))?(?<id>[^,:]*)(?::(?<volume>.*))?$/s;
const VOLUME = /^(?:(?<host>[^:]*):)??(?<container>[^:]*)(?::(?<mode>rw|ro))?$/s;

/** The colon that ends a heading: the first outside brackets, or the very first if they are never closed. */
export function endOfHeading(text: string, start: number): number {
  let depth = 0;
  let first = -1;
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === 58 || code === 59) {
      if (depth <= 0) return i;
      if (first < 0) first = i;
    } else if (code === 40 || (code | 32) === 123) depth++;
    else if (code === 41 || (code | 32) === 125) depth--;
  }
  return first < 0 ? text.length : first;
}

function groupsOf(pattern: RegExp, text: string, what: string): Record<string, string | undefined> {
  checkLimit(text.length, LONGEST_HEADING, "characters before a value");
  return pattern.exec(text)?.groups ?? fail("SYNTAX", `${show(text)} is not ${what} as Mesos prints one; pass JSON`);
}

export function readPrinted(heading: string, value: string, reading: Reading, entries: Entry[]): void {
  // A slice of a long text would keep all of that text alive.
  const own = JSON.parse(JSON.stringify(heading)) as string;
  const { name, legacy, allocated, stack, disk, revocable, shared } = groupsOf(HEADING, own, "a resource");
  const [, amount = value, copies = "1"] = (shared && /^(.*)<(\d+)>$/.exec(value)) || [];
  const resource = {
    name,
    ...valueOf(amount),
    ...(legacy !== undefined && legacyOf(legacy)),
    reservations: stack?.split(/\),\((?=STATIC,|DYNAMIC,)/).map(typedReservationOf),
    allocation_info: allocated === undefined ? undefined : { role: allocated || undefined },
    disk: disk === undefined ? undefined : diskOf(disk),
    revocable: revocable && {},
    shared: shared && {},
  };
  checkLimit(entries.length + Number(copies), MAX_ENTRIES, "entries");
  if (Number(copies) > 0) readResource(resource, reading, entries);
  for (let copy = 1; copy < Number(copies); copy++) entries.push(entries.at(-1)!);
}

function valueOf(text: string): object {
  if (text.startsWith("[")) return { type: "RANGES", ranges: writeRanges(parseRanges(text)) };
  if (text.startsWith("{")) return { type: "SET", set: { item: parseSet(text) } };
  return { type: "SCALAR", scalar: { value: text } };
}

function reservationOf(text: string): { role: string | undefined; principal: string | undefined; labels?: object } {
  const { role, principal, labels } = groupsOf(RESERVATION, text, "a reservation");
  if (labels === undefined) return { role, principal };
  const pairs = labels === "" ? [] : labels.split(", ").map((pair) => pair.split(/: (.*)/s));
  return { role, principal, labels: { labels: pairs.map(([key, value]) => ({ key, value })) } };
}

function typedReservationOf(text: string): object {
  const comma = text.indexOf(",");
  return { type: text.slice(0, comma), ...reservationOf(text.slice(comma + 1)) };
}

function legacyOf(text: string): object {
  const { role, principal, labels } = reservationOf(text);
  return (principal ?? labels) === undefined ? { role } : { role, reservation: { principal, labels } };
}

function diskOf(text: string): object {
  const { type, csi, root, id, volume } = groupsOf(DISK, text, "a disk");
  // Mesos added the vendor in 1.8.
  const [profile, sourceId, vendor] = (csi?.split(",") ?? []).reverse().map((field) => field || undefined);
  const place = root === undefined ? {} : { [type === "MOUNT" ? "mount" : "path"]: { root } };
  const { host, container, mode = "rw" } = volume === undefined ? {} : groupsOf(VOLUME, volume, "a volume");
  return {
    source: type && { type, ...place, id: sourceId, profile, vendor },
    persistence: id ? { id } : undefined,
    volume: volume === undefined ? undefined : { container_path: container, host_path: host, mode: mode.toUpperCase() },
  };
}
