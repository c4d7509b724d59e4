// Builds the package and then, if one is named, bundles and runs a program: node scripts/build.js [program] [args…]
// It is JavaScript because it has to run before anything is installed.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const callerFolder = process.env.INIT_CWD ?? process.cwd();
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const BUILD_INPUTS = ["asconfig.json", "package.json", "tsconfig.json", "scripts/build.js"];
const LAST_OUTPUT = "dist/index.d.ts";
const shared = { bundle: true, target: "es2022", loader: { ".txt": "text" }, logLevel: "warning" };

if (!existsSync("node_modules/assemblyscript"))
  execSync("npm ci --include=dev --ignore-scripts", { stdio: ["ignore", 2, 2] });
const { build } = await import("esbuild");

function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
}

function node(...args) {
  const { status } = spawnSync(process.execPath, args, {
    stdio: "inherit",
    env: { ...process.env, INIT_CWD: callerFolder },
  });
  if (status !== 0) process.exit(status ?? 1);
}

function isStale() {
  if (!existsSync(LAST_OUTPUT) || !existsSync("build/kernel.txt")) return true;
  const builtAt = statSync(LAST_OUTPUT).mtimeMs;
  return [...BUILD_INPUTS, ...filesIn("assembly"), ...filesIn("src")].some((file) => statSync(file).mtimeMs > builtAt);
}

/** The text that src/kernel/binary.ts reads. */
function spell(bytes) {
  const letters = Array.from(
    bytes,
    (byte) => ["", "|", "}"][Math.floor(byte / 88)] + String.fromCharCode(35 + (byte % 88)),
  );
  return letters.join("");
}

async function buildPackage() {
  console.error("Building…");
  rmSync("dist", { recursive: true, force: true });
  node("node_modules/assemblyscript/bin/asc.js");
  writeFileSync("build/kernel.txt", spell(readFileSync("build/kernel.wasm")));
  // Minifying syntax puts constants in their places, and keeps every name.
  const library = { ...shared, entryPoints: ["src/index.ts"], minifySyntax: true };
  const { metafile } = await build({ ...library, format: "esm", outfile: "dist/index.js", metafile: true });
  await build({ ...library, format: "cjs", outfile: "dist/index.cjs" });

  // Node's `import` gets the CommonJS build too, so that one process has one set of classes.
  const names = metafile.outputs["dist/index.js"].exports.join(", ");
  writeFileSync("dist/node.js", `import library from "./index.cjs";\nexport const { ${names} } = library;\n`);

  node(
    "node_modules/typescript/bin/tsc",
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--rootDir",
    ".",
    "--outDir",
    "dist/types",
  );
  writeFileSync("dist/types/package.json", `{ "type": "commonjs" }\n`);
  for (const file of ["dist/index.d.cts", LAST_OUTPUT]) writeFileSync(file, `export * from "./types/src/index.js";\n`);
}

async function bundleProgram(program) {
  const outfile = `build/${program.replaceAll(/\W/g, "-")}.js`;
  const options = { ...shared, outfile, format: "esm", platform: "node", packages: "external", sourcemap: "inline" };
  mkdirSync("build", { recursive: true });
  if (!statSync(program).isDirectory()) {
    await build({ ...options, entryPoints: [program] });
  } else {
    const suites = filesIn(program).filter((file) => file.endsWith(".test.ts"));
    const contents = ["test/support/suite.ts", ...suites.sort()].map(
      (file) => `import ${JSON.stringify(`./${file}`)};`,
    );
    await build({ ...options, ignoreAnnotations: true, stdin: { contents: contents.join("\n"), resolveDir: "." } });
  }
  return outfile;
}

if (isStale()) await buildPackage();
const [program, ...args] = process.argv.slice(2);
if (program) node("--expose-gc", "--enable-source-maps", await bundleProgram(program), ...args);
