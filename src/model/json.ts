// The JSON of the Mesos v1 API, as this package writes it.

export type ValueType = "SCALAR" | "RANGES" | "SET";

export interface LabelsJSON {
  labels?: { key: string; value?: string }[];
}

export interface ReservationJSON {
  type?: "STATIC" | "DYNAMIC";
  role?: string;
  principal?: string;
  labels?: LabelsJSON;
}

export interface DiskSourceJSON {
  type: "PATH" | "MOUNT" | "BLOCK" | "RAW";
  path?: { root?: string };
  mount?: { root?: string };
  id?: string;
  metadata?: LabelsJSON;
  profile?: string;
  vendor?: string;
}

export interface DiskJSON {
  persistence?: { id: string; principal?: string };
  volume?: { container_path: string; host_path?: string; mode: "RW" | "RO" };
  source?: DiskSourceJSON;
}

/** Mesos's `Value.Ranges`. Both ends are included. */
export interface RangesJSON {
  range: { begin: number; end: number }[];
}

/** Mesos's `Resource`. `role` and `reservation` are the format before Mesos 1.4. */
export interface ResourceJSON {
  name: string;
  type: ValueType;
  scalar?: { value: number };
  ranges?: RangesJSON;
  set?: { item: string[] };
  role?: string;
  reservation?: ReservationJSON;
  reservations?: ReservationJSON[];
  allocation_info?: { role?: string };
  disk?: DiskJSON;
  provider_id?: { value: string };
  revocable?: Record<string, never>;
  shared?: Record<string, never>;
}

/** A `Resource` as a protobuf library decodes it. Its fields are checked when it is read. */
export interface DecodedResource {
  readonly name: string;
  readonly type: string | number;
}

/** A map from `/state`, such as `{ cpus: 4, ports: "[31000-32000]" }`. */
export type FlatResources = Readonly<Record<string, number | string | readonly { begin: number; end: number }[]>>;

/** One of Mesos's `Offer.Operation`s that convert resources. */
export type OperationJSON =
  | { type: "RESERVE"; reserve: { resources: readonly ResourceJSON[]; source?: readonly ResourceJSON[] } }
  | { type: "UNRESERVE"; unreserve: { resources: readonly ResourceJSON[] } }
  | { type: "CREATE"; create: { volumes: readonly ResourceJSON[] } }
  | { type: "DESTROY"; destroy: { volumes: readonly ResourceJSON[] } }
  | { type: "GROW_VOLUME"; grow_volume: { volume: ResourceJSON; addition: ResourceJSON } }
  | { type: "SHRINK_VOLUME"; shrink_volume: { volume: ResourceJSON; subtract: { value: number } } };

/** The first value of each of an agent's attributes, as text. */
export type Attributes = Record<string, string>;

/**
 * All of an agent's attributes, as plain data that can be copied, stored and passed back. A value is text, unless it
 * is a number with a fraction. A name with several values has an array.
 */
export type FlatAttributes = Record<string, string | number | (string | number)[]>;

/** `"os:linux;rack:3"`, a flat map, or Mesos's typed `Attribute` objects. */
export type AttributesLike =
  string | Readonly<Record<string, string | number | boolean | readonly (string | number)[]>> | readonly object[];
