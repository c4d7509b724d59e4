import { addressOf, deliver, openKeys } from "./arena.js";
import type { Cell } from "./cell.js";
import { wasm } from "./instance.js";
import { type RoleKey, rowOfRole } from "./keys.js";

/** What the kernel needs of a demand. */
export interface Wanted {
  readonly amounts: Cell;
  /** Exact members, with no metadata. */
  readonly fixed: Cell;
  readonly role: RoleKey | undefined;
  readonly revocable: boolean;
}

/** What a take would remove. If it does not fit, `into` is left alone. */
export function choose(pool: Cell, { amounts, fixed, role, revocable }: Wanted, into?: Cell): Cell | undefined {
  openKeys();
  const chosen = wasm.choose(addressOf(pool), addressOf(amounts), addressOf(fixed), rowOfRole(role), revocable ? 1 : 0);
  return chosen === 0 ? undefined : deliver(chosen, into);
}

/** How many times the amounts fit, whatever the fixed members. */
export function timesAmountsFit(pool: Cell, { amounts, role, revocable }: Wanted): number {
  openKeys();
  return wasm.howMany(addressOf(pool), addressOf(amounts), rowOfRole(role), revocable ? 1 : 0);
}
