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

/** A link to a file that is not packed becomes its text. */
function packedPage(name, packedAs) {
  return readFileSync(join("docs", name), "utf8")
    .replaceAll('from "waybill/receiver"', 'from "waybill-receiver"')
    .replace(/\[([^\]]+)\]\((?!https?:)([^)#\s]+)(#[^)]*)?\)/g, (_, text, file, anchor = "") =>
      packedAs[file] ? `[${text}](${packedAs[file]}${anchor})` : text,
    );
}

const stage = mkdtempSync(join(tmpdir(), "waybill-receiver-"));
try {
  for (const path of ["dist/receiver", "dist/profiles", "LICENSE"]) {
    cpSync(path, join(stage, path), { recursive: true });
  }
  mkdirSync(join(stage, "docs"));
  writeFileSync(
    join(stage, "README.md"),
    packedPage("receiving.md", { "profiles.md": "docs/profiles.md" }),
  );
  writeFileSync(
    join(stage, "docs/profiles.md"),
    packedPage("profiles.md", { "receiving.md": "../README.md" }),
  );
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  mkdirSync(destination, { recursive: true });
  const file = execSync("npm pack --silent", { cwd: stage, encoding: "utf8" }).trim();
  cpSync(join(stage, file), join(destination, file));
  console.log(join(destination, file));
} finally {
  rmSync(stage, { recursive: true });
}
