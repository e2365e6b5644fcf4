// Rewrites the files that follow from the event catalogue.
import { writeFileSync } from "node:fs";
import { BUILT_IN_EVENT_TYPES } from "../dist/catalogue/built-in.js";
import { generatedFiles } from "./catalogue/generated-files.mjs";

for (const [path, text] of generatedFiles(BUILT_IN_EVENT_TYPES)) writeFileSync(path, text);
