// Taking what a demand asks for out of a pool.
import {
  DETAILS_MARKS,
  DETAILS_PICKS,
  DETAILS_VOLUMES,
  IN_OFFER,
  PARTIAL,
  PICK_HOW,
  PICK_NAME,
  PICK_SIZE,
  PICK_WITHIN,
} from "../../assembly/layout.js";
import { type Descriptor, SHARED } from "../model/descriptor.js";
import type { RolePart } from "../model/parts.js";
import { addressOf, type Cell, deliver, beginOperation } from "./arena.js";
import { subtract } from "./arithmetic.js";
import { countAt, descriptorAt, entryAt } from "./block.js";
import { type Address, views } from "./instance.js";
import { rowOf, rowOfStack } from "./keys.js";
import { flagsIn, withoutFlags } from "./queries.js";
import { queriesModule } from "./queries-module.js";

export { BARRED, IN_OFFER, MOUNTED, ONLY_RESERVED, OPEN } from "../../assembly/layout.js";

type Take = (
  pool: Address,
  quantities: Address,
  fixed: Address,
  role: number,
  rules: number,
  details: Address,
) => number;

const wasm = queriesModule as {
  readonly choose: Take;
  readonly howMany: Take;
  claimDetails(bytes: number): Address;
};

/** Which entries a demand may draw on, as far as their flags and roles tell. */
export interface Access {
  /** Equal exactly when the role and the rules are. */
  readonly signature: string;
  readonly role: RolePart | undefined;
  /** The flags that it refuses, and perhaps ONLY_RESERVED. */
  readonly rules: number;
  /** In an offer, a demand with no role may use the reservations of entries that have no allocation. */
  readonly isForOffers: boolean;
}

/** As the kernel takes them. */
export function rulesOf({ rules, isForOffers }: Access): number {
  return isForOffers ? rules | IN_OFFER : rules;
}

/** How the members of one name are chosen. */
export interface NamedPick {
  readonly name: Descriptor;
  /** CONTIGUOUS, RANDOM, both or neither. */
  readonly how: number;
  readonly within: Cell | undefined;
}

/** The parts of a demand that few have. */
export interface Details {
  readonly picks: readonly NamedPick[];
  readonly volumes: readonly string[];
  /** Judges an entry by its strings, which the kernel has not: OPEN, BARRED, or its index in `volumes`. */
  markOf(descriptor: Descriptor): number;
}

/** What the kernel needs of a demand. Its cells are sealed. */
export interface Needs {
  /** By name, with the fixed members counted in. */
  readonly quantities: Cell;
  /** Exact members, with no metadata. */
  readonly fixed: Cell;
  readonly access: Access;
  readonly details: Details | undefined;
}

/** What a take would remove. If it does not fit, `into` is left alone. */
export function choose(pool: Cell, needs: Needs, into?: Cell): Cell | undefined {
  const chosen = run(false, pool, needs, 0);
  return chosen === 0 ? undefined : deliver(chosen, into);
}

/** As much of a take as can be had. */
export function chooseMost(pool: Cell, needs: Needs, into?: Cell): Cell {
  return deliver(run(false, pool, needs, PARTIAL), into);
}

/** How many takes in a row would succeed, or NaN if only taking can tell. */
export function countTakes(pool: Cell, needs: Needs): number {
  return run(true, pool, needs, 0);
}

/** Removes what `choose` gave. A shared volume stays, since any number of tasks may use it. */
export function removeTaken(pool: Cell, taken: Cell, { details }: Needs): void {
  subtract(pool, details !== undefined && flagsIn(taken) & SHARED ? withoutFlags(taken, SHARED) : taken);
}

function run(counts: boolean, pool: Cell, needs: Needs, mode: number): number {
  beginOperation();
  const block = addressOf(pool);
  const quantities = addressOf(needs.quantities);
  const fixed = addressOf(needs.fixed);
  const role = rowOfStack(needs.access.role);
  const rules = rulesOf(needs.access) | mode;
  const details = needs.details === undefined ? 0 : writeDetails(needs.details, block);
  return counts
    ? wasm.howMany(block, quantities, fixed, role, rules, details)
    : wasm.choose(block, quantities, fixed, role, rules, details);
}

/** The row and the window of each pick. Loading one may overwrite scratch, so the details are written from these. */
const loaded: number[] = [];

function writeDetails(details: Details, pool: Address): Address {
  const { picks } = details;
  for (let i = 0; i < picks.length; i++) {
    const { name, within } = picks[i]!;
    loaded[2 * i] = rowOf(name);
    loaded[2 * i + 1] = within === undefined ? 0 : addressOf(within);
  }
  const count = countAt(pool);
  const start = wasm.claimDetails(DETAILS_PICKS + picks.length * PICK_SIZE + count * 4);
  const { words } = views;
  let at = start + DETAILS_PICKS;
  for (let i = 0; i < picks.length; i++, at += PICK_SIZE) {
    words[(at + PICK_NAME) >> 2] = loaded[2 * i]!;
    words[(at + PICK_HOW) >> 2] = picks[i]!.how;
    words[(at + PICK_WITHIN) >> 2] = loaded[2 * i + 1]!;
  }
  words[(start + DETAILS_VOLUMES) >> 2] = details.volumes.length;
  words[(start + DETAILS_MARKS) >> 2] = at;
  for (let i = 0; i < count; i++) words[(at >> 2) + i] = details.markOf(descriptorAt(entryAt(pool, i)));
  return start;
}
