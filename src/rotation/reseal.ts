import type { Log } from "../base/log.js";
import { sealOwner } from "../directory/endpoint.js";
import type { Sealer } from "../secrets/sealer.js";
import type { Database, Step } from "../store/database.js";
import { readSealed, replaceSealed, type SealedRow, stillSeals } from "../store/master-keys.js";

const ROWS_PER_STEP = 100;

interface Parts {
  database: Database;
  sealer: Sealer;
  log: Log;
}

function resealing({ sealer, log }: Parts, row: SealedRow): Step[] {
  const owner = sealOwner(row.tenantRef, row.id);
  try {
    return [replaceSealed(row, sealer.seal(sealer.open(row.sealed, owner), owner))];
  } catch (err) {
    // Keeping the old key would not help a row that it cannot open.
    log.error({ endpoint: row.id, err }, "an endpoint's secrets are damaged, and not resealed");
    return [];
  }
}

/**
 * Seals anew what the retiring key has sealed, and tells whether it got to the end. Each row names
 * its key, so a pass that is cut off needs no note of its place.
 */
export async function reseal(
  parts: Parts,
  retiring: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { database, sealer } = parts;
  for (let afterRef = 0; !signal.aborted; ) {
    const rows = await readSealed(database, retiring, afterRef, ROWS_PER_STEP);
    const last = rows.at(-1);
    if (!last) return true;
    const steps = rows.flatMap((row) => resealing(parts, row));
    await database.commit([stillSeals(sealer.fingerprint), ...steps]);
    afterRef = last.ref;
  }
  return false;
}
