// Lets `npm start` and `npm test` work in a fresh clone, and after a pull or an edit.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCE_FOLDERS = ["src", "console"];
// The console shows its verification recipes.
const SOURCE_FILES = ["docs/receiving.md"];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = SOURCE_FOLDERS.flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
).filter((file) => !/\.test\.tsx?$/.test(file));

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  execSync("npm ci --include=dev", { stdio: "inherit" });
} else if (
  [...sources, ...SOURCE_FILES].some((file) => changedAt(file) > changedAt("dist/.built"))
) {
  execSync("npm run build", { stdio: "inherit" });
}
