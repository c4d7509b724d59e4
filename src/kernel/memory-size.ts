import { views } from "./instance.js";

/** The size of the package's WebAssembly memory, in bytes. It is a bounded cache, and never shrinks. */
export function kernelMemoryBytes(): number {
  return views.words.byteLength;
}
