import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build/", "dist/", "**/node_modules/"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: {
      globals: { console: "readonly", process: "readonly", URL: "readonly", TextDecoder: "readonly" },
    },
  },
  {
    files: ["**/*.cjs"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  ...rooms({
    model: [],
    runtime: ["model"],
    kernel: ["model", "runtime"],
    formats: ["model", "runtime"],
    constraints: ["model", "formats"],
    resources: ["model", "kernel", "formats", "constraints"],
    documents: ["model", "kernel", "formats", "resources"],
    fairness: ["model", "runtime", "kernel"],
    placement: ["model", "runtime", "kernel", "formats", "constraints", "resources", "documents"],
    allocator: ["model", "runtime", "kernel", "formats", "resources", "documents", "fairness"],
    "fair-scheduler": ["model", "runtime", "kernel", "constraints", "resources", "documents", "fairness", "placement"],
    kubernetes: ["model", "runtime", "kernel", "formats", "constraints", "resources", "documents", "placement"],
    offers: ["model", "runtime", "kernel", "formats", "constraints", "resources", "placement"],
  }),
);

/** Each folder of src/ may import only from those listed for it, and only the kernel sees memory and rows. */
function rooms(allowed) {
  return Object.entries(allowed).map(([room, others]) => {
    const refused = Object.keys(allowed).filter((other) => other !== room && !others.includes(other));
    const group = [
      ...refused.map((other) => `../${other}/*`),
      ...["instance", "memory", "arena", "block", "homes", "keys", "rows", "numbers"].map(
        (file) => `../kernel/${file}.js`,
      ),
    ];
    return { files: [`src/${room}/*.ts`], rules: { "no-restricted-imports": ["error", { patterns: [{ group }] }] } };
  });
}
