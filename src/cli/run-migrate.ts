import { join, resolve } from "node:path";
import { SECOND } from "../base/clock.js";
import { MASTER_KEY_FILE } from "../secrets/key-file.js";
import { masterKeysFromVariables } from "../secrets/master-key.js";
import { type Transfer, transfer } from "../transfer/transfer.js";

/** A line for each table, and one a second for a table that takes longer. */
function progressPrinter(): Transfer["onProgress"] {
  let printedAt = performance.now();
  return ({ name, count }, copied) => {
    if (copied < count && performance.now() - printedAt < SECOND) return;
    printedAt = performance.now();
    console.log(`${name}: ${copied.toLocaleString("en")} of ${count.toLocaleString("en")} rows`);
  };
}

export async function runMigrate({ from, to }: { from: string; to: string }): Promise<void> {
  const folder = resolve(from);
  const keys = masterKeysFromVariables();
  const hasCopied = await transfer({
    folder,
    databaseUrl: to,
    keys,
    onProgress: progressPrinter(),
  });
  const key = keys.masterKey
    ? "the same as now"
    : `the content of ${join(folder, MASTER_KEY_FILE)}`;
  console.log(
    hasCopied
      ? "The installation is moved, and every table's count matches."
      : "This installation has been moved to that database already. Nothing was changed.",
  );
  console.log(`Start each node with --database-url, and with WAYBILL_MASTER_KEY set to ${key}.`);
  console.log(`Start no server on ${folder} again: it would send its pending deliveries too.`);
}
