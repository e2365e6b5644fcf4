import { randomBytes } from "node:crypto";
import { Refusal } from "../base/refusal.js";
import { SetupError } from "../base/setup-error.js";
import type { Config } from "../config.js";
import type { Database } from "../store/database.js";
import { recordFact } from "../store/installation.js";
import { type KeysInUse, readKeysInUse } from "../store/master-keys.js";
import { untilNoConflict } from "../store/sql.js";
import { KeyFile, parseMasterKey } from "./key-file.js";
import { Sealer } from "./sealer.js";

const VARIABLE = "WAYBILL_MASTER_KEY";
const NEW_VARIABLE = "WAYBILL_NEW_MASTER_KEY";

export type KeySources = Pick<Config, "data" | "masterKey" | "newMasterKey">;

export function masterKeysFromVariables(): Omit<KeySources, "data"> {
  const [masterKey, newMasterKey] = [VARIABLE, NEW_VARIABLE].map((name) => {
    const text = process.env[name];
    return text === undefined ? undefined : parseMasterKey(text, name);
  });
  return { masterKey, newMasterKey };
}

export function neededKeys({ sealing, retiring }: KeysInUse): string[] {
  return retiring === null ? [sealing] : [retiring, sealing];
}

/** Takes the given master keys, or else the data folder's, and makes sure that none is lacking. */
export function readSealer(inUse: KeysInUse, sources: KeySources): Sealer {
  const { data, masterKey, newMasterKey } = sources;
  const file = new KeyFile(data);
  const [first, ...others] = masterKey ? [masterKey] : file.read();
  const needed = neededKeys(inUse);
  if (!first) {
    throw new SetupError(
      `The master key that seals this installation's secrets is missing. Put ${file.path} back, or set ${VARIABLE}. Its fingerprint is ${inUse.sealing}.`,
    );
  }
  const sealer = new Sealer(first, ...others, ...(newMasterKey ? [newMasterKey] : []));
  const lacking = needed.filter((fingerprint) => !sealer.held.includes(fingerprint));
  if (lacking.length === 0) return Object.assign(sealer, { fingerprint: inUse.sealing });
  throw new SetupError(
    lacking.length < needed.length
      ? `A rotation of the master key is under way, and the key ${lacking} is missing. Set ${VARIABLE} to the old key, and ${NEW_VARIABLE} to the new one.`
      : `The master key in ${masterKey ? VARIABLE : file.path} is not the one that seals this installation's secrets. Its fingerprint is ${sealer.fingerprint}, and they need ${needed.join(" and ")}.`,
  );
}

function firstSealer({ data, masterKey }: KeySources): Sealer {
  const file = new KeyFile(data);
  const known = masterKey ?? file.read()[0];
  if (known) return new Sealer(known);
  const generated = randomBytes(32);
  file.append(generated);
  return new Sealer(generated);
}

/** A new installation is bound to the first key that it is opened with. */
export function openSealer(database: Database, sources: KeySources): Promise<Sealer> {
  return untilNoConflict(async () => {
    const inUse = await readKeysInUse(database);
    if (inUse) return readSealer(inUse, sources);
    const sealing = firstSealer(sources).fingerprint;
    await database.commit([recordFact("master_key_fingerprint", sealing)]);
    return readSealer({ sealing, retiring: null }, sources);
  });
}

/** Has the sealer use the key that the database names, which another node may have changed. */
export async function followRotation(database: Database, sealer: Sealer): Promise<KeysInUse> {
  const inUse = (await readKeysInUse(database)) ?? { sealing: sealer.fingerprint, retiring: null };
  if (!sealer.held.includes(inUse.sealing)) {
    const message = `This node lacks the master key ${inUse.sealing}. Restart it with that key.`;
    throw new Refusal(503, "master_key_missing", message, 1);
  }
  sealer.fingerprint = inUse.sealing;
  return inUse;
}
