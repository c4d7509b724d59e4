/** A seeded source of choices. */
export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (bound) => Math.floor(next() * bound);
  const pick = (items) => items[below(items.length)];
  const chance = (probability) => next() < probability;
  const shuffled = (items) =>
    items
      .map((item) => [next(), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return { below, pick, chance, shuffled, some: (items, probability = 0.5) => items.filter(() => chance(probability)) };
}

/** Runs `body` for each seed, and names the seed that fails. */
export function forSeeds(count, body) {
  for (let seed = 1; seed <= count; seed++) {
    try {
      body(randomFrom(seed), seed);
    } catch (error) {
      error.message = `seed ${seed}: ${error.message}`;
      error.stack = `seed ${seed}: ${error.stack}`;
      throw error;
    }
  }
}

/** A list to pick from, in which each action stands as often as its weight says, or once. */
export function weighted(actions, weights) {
  return Object.entries(actions).flatMap(([name, action]) => Array(weights[name] ?? 1).fill(action));
}
