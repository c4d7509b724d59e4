export const MAX = 4294967295;

/** Any set operation, by testing each stretch between two edges. The lists may be unsorted and overlap. */
export function combine(left, right, keeps) {
  const edges = [...new Set([...left, ...right].flatMap(([begin, end]) => [begin, end + 1]))].sort((a, b) => a - b);
  const holds = (pairs, member) => pairs.some(([begin, end]) => begin <= member && member <= end);
  const result = [];
  edges.slice(0, -1).forEach((begin, i) => {
    if (!keeps(holds(left, begin), holds(right, begin))) return;
    if (result.at(-1)?.[1] === begin - 1) result.at(-1)[1] = edges[i + 1] - 1;
    else result.push([begin, edges[i + 1] - 1]);
  });
  return result;
}

/** Pairs that crowd around 0, the top, and the words that look like NaN or change sign. */
export function randomPairs(random, count, span = 8 * count + 8) {
  const origins = random.some([0, 0x7ff00000 - (span >> 1), 2 ** 31 - (span >> 1), MAX - span + 1], 0.3);
  const longest = random.pick([1, 3, 3, 100]);
  return Array.from({ length: count }, () => {
    const begin = (random.pick(origins) ?? 0) + random.below(span);
    return [begin, random.chance(0.003) ? MAX : Math.min(MAX, begin + random.below(longest))];
  });
}
