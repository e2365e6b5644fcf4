import { randomBytes } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { SetupError } from "../base/setup-error.js";
import type { Database } from "../store/database.js";
import { readFact, recordFact } from "../store/installation.js";
import { untilNoConflict } from "../store/sql.js";
import { Sealer } from "./sealer.js";

export const MASTER_KEY_FILE = "master.key";
const VARIABLE = "WAYBILL_MASTER_KEY";

export function parseMasterKey(text: string, source: string = VARIABLE): Buffer {
  if (!/^[A-Za-z0-9+/]{43}=?$/.test(text.trim())) {
    throw new SetupError(
      `${source} must be 32 bytes in Base64. A new installation can make one with: openssl rand -base64 32`,
    );
  }
  return Buffer.from(text, "base64");
}

/** The file is whole and on disk before anything is sealed under it. */
function generateKeyFile(folder: string, file: string): void {
  const draft = `${file}.new`;
  writeFileSync(draft, `${randomBytes(32).toString("base64")}\n`, { mode: 0o600, flush: true });
  renameSync(draft, file);
  // Windows cannot flush a folder.
  if (process.platform === "win32") return;
  const handle = openSync(folder, "r");
  fsyncSync(handle);
  closeSync(handle);
}

function keyFromFolder(folder: string, isNewInstallation: boolean): Buffer {
  const file = join(folder, MASTER_KEY_FILE);
  if (!existsSync(file)) {
    if (!isNewInstallation) {
      throw new SetupError(
        `The master key that seals this installation's secrets is missing. Put ${file} back, or set ${VARIABLE}.`,
      );
    }
    generateKeyFile(folder, file);
  }
  return parseMasterKey(readFileSync(file, "utf8"), `The master key in ${file}`);
}

/** Takes the given master key, or else the data folder's, and makes sure that it is the right one. */
export function readSealer(
  expected: string | undefined,
  givenKey: Buffer | undefined,
  folder: string,
): Sealer {
  const sealer = new Sealer(givenKey ?? keyFromFolder(folder, expected === undefined));
  if (expected === undefined || expected === sealer.fingerprint) return sealer;
  const source = givenKey ? VARIABLE : join(folder, MASTER_KEY_FILE);
  throw new SetupError(
    `The master key in ${source} is not the one that seals this installation's secrets. Start with the key that it was set up with.`,
  );
}

/** A new installation is bound to the first key that it is opened with. */
export function openSealer(
  database: Database,
  givenKey: Buffer | undefined,
  folder: string,
): Promise<Sealer> {
  return untilNoConflict(async () => {
    const expected = await readFact(database, "master_key_fingerprint");
    const sealer = readSealer(expected, givenKey, folder);
    if (expected === undefined) {
      await database.commit([recordFact("master_key_fingerprint", sealer.fingerprint)]);
    }
    return sealer;
  });
}
