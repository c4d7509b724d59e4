// Memory is a bump arena with scratch space above its top. Nothing is freed: the caller starts over.
import { growMemory } from "./host";

/** Before each arena block: a spare word, which a shift in the block before may overwrite, and its capacity. */
const PREFIX_SIZE: usize = 8;
/** Vector loops read a little past the end of a list, and must not find the end of memory there. */
const OVERREAD: usize = 128;
const LONGEST_LOOPED_COPY: usize = 512;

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
  const needed = <u64>start + bytes + OVERREAD;
  if (needed > memoryEnd) memoryEnd = growMemory(<f64>needed);
  scratch = start + bytes;
  return start;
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
  resetScratch();
  const block = inline.always(claim(capacity));
  store<usize>(block - 4, capacity);
  top = scratch;
  return block;
}

export function capacityOf(block: usize): usize {
  return load<usize>(block - 4);
}

/** Copies a multiple of 8 bytes; the two areas may overlap. `memory.copy` calls into the engine, so it is the last resort. */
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
