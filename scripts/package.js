// Writes dist/ from src/ and the release build of the kernel.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, transform } from "esbuild";
import { isOlder, kernelOptions } from "./kernel.js";

/** The source of each of the package's entries, by the name of its files in dist/. */
const ENTRIES = { index: "src/index.ts", kubernetes: "src/kubernetes/index.ts" };
const LAST_OUTPUT = `dist/${Object.keys(ENTRIES).at(-1)}.d.ts`;

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
}

function isStale() {
  const inputs = [
    "package.json",
    "tsconfig.json",
    "scripts/package.js",
    ...filesIn("build/release"),
    ...filesIn("src"),
  ];
  return isOlder(LAST_OUTPUT, inputs);
}

/** Minifying syntax puts constants in their places, and keeps every name. */
const LIBRARY = {
  ...kernelOptions("release"),
  bundle: true,
  format: "esm",
  target: "es2022",
  minifySyntax: true,
  logLevel: "warning",
};

/** For bundlers, which drop whole files: one for each source, with its part of the kernel and of the layout inlined. */
async function writeModules() {
  const plugin = {
    name: "modules",
    setup(build) {
      build.onResolve({ filter: /\.js$/ }, ({ path }) =>
        path.includes("/assembly/") ? undefined : { external: true },
      );
      // Numbers gzip better than base64 does, and need no decoder.
      build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
        contents: `export default new Uint8Array([${readFileSync(path).join()}]);`,
      }));
    },
  };
  const entryPoints = filesIn("src").filter((file) => /(?<!\.d|-checked)\.ts$/.test(file));
  await build({ ...LIBRARY, entryPoints, outdir: "dist/modules", plugins: [plugin] });
}

/**
 * For Node, and any tool that may need CommonJS. There `import` gets this build too, so that a program has one set of
 * classes. Each entry imports the whole main one, which keeps that in one file, where calls are direct.
 */
async function writeCommonJS() {
  mkdirSync("build/entries", { recursive: true });
  const entryPoints = Object.entries(ENTRIES).map(([name, source]) => {
    writeFileSync(`build/entries/${name}.js`, `import "../../${ENTRIES.index}"; export * from "../../${source}";`);
    return `build/entries/${name}.js`;
  });
  const { outputFiles, metafile } = await build({
    ...LIBRARY,
    entryPoints,
    splitting: true,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    chunkNames: "library",
    ignoreAnnotations: true,
    write: false,
    metafile: true,
  });
  // The footer turns esbuild's getters, which are slow to call, into plain properties.
  const options = { format: "cjs", banner: '"use strict";', footer: "module.exports = { ...module.exports };" };
  for (const { path, text } of outputFiles) writeFileSync(path, (await transform(text, options)).code);
  for (const name of Object.keys(ENTRIES)) {
    const names = metafile.outputs[`dist/${name}.cjs`].exports.join(", ");
    writeFileSync(`dist/${name}.js`, `import entry from "./${name}.cjs";\nexport const { ${names} } = entry;\n`);
  }
}

function writeTypes() {
  const options = "--noEmit false --declaration --emitDeclarationOnly --rootDir . --outDir dist/types".split(" ");
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options], { stdio: "inherit" });
  writeFileSync("dist/types/package.json", `{ "type": "commonjs" }\n`);
  for (const [name, source] of Object.entries(ENTRIES)) {
    const text = `export * from "./types/${source.replace(/ts$/, "js")}";\n`;
    for (const extension of ["cts", "ts"]) writeFileSync(`dist/${name}.d.${extension}`, text);
  }
}

export async function buildPackage() {
  if (!isStale()) return;
  console.error("Building…");
  rmSync("dist", { recursive: true, force: true });
  await writeModules();
  await writeCommonJS();
  writeTypes();
}
