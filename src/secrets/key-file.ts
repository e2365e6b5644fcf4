import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writePrivateFile } from "../base/files.js";
import { SetupError } from "../base/setup-error.js";
import { fingerprintOf } from "./sealer.js";

export const MASTER_KEY_FILE = "master.key";

export function decodeMasterKey(text: string): Buffer | undefined {
  return /^[A-Za-z0-9+/]{43}=?$/.test(text.trim()) ? Buffer.from(text, "base64") : undefined;
}

export function parseMasterKey(text: string, source: string): Buffer {
  const key = decodeMasterKey(text);
  if (key) return key;
  throw new SetupError(
    `${source} must be 32 bytes in Base64. A new one is made with: openssl rand -base64 32`,
  );
}

const asLines = (keys: readonly Buffer[]): string =>
  keys.map((key) => `${key.toString("base64")}\n`).join("");

/** The data folder's master key. During a rotation, the new one follows it on a second line. */
export class KeyFile {
  readonly path: string;

  constructor(folder: string) {
    this.path = join(folder, MASTER_KEY_FILE);
  }

  read(): Buffer[] {
    if (!existsSync(this.path)) return [];
    const lines = readFileSync(this.path, "utf8").trim().split(/\s+/);
    return lines.map((line) => parseMasterKey(line, `The master key in ${this.path}`));
  }

  /** The file is whole and on disk before anything is sealed under the key. */
  append(key: Buffer): void {
    writePrivateFile(this.path, asLines([...this.read().filter((it) => !it.equals(key)), key]));
  }

  /** Moves each key that came before this one to a file of its own, for the backups that need it. */
  retireKeysBefore(fingerprint: string): void {
    const keys = this.read();
    const position = keys.findIndex((key) => fingerprintOf(key) === fingerprint);
    if (position <= 0) return;
    for (const key of keys.slice(0, position)) {
      writePrivateFile(`${this.path}.retired-${fingerprintOf(key)}`, asLines([key]));
    }
    writePrivateFile(this.path, asLines(keys.slice(position)));
  }
}
