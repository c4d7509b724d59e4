import type * as library from "resource-math/kubernetes";

export function podOf(app: string, name: string, sort: string): { spec: object };
export function clusterOf(count: number, podsEach: number): object;
export function rows(entry: typeof library): Record<string, () => () => number>;
