import { claim, claimZeroed } from "./memory";

const LARGEST_INSERTION_SORT: usize = 40;

/** Stably sorts `count` 8-byte items by their first word. Returns where they are now. */
export function sortPairs(items: usize, count: usize): usize {
  if (count > LARGEST_INSERTION_SORT) return radixSort(items, count << 3);
  for (let next = items + 8; next < items + (count << 3); next += 8) {
    const item = load<u64>(next);
    let hole = next;
    for (; hole > items && load<u32>(hole - 8) > <u32>item; hole -= 8) store<u64>(hole, load<u64>(hole - 8));
    store<u64>(hole, item);
  }
  return items;
}

function radixSort(items: usize, bytes: usize): usize {
  const first = load<u32>(items);
  let varying: u32 = 0;
  for (let i: usize = 0; i < bytes; i += 8) varying |= load<u32>(items + i) ^ first;

  let spare = claim(bytes);
  for (let digit: usize = 0; digit < 4; digit++) {
    if (((varying >> ((<u32>digit) << 3)) & 255) == 0) continue;
    scatter(items, bytes, digit, spare);
    const sorted = spare;
    spare = items;
    items = sorted;
  }
  return items;
}

function scatter(items: usize, bytes: usize, digit: usize, out: usize): void {
  const buckets = claimZeroed(256 * 4);
  const end = items + bytes;
  for (let item = items; item < end; item += 8) {
    const bucket = buckets + ((<usize>load<u8>(item + digit)) << 2);
    store<usize>(bucket, load<usize>(bucket) + 8);
  }
  for (let bucket = buckets; bucket < buckets + 256 * 4; bucket += 4) {
    const size = load<usize>(bucket);
    store<usize>(bucket, out);
    out += size;
  }
  for (let item = items; item < end; item += 8) {
    const bucket = buckets + ((<usize>load<u8>(item + digit)) << 2);
    const slot = load<usize>(bucket);
    store<u64>(slot, load<u64>(item));
    store<usize>(bucket, slot + 8);
  }
}
