// Memory is a bump arena with scratch space above its top. Nothing is freed: the caller starts over.
import { growMemory } from "./caller";
import { ARENA_TOP, LAST_CLAIM, MEMORY_END, SCRATCH_TOP } from "./layout";

/** Before each arena block: a spare word, which a shift in the block before may overwrite, and its capacity. */
const PREFIX_SIZE: usize = 8;
/** Vector loops read a little past the end of a list, and must not find the end of memory there. */
const OVERREAD: usize = 128;
const LONGEST_LOOPED_COPY: usize = 512;

/** What the checked build leaves in memory that nobody may read again. */
const POISON: u8 = 0xdb;

export function arenaTop(): usize {
  return load<usize>(ARENA_TOP);
}

export function scratchTop(): usize {
  return load<usize>(SCRATCH_TOP);
}

export function resetArena(start: usize): void {
  if (!ASC_NO_ASSERT) {
    if (scratchTop() > start) memory.fill(start, POISON, scratchTop() - start);
    store<usize>(SCRATCH_TOP, start);
    store<usize>(LAST_CLAIM, 0);
  }
  store<usize>(ARENA_TOP, start);
  store<usize>(MEMORY_END, (<usize>memory.size()) << 16);
}

/** Forgets earlier results. Every exported operation that claims starts with this. */
export function resetScratch(): void {
  if (!ASC_NO_ASSERT) {
    if (scratchTop() > arenaTop()) memory.fill(arenaTop(), POISON, scratchTop() - arenaTop());
    store<usize>(LAST_CLAIM, arenaTop());
  }
  store<usize>(SCRATCH_TOP, arenaTop() + PREFIX_SIZE);
}

export function claim(bytes: usize): usize {
  assertLive();
  const start = scratchTop();
  inline.always(reach(start, bytes));
  if (!ASC_NO_ASSERT) store<usize>(LAST_CLAIM, start);
  return start;
}

/** Lengthens the room that `address` lies in, which only the last claim can do. */
export function extend(address: usize, bytes: usize): void {
  assertLive();
  assert(load<usize>(LAST_CLAIM) <= address && address <= scratchTop(), "only the last claim can be lengthened");
  inline.always(reach(scratchTop(), bytes));
}

function assertLive(): void {
  assert(load<usize>(LAST_CLAIM) != 0, "scratch is live only from its reset until the arena next allocates");
}

/**
 * Gives back all that was claimed since scratch ended at `top`, so that the claim holding `address` is the last again.
 */
export function rewind(address: usize, top: usize): void {
  if (!ASC_NO_ASSERT) store<usize>(LAST_CLAIM, address);
  store<usize>(SCRATCH_TOP, top);
}

function reach(start: usize, bytes: usize): void {
  const needed = <u64>start + bytes + OVERREAD;
  if (needed > load<usize>(MEMORY_END)) store<usize>(MEMORY_END, growMemory(<f64>needed));
  store<usize>(SCRATCH_TOP, start + bytes);
}

export function claimZeroed(bytes: usize): usize {
  const start = claim((bytes + 15) & ~15);
  zero(start, bytes);
  return start;
}

/** Rounds `bytes` up to a multiple of 16. */
export function zero(start: usize, bytes: usize): void {
  for (let at = start; at < start + bytes; at += 16) v128.store(at, i32x4.splat(0));
}

/** Moves the top past a new block. A result in scratch stays readable, though the block may overlap it. */
export function allocate(capacity: usize): usize {
  assert(capacity % 8 == 0, "blocks are aligned to 8 bytes");
  const block = arenaTop() + PREFIX_SIZE;
  inline.always(reach(block, capacity));
  store<usize>(block - 4, capacity);
  store<usize>(ARENA_TOP, block + capacity);
  if (!ASC_NO_ASSERT) store<usize>(LAST_CLAIM, 0);
  return block;
}

export function capacityOf(block: usize): usize {
  return load<usize>(block - 4);
}

/**
 * Copies a multiple of 8 bytes; the two areas may overlap.
 * `memory.copy` calls into the engine, so it is the last resort.
 */
export function move(to: usize, from: usize, bytes: usize): void {
  if (bytes > LONGEST_LOOPED_COPY) {
    memory.copy(to, from, bytes);
  } else if (to - from >= bytes) {
    let i: usize = 0;
    for (; i + 32 <= bytes; i += 32) inline.always(moveTwoVectors(to + i, from + i));
    for (; i < bytes; i += 8) store<u64>(to + i, load<u64>(from + i));
  } else {
    for (; bytes >= 32; bytes -= 32) inline.always(moveTwoVectors(to + bytes - 32, from + bytes - 32));
    for (; bytes > 0; bytes -= 8) store<u64>(to + bytes - 8, load<u64>(from + bytes - 8));
  }
}

function moveTwoVectors(to: usize, from: usize): void {
  const upper = v128.load(from, 16);
  v128.store(to, v128.load(from));
  v128.store(to, upper, 16);
}
