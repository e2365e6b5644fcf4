// Packs the built receiver kit alone, as waybill-receiver, into the given folder or this one.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const destination = resolve(process.argv[2] ?? ".");
const waybill = JSON.parse(readFileSync("package.json", "utf8"));
const entry = waybill.exports["./receiver"];
const manifest = {
  name: "waybill-receiver",
  version: waybill.version,
  description: "Verify, store and act on webhooks from Waybill, Suparse, PDFScribe and Plainterms",
  license: waybill.license,
  type: "module",
  engines: waybill.engines,
  types: entry.types,
  exports: { ".": entry, "./package.json": "./package.json" },
  sideEffects: false,
};

const stage = mkdtempSync(join(tmpdir(), "waybill-receiver-"));
try {
  for (const path of ["dist/receiver", "dist/profiles", "docs/profiles.md", "LICENSE"]) {
    cpSync(path, join(stage, path), { recursive: true });
  }
  const readme = readFileSync("docs/receiving.md", "utf8")
    .replaceAll('from "waybill/receiver"', 'from "waybill-receiver"')
    .replaceAll("](profiles.md", "](docs/profiles.md");
  writeFileSync(join(stage, "README.md"), readme);
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  mkdirSync(destination, { recursive: true });
  const file = execSync("npm pack --silent", { cwd: stage, encoding: "utf8" }).trim();
  cpSync(join(stage, file), join(destination, file));
  console.log(join(destination, file));
} finally {
  rmSync(stage, { recursive: true });
}
