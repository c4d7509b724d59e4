const MOST_KEPT = 1024;
const LONGEST_KEPT = 256;

/** Remembers what `make` gave for each short text, and starts over once there are too many. */
export function memoized<T>(make: (text: string) => T): (text: string) => T {
  const known = new Map<string, { text: string; made: T }>();
  // Most often it is the same role, or the same field, as last time.
  let last: { text: string; made: T } | undefined;
  const add = (given: string): T => {
    // As a property name it compares by address, and is no slice that would keep a long text alive.
    const text = Object.keys({ [given]: 0 })[0]!;
    const made = make(text);
    if (known.size === MOST_KEPT) known.clear();
    if (text.length <= LONGEST_KEPT) known.set(text, { text, made });
    return made;
  };
  return (text) => {
    if (last === undefined || last.text !== text) last = known.get(text);
    return last === undefined ? add(text) : last.made;
  };
}
