// npm run page
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

const FOLDER = "build/page";
const benchmark = createRequire(import.meta.url).resolve("benchmark");

buildSync({ entryPoints: ["bench/page/page.ts"], bundle: true, target: "es2022", outdir: FOLDER });
copyFileSync("bench/page/index.html", `${FOLDER}/index.html`);
copyFileSync(benchmark, `${FOLDER}/benchmark.js`);
copyFileSync(createRequire(benchmark).resolve("lodash"), `${FOLDER}/lodash.js`);
console.log(`Open ${pathToFileURL(`${FOLDER}/index.html`).href}`);
