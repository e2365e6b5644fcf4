import { closeSync, fsyncSync, openSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Gives a flushed draft its name, so that a crash leaves the old file or the new one, whole. */
export function putInPlace(draft: string, file: string): void {
  renameSync(draft, file);
  // Windows cannot flush a folder.
  if (process.platform === "win32") return;
  const handle = openSync(dirname(file), "r");
  fsyncSync(handle);
  closeSync(handle);
}

export function writePrivateFile(file: string, text: string): void {
  const draft = `${file}.new`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  putInPlace(draft, file);
}
