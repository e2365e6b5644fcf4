// Compiles src/ and console/ into a fresh dist/.
import { execSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { compressConsole } from "./compress-console.mjs";

rmSync("dist", { recursive: true, force: true });
execSync("tsc", { stdio: "inherit" });
execSync("vite build console", { stdio: "inherit" });
compressConsole("dist/console");
chmodSync("dist/cli/main.js", 0o755);
// Written last, so that a build that broke off is never taken for a current one.
writeFileSync("dist/.built", "");
