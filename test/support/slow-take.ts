// A plain reference for `take`, on `Resource` objects.
import { Resources } from "../../src/index.js";

/**
 * What the wish gets out of `free`, or undefined. A wish has a demand's `amounts` and options, but its `fixed` is one
 * port, its `item` is one fixed item of the set "cards", and a `within` is [begin, end]. It never picks at random.
 */
export function slowTake(free, wish, isOffer = false) {
  const all = free.toJSON();
  const allocations = [...new Set(all.map(allocationOf))].sort();
  for (const allocation of allocations.filter((own) => !wish.role || !own || own === wish.role)) {
    const role = wish.role ?? (allocation || (isOffer ? undefined : "*"));
    const own = all.filter((entry) => allocationOf(entry) === allocation && isForRole(entry, role));
    const taken = takeFrom([...own.filter(roleOf), ...own.filter((entry) => !roleOf(entry))], wish);
    if (taken) return Resources.from(taken);
  }
  return undefined;
}

const allocationOf = (entry) => entry.allocation_info?.role ?? "";
const roleOf = (entry) => entry.reservations?.at(-1).role;
const isForRole = (entry, role) => !roleOf(entry) || !role || `${role}/`.startsWith(`${roleOf(entry)}/`);
const withAmount = (entry, value) => ({ ...entry, scalar: { value } });

function isOpen(entry, reserved = "first") {
  const labels = (entry.reservations ?? []).map((reservation) => reservation.labels?.labels ?? []);
  const carries = (own) =>
    Object.entries(reserved.labels).every(([key, value]) => own.some((one) => one.key === key && one.value === value));
  if (entry.disk?.persistence) return false;
  if (reserved.labels) return labels.some(carries);
  const isBare = labels.flat().length === 0;
  return { first: isBare, any: true, only: isBare && labels.length > 0, never: labels.length === 0 }[reserved];
}

/** `pool` has its reserved entries first. */
function takeFrom(pool, wish) {
  const { amounts, volumes = [] } = wish;
  const names = new Set(Object.keys(amounts));
  if (wish.fixed || wish.ports) names.add("ports");
  if (wish.item) names.add("cards");
  const parts = volumes.map((id) => pool.find((entry) => entry.disk?.persistence?.id === id));
  for (const name of names) {
    const named = pool.filter((entry) => entry.name === name && isOpen(entry, wish.reserved));
    const draw = { ports: drawPorts, cards: drawCards, disk: drawDisk }[name] ?? drawAmount;
    const drawSide = (isRevocable) =>
      draw(
        named.filter((entry) => !!entry.revocable === isRevocable),
        amounts[name] ?? 0,
        wish,
      );
    const mayBeRevocable = wish.revocable && !(name === "disk" && volumes.length > 0);
    parts.push((mayBeRevocable && drawSide(true)) || drawSide(false));
  }
  return parts.includes(undefined) ? undefined : parts.flat();
}

function drawAmount(entries, amount) {
  const parts = entries.map((entry) => {
    const part = Math.min(amount, entry.scalar.value);
    amount -= part;
    return withAmount(entry, part);
  });
  return amount > 0 ? undefined : parts;
}

function drawDisk(entries, amount, { disk }) {
  if (!disk) {
    const root = entries.filter((entry) => !entry.disk);
    return drawAmount(root, amount);
  }
  const isOfKind = ({ type, path, mount, profile }) =>
    type === disk.type && [undefined, (path ?? mount).root].includes(disk.root) && profile === disk.profile;
  const [best] = entries
    .filter((entry) => entry.disk && isOfKind(entry.disk.source) && entry.scalar.value >= amount)
    .sort((a, b) => !roleOf(a) - !roleOf(b) || a.scalar.value - b.scalar.value);
  return best && [disk.type === "MOUNT" ? best : withAmount(best, amount)];
}

function drawCards(entries, amount, { item: fixed }) {
  const all = entries
    .flatMap((entry) => entry.set.item.map((item) => ({ ...entry, set: { item: [item] } })))
    .sort((a, b) => !roleOf(a) - !roleOf(b) || a.set.item[0].localeCompare(b.set.item[0]));
  const others = all.filter(({ set }) => set.item[0] !== fixed).slice(0, amount);
  const parts = fixed ? [all.find(({ set }) => set.item[0] === fixed), ...others] : others;
  return others.length < amount || parts.includes(undefined) ? undefined : parts;
}

function drawPorts(entries, amount, wish) {
  const named = Object.values(wish.ports ?? {});
  const fixed = [wish.fixed, ...named].filter(Boolean);
  const count = amount + named.filter((port) => port === 0).length;
  const { within: [low, high] = [0, Infinity], contiguous } = wish.pick?.ports ?? {};
  const freeIn = (some) =>
    [...new Set(some.flatMap(portsOf))]
      .filter((port) => port >= low && port <= high && !fixed.includes(port))
      .sort((a, b) => a - b);
  const runIn = (ports) => {
    const start = ports.findIndex((port, i) => ports[i + count - 1] === port + count - 1);
    return start < 0 ? undefined : ports.slice(start, start + count);
  };
  const [reserved, all] = [freeIn(entries.filter(roleOf)), freeIn(entries)];
  const picked = contiguous
    ? (runIn(reserved) ?? runIn(all) ?? [])
    : [...new Set([...reserved, ...all])].slice(0, count);
  const parts = [...fixed, ...picked].map((port) => {
    const entry = entries.find((one) => portsOf(one).includes(port));
    return entry && { ...entry, ranges: { range: [{ begin: port, end: port }] } };
  });
  return picked.length < count || parts.includes(undefined) ? undefined : parts;
}

function portsOf({ ranges }) {
  return ranges.range.flatMap(({ begin, end }) => Array.from({ length: end - begin + 1 }, (_, i) => begin + i));
}
