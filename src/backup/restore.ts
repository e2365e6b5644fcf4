import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { putInPlace } from "../base/files.js";
import { SetupError } from "../base/setup-error.js";
import { MIB } from "../base/sizes.js";
import { MASTER_KEY_FILE } from "../secrets/key-file.js";
import { type KeysInUse, readKeysInUse } from "../store/master-keys.js";
import { MIGRATIONS } from "../store/migrations.js";
import { SqliteFile } from "../store/sqlite/file.js";
import { DATABASE_FILE } from "../store/sqlite/open.js";
import { verifyBackup } from "./backup-file.js";

const DRAFT = "restore.partial";
/** The key may be put there first. A new volume has the second, and a killed restore the third. */
const NOT_DATA = [MASTER_KEY_FILE, "lost+found", DRAFT];

function checkIsEmpty(folder: string): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const found = names.find((name) => !NOT_DATA.includes(name));
  if (found === undefined) return;
  throw new SetupError(
    `${folder} is not empty: it holds ${found}. Restore into a new or empty folder. Nothing was changed.`,
  );
}

async function keysOf(file: string): Promise<KeysInUse | undefined> {
  const backup = new SqliteFile(file);
  try {
    if (backup.schemaVersion <= MIGRATIONS.length) return await readKeysInUse(backup);
    throw new SetupError(`${file} was written by a newer Waybill. Upgrade this one to restore it.`);
  } finally {
    await backup.close();
  }
}

async function copyInto(folder: string, file: string, length: number): Promise<void> {
  const firstMade = mkdirSync(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, DRAFT);
  try {
    await pipeline(
      createReadStream(file, { end: length - 1, highWaterMark: MIB }),
      createWriteStream(draft, { mode: 0o600, flush: true }),
    );
    // A server may have started there during the copy.
    checkIsEmpty(folder);
    putInPlace(draft, join(folder, DATABASE_FILE));
  } catch (error) {
    rmSync(draft, { force: true });
    if (firstMade && readdirSync(folder).length === 0) rmSync(firstMade, { recursive: true });
    throw error;
  }
}

/** Touches the folder only once the whole file is known to be good. Gives the keys that it needs. */
export async function restore(file: string, folder: string): Promise<KeysInUse | undefined> {
  try {
    checkIsEmpty(folder);
    const length = await verifyBackup(file);
    const inUse = await keysOf(file);
    await copyInto(folder, file, length);
    return inUse;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`Cannot restore ${file} into ${folder}: ${(error as Error).message}`);
  }
}
