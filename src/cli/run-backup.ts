import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { backUp } from "../backup/backup.js";
import { restore } from "../backup/restore.js";
import { SetupError } from "../base/setup-error.js";
import { KeyFile } from "../secrets/key-file.js";
import { masterKeysFromVariables, neededKeys, readSealer } from "../secrets/master-key.js";
import type { KeysInUse } from "../store/master-keys.js";

function notInBackup(inUse: KeysInUse | undefined): string {
  const which = inUse ? ` (fingerprint ${neededKeys(inUse).join(" and ")})` : "";
  return `The master key${which} is not in the backup.`;
}

export async function runBackup(name: string, data: string, isFolderNamed: boolean): Promise<void> {
  // After a move to PostgreSQL, a nightly job would otherwise go on copying the abandoned folder.
  if (process.env.WAYBILL_DATABASE_URL && !isFolderNamed) {
    throw new SetupError(
      "WAYBILL_DATABASE_URL is set, and waybill backup is for SQLite. Use pg_dump --format=custom --schema=waybill, or name a data folder with --data.",
    );
  }
  const [file, folder] = [resolve(name), resolve(data)];
  const { path } = new KeyFile(folder);
  const inUse = await backUp(folder, file);
  const source = existsSync(path) ? path : "WAYBILL_MASTER_KEY";
  console.log(
    `Backed ${folder} up to ${file} (${statSync(file).size.toLocaleString("en")} bytes).`,
  );
  console.log(`${notInBackup(inUse)} Keep a copy of ${source} in another place.`);
  console.log(
    "A server on the restored data needs it, as master.key in its data folder or as WAYBILL_MASTER_KEY.",
  );
}

function keyAdvice(inUse: KeysInUse | undefined, data: string): string {
  const { path } = new KeyFile(data);
  const needed = `The server needs it, as ${path} or as WAYBILL_MASTER_KEY.`;
  try {
    if (inUse) readSealer(inUse, { data, ...masterKeysFromVariables() });
    return inUse ? `${needed} The one that is there now is the right one.` : needed;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return `${needed} The right one is not there yet.`;
  }
}

export async function runRestore(name: string, data: string): Promise<void> {
  const [file, folder] = [resolve(name), resolve(data)];
  const inUse = await restore(file, folder);
  console.log(`Restored ${file} into ${folder}.`);
  console.log(`${notInBackup(inUse)} ${keyAdvice(inUse, folder)}`);
  console.log(
    "waybill serve on that folder delivers what was pending. Stop the old server first, or both will.",
  );
}
