import { randomBytes } from "node:crypto";
import { realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { putInPlace } from "../base/files.js";
import { SetupError } from "../base/setup-error.js";
import { type KeysInUse, readKeysInUse } from "../store/master-keys.js";
import { SqliteFile } from "../store/sqlite/file.js";
import { appendTrailer, looksLikeBackup } from "./backup-file.js";

const OWN_FILES = /^(waybill\.db(-wal|-shm|-journal)?|serve\.lock|master\.key.*)$/;

/** An earlier backup may be replaced, so that a nightly job can keep to one name. */
function checkTarget(file: string, folder: string): void {
  if (!statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory()) {
    throw new SetupError(
      `There is no folder ${dirname(file)} to put the backup in. Make it first.`,
    );
  }
  const isOwn =
    realpathSync(dirname(file)) === realpathSync(folder) && OWN_FILES.test(basename(file));
  const found = statSync(file, { throwIfNoEntry: false });
  const isFree = !found || (found.isFile() && (found.size === 0 || looksLikeBackup(file)));
  if (isOwn || !isFree) {
    throw new SetupError(`${file} is taken by something that is not a backup. Name a new file.`);
  }
}

/** Copies the installation as it was at one moment, and gives the master keys that the copy needs. */
export async function backUp(folder: string, file: string): Promise<KeysInUse | undefined> {
  const source = SqliteFile.inFolder(folder);
  const draft = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    checkTarget(file, folder);
    writeFileSync(draft, "", { mode: 0o600, flag: "wx" });
    source.copyTo(draft);
    const copy = new SqliteFile(draft);
    const inUse = await readKeysInUse(copy).finally(() => copy.close());
    await appendTrailer(draft);
    putInPlace(draft, file);
    return inUse;
  } catch (error) {
    if (error instanceof SetupError) throw error;
    rmSync(draft, { force: true });
    throw new SetupError(`Cannot back ${folder} up to ${file}: ${(error as Error).message}`);
  } finally {
    await source.close();
  }
}
