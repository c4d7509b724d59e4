// npm run reference
import { writeFileSync } from "node:fs";
import { referenceText } from "./reference-text.js";

writeFileSync("docs/reference.md", referenceText());
