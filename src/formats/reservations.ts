// Reading a resource's reservations, in the old, new and endpoint formats.
import type { Fields } from "../model/arguments.js";
import { type Reservation, reservationText } from "../model/descriptor.js";
import { fail, show } from "../model/error.js";
import type { LabelsJSON } from "../model/json.js";
import { checkRole, isBelow, UNRESERVED } from "../model/roles.js";
import { choice, list, message, optional, present, text } from "./fields.js";

const TYPES = [undefined, "STATIC", "DYNAMIC"] as const;

export function readLabels(value: unknown, field: string): LabelsJSON {
  const labels = Array.from(list(message(value, field).labels, `${field}.labels`), (item) => {
    const label = present(item, "a label");
    const key = text(label.key, "a label's key");
    return label.value == null ? { key } : { key, value: text(label.value, "a label's value") };
  });
  return labels.length > 0 ? { labels } : {};
}

function reservationOf(type: Reservation["type"], role: unknown, { principal, labels }: Fields): Reservation {
  checkRole(role);
  if (role === UNRESERVED) fail("INVALID_RESOURCE", `a reservation needs a role other than "*"`);
  const reservation: Reservation = { type, role };
  if (principal != null) reservation.principal = text(principal, "a reservation's principal");
  if (labels != null) reservation.labels = readLabels(labels, "a reservation's labels");
  return reservation;
}

export function readReservation(value: unknown): Reservation {
  const fields = present(value, "a reservation");
  const type = choice(fields.type, "a reservation's type", TYPES);
  return reservationOf(type, text(fields.role, "a reservation's role"), fields);
}

export function checkRefinement(below: Reservation | undefined, above: Reservation): void {
  if (below && (above.type !== "DYNAMIC" || !isBelow(above.role, below.role))) {
    const rule = `must be DYNAMIC, and for a role below it`;
    fail(
      "INVALID_RESOURCE",
      `a ${above.type} reservation for ${show(above.role)} on one for ${show(below.role)} ${rule}`,
    );
  }
}

function readLegacy(role: string, reservation: Fields | undefined): Reservation | undefined {
  if (!reservation) return role === UNRESERVED ? undefined : reservationOf("STATIC", role, {});
  if ((reservation.type ?? reservation.role) != null) {
    fail("INVALID_RESOURCE", `"reservation" takes no type or role; use "reservations"`);
  }
  return reservationOf("DYNAMIC", role, reservation);
}

export function readReservations(resource: Fields, defaultRole: string): Reservation[] | undefined {
  const role = optional(resource.role, "role", text);
  const legacy = optional(resource.reservation, "reservation", present);
  const listed = list(resource.reservations, "reservations");
  if (listed.length === 0) {
    const only = readLegacy(role ?? (legacy ? UNRESERVED : defaultRole), legacy);
    return only && [only];
  }

  const stack: Reservation[] = [];
  for (const item of listed) {
    const reservation = readReservation(item);
    checkRefinement(stack.at(-1), reservation);
    stack.push(reservation);
  }
  if (role !== undefined || legacy) checkAgreement(stack, readLegacy(role ?? UNRESERVED, legacy));
  return stack;
}

function checkAgreement(stack: readonly Reservation[], legacy: Reservation | undefined): void {
  if (stack.length > 1) fail("INVALID_RESOURCE", `"role" and "reservation" cannot stand beside several reservations`);
  const only = stack[0]!;
  const agrees =
    legacy?.type === only.type &&
    (only.type === "STATIC" ? legacy.role === only.role : reservationText(legacy) === reservationText(only));
  if (!agrees) {
    fail("INVALID_RESOURCE", `"role" and "reservation" contradict the ${only.type} reservation for ${show(only.role)}`);
  }
}
