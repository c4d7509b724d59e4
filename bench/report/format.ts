import type { Rival, Timing } from "../row.js";

export function threeDigits(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 3 });
}

export function times(ratio: number): string {
  return `${threeDigits(Number(ratio.toPrecision(2)))}×`;
}

export function duration(ns: number): string {
  const [unit, scale] = ns < 1e3 ? ["ns", 1] : ns < 1e6 ? ["µs", 1e3] : ns < 1e9 ? ["ms", 1e6] : ["s", 1e9];
  return `${threeDigits(ns / scale)} ${unit}`;
}

export function withMargin({ ns, margin }: Timing): string {
  return margin > 0 ? `${duration(ns)} ±${Math.ceil(margin * 100)}%` : duration(ns);
}

export function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function isShort({ ratio, target }: Rival): boolean {
  return target !== undefined && ratio < target;
}
