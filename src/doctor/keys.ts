import { SetupError } from "../base/setup-error.js";
import type { Config } from "../config.js";
import { sealOwner } from "../directory/endpoint.js";
import { KeyFile } from "../secrets/key-file.js";
import { readSealer } from "../secrets/master-key.js";
import type { Sealer } from "../secrets/sealer.js";
import { readFact } from "../store/installation.js";
import { hasOperatorKey } from "../store/keys.js";
import { readKeysInUse, readSealed } from "../store/master-keys.js";
import { checkIsPrivate } from "./database.js";
import { type Finding, failed, ok, type Reader, skipped, warning } from "./finding.js";

const ROWS_PER_READ = 1000;
const NAMES_SHOWN = 5;

async function checkSecrets(reader: Reader, sealer: Sealer): Promise<Finding> {
  const damaged: string[] = [];
  let count = 0;
  for (let afterRef: number | undefined = 0; afterRef !== undefined; ) {
    const rows = await readSealed(reader, "", afterRef, ROWS_PER_READ);
    for (const { sealed, tenantRef, id } of rows) {
      try {
        sealer.open(sealed, sealOwner(tenantRef, id));
      } catch {
        damaged.push(id);
      }
    }
    count += rows.length;
    afterRef = rows.at(-1)?.ref;
  }
  if (damaged.length === 0)
    return ok(`The master key ${sealer.fingerprint} opens every endpoint's secrets (${count}).`);
  return failed(
    `The secrets of ${damaged.length} of ${count} endpoints do not open, such as ${damaged.slice(0, NAMES_SHOWN).join(", ")}.`,
    "Restore a backup, or delete those endpoints and create them again.",
  );
}

async function checkMasterKey(reader: Reader, config: Config): Promise<Finding[]> {
  const inUse = await readKeysInUse(reader);
  if (!inUse) return [skipped("No server has bound this data to a master key yet.")];
  try {
    const findings = [await checkSecrets(reader, readSealer(inUse, config))];
    if (!config.masterKey) findings.push(...checkIsPrivate(new KeyFile(config.data).path));
    if (inUse.retiring === null) return findings;
    const fix =
      "Keep both keys, and a server running, until waybill master-key status says that it has ended.";
    return [...findings, warning(`A rotation away from ${inUse.retiring} is under way.`, fix)];
  } catch (error) {
    if (error instanceof SetupError) return [failed(error.message)];
    throw error;
  }
}

async function checkOperatorKey(reader: Reader, { operatorKey }: Config): Promise<Finding> {
  if (operatorKey || (await hasOperatorKey(reader))) return ok("The operator has a key.");
  const fix = "Set WAYBILL_OPERATOR_KEY, or run: waybill keys create --role operator";
  // Without a first key, the server may well be using a variable that this shell lacks.
  const report = (await readFact(reader, "first_key_id")) ? failed : warning;
  return report("No operator key is stored, and WAYBILL_OPERATOR_KEY is not set here.", fix);
}

export async function checkKeys(reader: Reader | undefined, config: Config): Promise<Finding[]> {
  if (config.databaseUrl !== undefined && !config.masterKey) {
    return [
      failed(
        "PostgreSQL needs a master key.",
        "Set WAYBILL_MASTER_KEY to the one that the nodes have.",
      ),
    ];
  }
  if (!reader) return [skipped("They cannot be checked without the installation's data.")];
  return [...(await checkMasterKey(reader, config)), await checkOperatorKey(reader, config)];
}
