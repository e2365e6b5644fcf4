import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const HOME = fileURLToPath(new URL(".", import.meta.url));

/** Installs the baseline's own packages if they are missing, and gives Node's arguments to run it. */
export function installBaseline() {
  // npm writes this file last, so an interrupted install is done again.
  if (!existsSync(`${HOME}node_modules/.package-lock.json`)) {
    console.error("Installing the baseline's npm packages.");
    const flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"];
    execFileSync("npm", ["install", "--prefix", HOME, ...flags], { cwd: HOME, stdio: "pipe" });
  }
  return ["--min-semi-space-size=64", "--max-semi-space-size=64", `${HOME}baseline.mjs`];
}
