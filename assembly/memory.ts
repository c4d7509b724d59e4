// Memory is a bump arena with scratch space above its top. Nothing is freed: the caller starts over.
import { growMemory } from "./host";

/** Before each arena block: a spare word, which a shift in the block before may overwrite, and its capacity. */
const PREFIX_SIZE: usize = 8;
const LARGEST_INLINE_COPY: usize = 256;

let top: usize = 0;
let scratch: usize = 0;
let memoryEnd: usize = 0;

export function resetArena(start: usize): void {
  top = start;
  memoryEnd = (<usize>memory.size()) << 16;
}

/** Forgets earlier results. Every exported operation starts with this. */
export function resetScratch(): void {
  scratch = top + PREFIX_SIZE;
}

export function claim(bytes: usize): usize {
  const start = scratch;
  // The spare vector lets loops read and write whole vectors at the end of memory.
  const needed = <u64>start + bytes + 16;
  if (needed > memoryEnd) memoryEnd = growMemory(<f64>needed);
  scratch = start + bytes;
  return start;
}

export function claimZeroed(bytes: usize): usize {
  const start = claim((bytes + 15) & ~15);
  for (let at = start; at < start + bytes; at += 16) v128.store(at, i32x4.splat(0));
  return start;
}

/** Moves the top past a new block. A result in scratch stays readable, though the block may overlap it. */
export function allocate(capacity: usize): usize {
  resetScratch();
  const block = inline.always(claim(capacity));
  store<usize>(block - 4, capacity);
  top = scratch;
  return block;
}

export function capacityOf(block: usize): usize {
  return load<usize>(block - 4);
}

/** Copies a multiple of 8 bytes; the two areas may overlap. Short copies skip `memory.copy`, a call into the engine. */
export function move(to: usize, from: usize, bytes: usize): void {
  if (bytes > LARGEST_INLINE_COPY) {
    memory.copy(to, from, bytes);
  } else if (to - from >= bytes) {
    // Words, not vectors: most sources were just written word by word, and a wider load would stall on them.
    for (let i: usize = 0; i < bytes; i += 8) store<u64>(to + i, load<u64>(from + i));
  } else {
    for (let i = bytes; i > 0; i -= 8) store<u64>(to + i - 8, load<u64>(from + i - 8));
  }
}
