// Giving entries other descriptors, by swapping one part of each tuple.
import { intern, normalizeAnyOrder } from "../core";
import { ALLOCATE, ENTRY_SIZE, ITEM, KEEP_ROLE, POP, PUSH, ROW_ROLE, ROW_STACK } from "../layout";
import { resetScratch } from "../memory";
import { countOf, entriesEndOf, entriesOf, isList, keyOf } from "./block";
import { appendAs, claimDraft } from "./draft";
import {
  allocationOf,
  bareOf,
  extrasOf,
  flagsOf,
  isInSubtree,
  keyAt,
  nameOf,
  roleOf,
  rowAt,
  stackOf,
} from "./key-table";

/** The row that `change` gives the entry. It may add four rows. */
export function relabelled(entry: usize, change: i32, subject: u32): u32 {
  const stack = inline.always(stackAfter(entry, change, subject));
  return intern(bareOf(entry), stack, change == ALLOCATE ? subject : allocationOf(entry), extrasOf(entry));
}

function stackAfter(entry: usize, change: i32, subject: u32): u32 {
  const stack = stackOf(entry);
  if (change == ALLOCATE) return stack;
  if (change == KEEP_ROLE) return roleOf(entry);
  if (change == POP) return load<u32>(rowAt(stack), ROW_STACK);
  return change == PUSH && stack ? intern(0, stack, 0, subject) : subject;
}

/**
 * Merges what becomes identical. Returns 0 if an entry has nothing to pop, or a role that the pushed one is not below.
 */
export function relabel(block: usize, change: i32, subject: u32): usize {
  resetScratch();
  const draft = inline.always(claimDraft(countOf(block), 0));
  const pushedRole = load<u32>(rowAt(subject), ROW_ROLE);
  for (let entry = entriesOf(block), end = entriesEndOf(block); entry < end; entry += ENTRY_SIZE) {
    const role = roleOf(entry);
    if (change == POP && !role) return 0;
    if (change == PUSH && role && (role == pushedRole || !isInSubtree(pushedRole, role))) return 0;
    const row = inline.always(relabelled(entry, change, subject));
    inline.always(appendAs(draft, entry, keyAt(row), row));
  }
  return normalizeAnyOrder(draft);
}

/** The ranges and sets of a block, merged by name with all metadata dropped. */
export function members(block: usize): usize {
  resetScratch();
  const draft = claimDraft(countOf(block), 0);
  for (let entry = entriesOf(block), end = entriesEndOf(block); entry < end; entry += ENTRY_SIZE) {
    if (isList(keyOf(entry))) appendAs(draft, entry, keyAt(bareOf(entry)), bareOf(entry));
  }
  return normalizeAnyOrder(draft);
}

/** The union of the ranges that have this name, as one entry under `row`. */
export function rangesNamed(block: usize, name: u32, row: u32): usize {
  resetScratch();
  const draft = inline.always(claimDraft(countOf(block), 0));
  for (let entry = entriesEndOf(block) - ENTRY_SIZE; entry > block && isList(keyOf(entry)); entry -= ENTRY_SIZE) {
    if (nameOf(entry) == name && !(flagsOf(entry) & ITEM)) appendAs(draft, entry, keyAt(row), row);
  }
  return normalizeAnyOrder(draft);
}
