// Each policy writes a node's standing. Its first number is the tier, and the share tree breaks ties.
import { type Cell, entryCount, NOTHING } from "../kernel/arithmetic.js";
import { writeFills, writeShares } from "../kernel/shares.js";
import { addUpWant, writeMem } from "./mem.js";
import { App, Queue, type QueueTreeNode } from "./nodes.js";
import type { Policy } from "./settings.js";

const BELOW_MIN = 0;
const WEIGHTED = 1;
const WEIGHTLESS = 2;
/** Those with no requests go last, so that a heartbeat can stop at the first of them. */
const IDLE = 3;

export function measure(node: QueueTreeNode, policy: Policy, totals: Cell, standing: number[]): void {
  if (node.requestCount === 0) standing[0] = IDLE;
  else if (policy === "drf") measureDrf(node, totals, standing);
  else if (policy === "fair") measureFair(node, totals, standing);
}

function measureDrf(node: QueueTreeNode, totals: Cell, standing: number[]): void {
  const { usage } = node;
  // A new app has nothing to measure, and loading its usage for that would crowd the arena.
  if (node instanceof App && node.grants.last === undefined) return void (standing[0] = WEIGHTED);
  if (node instanceof Queue && node.min !== NOTHING) {
    standing[0] = BELOW_MIN;
    writeFills(usage, totals, node.min, standing, 1);
    if (standing.length === 1 || standing[1]! < 1) return;
    standing.fill(0);
  }
  standing[0] = node.weight > 0 ? WEIGHTED : WEIGHTLESS;
  writeShares(node, totals, entryCount(usage), standing, 1);
}

function measureFair(node: QueueTreeNode, totals: Cell, standing: number[]): void {
  const hasMin = node instanceof Queue && node.mem.min > 0;
  if (hasMin) addUpWant(node, standing);
  writeMem(node.usage, standing);
  const used = standing[0]!;
  const entitled = hasMin ? Math.min(node.mem.min, node.mem.wanted) : 0;
  let next = 0;
  if (used < entitled) {
    standing[next++] = BELOW_MIN;
    standing[next++] = used / entitled;
  }
  standing[next] = node.weight > 0 ? WEIGHTED : WEIGHTLESS;
  standing[next + 1] = used / (node.weight || 1);
  // Of those whose containers have no mem, the first would otherwise win every tie.
  if (used === 0) writeShares(node, totals, entryCount(node.usage), standing, next + 2);
}
