// Reading Mesos's `Offer` objects and OFFERS events.
import { isFields } from "../model/arguments.js";
import { fail, rethrowAt, show } from "../model/error.js";
import { roleNamed } from "../model/parts.js";
import { type AttributeList, readAttributes } from "./attributes.js";
import { id, list, message, number, optional, present, text } from "./fields.js";

/** When an agent is to be down, in milliseconds since 1970. */
export interface Unavailability {
  readonly start: number;
  readonly end: number;
}

export interface PlainOffer<R> {
  readonly id: string;
  readonly agentId: string;
  readonly hostname: string;
  /** Undefined if it has no `allocation_info`, as for a framework with a single role. */
  readonly role: string | undefined;
  readonly resources: R;
  readonly attributes: AttributeList;
  readonly unavailability: Unavailability | undefined;
}

const OFFERS_EVENT = 2;
const NANOSECONDS_PER_MILLISECOND = 1e6;

export function readOffers<R>(input: unknown, readResources: (resources: unknown) => R): PlainOffer<R>[] {
  const listed = listOffers(input);
  const offers: PlainOffer<R>[] = [];
  try {
    for (let i = 0; i < listed.length; i++) offers.push(readOffer(listed[i], readResources));
  } catch (error) {
    rethrowAt(`offer ${offers.length}`, error);
  }
  return offers;
}

function listOffers(input: unknown): readonly unknown[] {
  if (Array.isArray(input)) return input;
  const event = present(input, "an offer or OFFERS event");
  const { type, offers } = event;
  // Some protobuf libraries give an absent type as 0.
  if (type ? type !== "OFFERS" && type !== OFFERS_EVENT : type === 0 && offers == null) {
    fail("UNKNOWN_DOCUMENT", `an event of type ${show(type)} has no offers; pass only OFFERS events`);
  }
  if (type == null && offers == null) return [input];
  if (offers == null) fail("INVALID_RESOURCE", "offers is missing");
  return list(isFields(offers) ? present(offers, "offers").offers : offers, "offers");
}

function readOffer<R>(value: unknown, readResources: (resources: unknown) => R): PlainOffer<R> {
  const offer = present(value, "an offer");
  const { hostname, resources = [], unavailability } = offer;
  // A master gives every offer a hostname, and no inverse offer. One written by hand may leave it out.
  if (unavailability && !hostname && (offer.framework_id || (Array.isArray(resources) && resources.length === 0))) {
    fail("UNKNOWN_DOCUMENT", "it has an unavailability and no hostname, so it is an inverse offer; pass only offers");
  }
  const offerId = id(offer.id, "id");
  const agentId = id(offer.agent_id ?? offer.slave_id, "agent_id");
  return {
    id: offerId,
    agentId,
    hostname: optional(hostname, "hostname", text) || agentId,
    role: optional(offer.allocation_info, "allocation_info", readRole),
    resources: readResources(resources),
    attributes: readAttributes(offer.attributes, offer.domain),
    unavailability: optional(unavailability, "unavailability", readUnavailability),
  };
}

function readRole(allocation: unknown, field: string): string | undefined {
  const role = optional(message(allocation, field).role, "allocation_info.role", text);
  return role ? roleNamed(role).fields.role : undefined;
}

/** With no duration, it never ends. */
function readUnavailability(value: unknown, field: string): Unavailability {
  const { start, duration } = present(value, field);
  const from = readMilliseconds(start, "unavailability.start");
  return { start: from, end: from + (optional(duration, "unavailability.duration", readMilliseconds) ?? Infinity) };
}

function readMilliseconds(time: unknown, field: string): number {
  const nanoseconds = number(message(time, field).nanoseconds ?? 0, `${field}.nanoseconds`);
  if (!Number.isFinite(nanoseconds)) fail("INVALID_RESOURCE", `${field}.nanoseconds must be finite`);
  return nanoseconds / NANOSECONDS_PER_MILLISECOND;
}
