import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A new folder that is removed when the running test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "waybill-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The path of a new file, alone in a folder that is removed when the running test ends. */
export function temporaryFile(content: string | Buffer, name = "given") {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

/**
 * The bytes of all the folder's files. Another process reads them, because closing a file here
 * would drop the locks that a server in this process holds on it.
 */
export function bytesIn(folder: string) {
  return execFileSync("cat", readdirSync(folder), { cwd: folder, maxBuffer: 2 ** 30 });
}
