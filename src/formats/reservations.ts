// Reading a resource's reservations, in the old, new and endpoint formats.
import type { Fields } from "../model/arguments.js";
import { fail, show } from "../model/error.js";
import { Label, Labels } from "../model/labels.js";
import { compareStacks } from "../model/order.js";
import { Reservation, roleNamed, type Stack, stackIdentity, stackPart } from "../model/parts.js";
import { isBelow, UNRESERVED } from "../model/roles.js";
import { choice, list, message, optional, optionalText, present, text } from "./fields.js";

const TYPES = [undefined, "STATIC", "DYNAMIC"] as const;

export function readLabels(value: unknown, field: string): Labels {
  // Offers are full of these, so the usual name is tried before any are looked up.
  const listed = list(message(value, field).labels ?? present(value, field).labels, field);
  if (listed.length === 0) return new Labels(undefined);
  const labels = new Array<Label>(listed.length);
  for (let i = 0; i < labels.length; i++) {
    const label = message(listed[i], "a label");
    labels[i] = new Label(
      text(label.key, "a label's key"),
      optionalText(label.value, label, "value", "a label's value"),
    );
  }
  return new Labels(labels);
}

function stackOf(type: Reservation["type"], name: string, fields: Fields, below?: Stack): Stack {
  const role = roleNamed(name);
  if (name === UNRESERVED) fail("INVALID_RESOURCE", `a reservation needs a role other than "*"`);
  const principal = optionalText(fields.principal, fields, "principal", "a reservation's principal");
  const labels = optional(fields.labels, "a reservation's labels", readLabels);
  if (type === "STATIC" && (principal ?? labels ?? below) === undefined) return role;
  return stackPart(new Reservation(type, role.fields.role, principal, labels), below);
}

export function readReservation(value: unknown, below?: Stack): Stack {
  const fields = message(value, "a reservation");
  const type = choice(fields.type, "a reservation's type", TYPES);
  const stack = stackOf(type, text(fields.role, "a reservation's role"), fields, below);
  if (below !== undefined) checkRefinement(below.fields, stack.fields);
  return stack;
}

export function checkRefinement(below: Reservation, above: Reservation): void {
  if (above.type !== "DYNAMIC" || !isBelow(above.role, below.role)) {
    const rule = `must be DYNAMIC, and for a role below it`;
    fail(
      "INVALID_RESOURCE",
      `a ${above.type} reservation for ${show(above.role)} on one for ${show(below.role)} ${rule}`,
    );
  }
}

/** The static reservation for a role, or none for "*". */
export function staticStack(role: string): Stack | undefined {
  return role === UNRESERVED ? undefined : roleNamed(role);
}

function readLegacy(role: string, reservation: unknown): Stack | undefined {
  if (reservation == null) return staticStack(role);
  const fields = present(reservation, "reservation");
  // The default of the type is 0, which is UNKNOWN.
  const hasType = Boolean(fields.type) && fields.type !== "UNKNOWN";
  if (hasType || fields.role !== undefined) {
    fail("INVALID_RESOURCE", `"reservation" takes no type or role; use "reservations"`);
  }
  return stackOf("DYNAMIC", role, fields);
}

/** From a resource's `role`, `reservation` and `reservations`. */
export function readStack(
  role: string | undefined,
  legacy: unknown,
  listed: readonly unknown[],
  defaultRole: string,
): Stack | undefined {
  if (listed.length === 0) return readLegacy(role ?? (legacy == null ? defaultRole : UNRESERVED), legacy);
  let stack = readReservation(listed[0]);
  for (let i = 1; i < listed.length; i++) stack = readReservation(listed[i], stack);
  if (legacy != null || role !== undefined) checkAgreement(stack, readLegacy(role ?? UNRESERVED, legacy));
  return stack;
}

function checkAgreement(stack: Stack, legacy: Stack | undefined): void {
  if (stack.below) fail("INVALID_RESOURCE", `"role" and "reservation" cannot stand beside several reservations`);
  const { type, role } = stack.fields;
  const agrees =
    legacy?.fields.type === type &&
    (type === "STATIC"
      ? legacy.fields.role === role
      : compareStacks(stackIdentity(legacy), stackIdentity(stack)) === 0);
  if (!agrees)
    fail("INVALID_RESOURCE", `"role" and "reservation" contradict the ${type} reservation for ${show(role)}`);
}
