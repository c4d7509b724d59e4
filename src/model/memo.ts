const MOST_KEPT = 1024;
const LONGEST_KEPT = 256;

/** Remembers what `make` gave for each short text, and starts over once there are too many. */
export function memoized<T>(make: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  const add = (text: string): T => {
    // As a property name it compares by address, and is no slice that would keep a long text alive.
    const own = Object.keys({ __proto__: null, [text]: 0 })[0]!;
    const made = make(own);
    if (known.size === MOST_KEPT) known.clear();
    if (own.length <= LONGEST_KEPT) known.set(own, made);
    return made;
  };
  return (text) => known.get(text) ?? add(text);
}
