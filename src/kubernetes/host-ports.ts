// Host ports, as the members of one ranges resource.
//
// Two clash if they have the same protocol and port, and either has the other's address or all addresses. So each
// port is 10,000 members, of which one address takes one: TCP port 80 is 800000-809999.
// A pod keeps its ports as text, such as "800000 4430000@10.0.0.1 ": the first member of each, and any address.
import { choice } from "../formats/fields.js";
import { build, entriesOf } from "../kernel/entries.js";
import { type Fields, refuseArgument } from "../model/arguments.js";
import { type Entry, quantityNamed, rangesNamed } from "../model/descriptor.js";
import { amountEntry, rangesEntry } from "../model/entries.js";
import { checkLimit } from "../model/limits.js";
import { ownCellOf } from "../resources/operands.js";
import { Resources, type ResourcesLike } from "../resources/resources.js";
import { plainWanted, Wanted } from "../resources/wanted.js";
import { isSet, isSidecar, objectsOf, type PodSource, textOf } from "./objects.js";
import type { Pod } from "./pod.js";

/** The label that keeps that text through JSON, where some port has an address. */
export const ADDRESSED_PORTS = "@hostPorts";

const HOST_PORTS = "hostPorts";
const POD_SLOT = amountEntry(quantityNamed("pods"), 1);
const PROTOCOLS = ["TCP", "UDP", "SCTP"];
const MEMBERS_PER_PROTOCOL = 1e9;
const MEMBERS_PER_PORT = 10_000;
const HIGHEST_PORT = 65535;
const ALL_ADDRESSES = "0.0.0.0";
/** The largest prime that a port has members for. */
const ADDRESS_HASHES = 9973;

export function allHostPorts(): Entry {
  return rangesEntry(rangesNamed(HOST_PORTS), [0, PROTOCOLS.length * MEMBERS_PER_PROTOCOL - 1]);
}

/** A total that says nothing of them has them all, as every node does. */
export function withHostPorts(total: ResourcesLike): Resources {
  const entries = entriesOf(ownCellOf(total));
  if (!entries.some(({ descriptor }) => descriptor.name === HOST_PORTS)) entries.push(allHostPorts());
  return new Resources(build(entries));
}

export function readHostPorts({ spec, containers, initContainers }: PodSource): string {
  const usesHostNetwork = isSet(spec.hostNetwork, "hostNetwork");
  let ports = "";
  for (const container of containers) ports += portsOf(container, usesHostNetwork);
  for (const container of initContainers) if (isSidecar(container)) ports += portsOf(container, usesHostNetwork);
  return ports;
}

/** The requests, which it takes over, with a pod slot and the ports. */
export function wantedOf(requests: Entry[], hostPorts: string): Wanted {
  requests.push(POD_SLOT);
  return hostPorts === "" ? plainWanted(requests) : withPorts(requests, hostPorts, hashOf);
}

/** Gives each address in a cluster a member of its own: its hash, or the next that is free. */
export class AddressBook {
  private numbers = new Map<string, number>();
  private used = new Set<number>();
  private keptCount = 0;

  /** The pod's own `wanted` goes by hashes, since it was made with no cluster at hand. */
  exactWanted(pod: Pod): Wanted {
    if (!pod.hostPorts.includes("@")) return pod.wanted;
    return withPorts(entriesOf(pod.wanted.amounts), pod.hostPorts, (address) => this.numberOf(address));
  }

  get isCrowded(): boolean {
    return this.numbers.size > (this.keptCount + MEMBERS_PER_PORT) / 2;
  }

  /** Forgets the addresses that none of these pods has. */
  keepOnly(pods: readonly Pod[]): void {
    const kept = new Set(pods.flatMap(({ hostPorts }) => hostPorts.split(/[ @]/)));
    this.fill([...this.numbers].filter(([address]) => kept.has(address)));
  }

  copyInto(other: AddressBook): void {
    other.fill([...this.numbers]);
  }

  private fill(numbers: [string, number][]): void {
    this.numbers = new Map(numbers);
    this.used = new Set(this.numbers.values());
    this.keptCount = numbers.length;
  }

  private numberOf(address: string): number {
    let number = this.numbers.get(address);
    if (number !== undefined) return number;
    checkLimit(this.numbers.size + 1, MEMBERS_PER_PORT, "host addresses");
    for (number = hashOf(address); this.used.has(number);) number = (number + 1) % MEMBERS_PER_PORT;
    this.numbers.set(address, number);
    this.used.add(number);
    return number;
  }
}

function withPorts(amounts: readonly Entry[], hostPorts: string, numberOf: (address: string) => number): Wanted {
  const bounds = hostPorts
    .trimEnd()
    .split(" ")
    .flatMap((port) => {
      const [start, address] = port.split("@");
      const first = Number(start) + (address === undefined ? 0 : numberOf(address));
      return [first, address === undefined ? first + MEMBERS_PER_PORT - 1 : first];
    });
  return new Wanted(new Resources(build([...amounts, rangesEntry(rangesNamed(HOST_PORTS), bounds)])), {});
}

function portsOf({ ports }: Fields, usesHostNetwork: boolean): string {
  let text = "";
  for (const { hostPort, containerPort, protocol, hostIP } of objectsOf(ports, "ports")) {
    const port = readPort(hostPort, "hostPort") || (usesHostNetwork ? readPort(containerPort, "containerPort") : 0);
    if (port === 0) continue;
    const band = PROTOCOLS.indexOf(choice(textOf(protocol, "protocol") || "TCP", "protocol", PROTOCOLS));
    const address = textOf(hostIP, "hostIP") || ALL_ADDRESSES;
    if (/[\s@]/.test(address)) refuseArgument("hostIP", "an IP address", address);
    const first = band * MEMBERS_PER_PROTOCOL + port * MEMBERS_PER_PORT;
    text += address === ALL_ADDRESSES ? `${first} ` : `${first}@${address} `;
  }
  return text;
}

function readPort(port: unknown, field: string): number {
  if (port == null) return 0;
  if (typeof port === "number" && Number.isInteger(port) && port >= 0 && port <= HIGHEST_PORT) return port;
  return refuseArgument(field, `a whole number up to ${HIGHEST_PORT}`, port);
}

function hashOf(address: string): number {
  let hash = 0;
  for (let i = 0; i < address.length; i++) hash = (hash * 31 + address.charCodeAt(i)) % ADDRESS_HASHES;
  return hash;
}
