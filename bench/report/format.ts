import type { Rival } from "../row.js";

export function threeDigits(value: number): string {
  return Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 3 });
}

export function duration(ns: number): string {
  const [unit, scale] = ns < 1e3 ? ["ns", 1] : ns < 1e6 ? ["µs", 1e3] : ns < 1e9 ? ["ms", 1e6] : ["s", 1e9];
  return `${threeDigits(ns / scale)} ${unit}`;
}

export function isShort({ ratio, target }: Rival): boolean {
  return target !== undefined && ratio < target;
}
