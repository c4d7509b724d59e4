// The package as it was at an earlier commit, as a contestant. It runs today's rows.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ResourceError } from "resource-math";
import { inOwnProcess } from "./isolation.js";
import type { Turn } from "./measure.js";
import { EARLIER, nameOf, OURS, type Row } from "./row.js";

/** A row may take this many times as long as it did. */
const TOLERANCE = 1.1;

function hashOf(commit: string): string {
  const args = ["rev-parse", "--verify", "--quiet", "--short", "--end-of-options", `${commit}^{commit}`];
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  if (status !== 0) throw new ResourceError("INVALID_ARGUMENT", `"${commit}" is not a commit of this repository`);
  return stdout.trim();
}

/** Returns the folder, which is kept for later runs. */
function built(hash: string): string {
  const folder = resolve("build/earlier", hash);
  const receipt = join(folder, ".built");
  if (existsSync(receipt)) return folder;
  console.error(`Building ${hash}…`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-x", "-C", folder], { input: execFileSync("git", ["archive", hash], { maxBuffer: Infinity }) });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
  execFileSync(process.execPath, [join(folder, "scripts/build.js")], { stdio: ["ignore", 2, 2] });
  writeFileSync(receipt, "");
  return folder;
}

/** Gives each turn a process of its own, in which the earlier contestant imports the package of that commit. */
export function turnsAgainst(commit: string): Turn {
  const folder = built(hashOf(commit));
  // Today's lists of exports make a newer name undefined, so that only the rows that use it fail.
  for (const name of readdirSync("dist").filter((file) => file.endsWith(".js")))
    copyFileSync(join("dist", name), join(folder, "dist", name));
  // A program inside a package gets that package when it imports the package's name.
  const program = join(folder, "build/benchmark.js");
  copyFileSync(process.argv[1]!, program);
  return (row, label) => inOwnProcess(row, label, nameOf(label) === EARLIER ? program : undefined);
}

/** The row with the earlier commit as its only rival. */
export function againstEarlier({ name, contestants, expected }: Row): Row {
  const ours = Object.entries(contestants).filter(([label]) => nameOf(label) === OURS);
  const earlier = ours.map(([label, setUp]) => [label.replace(OURS, EARLIER), setUp] as const);
  return {
    name,
    expected,
    contestants: Object.fromEntries([...ours, ...earlier]),
    targets: { [EARLIER]: 1 / TOLERANCE },
  };
}
