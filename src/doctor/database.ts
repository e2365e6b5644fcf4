import { accessSync, constants, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../base/setup-error.js";
import { MIB } from "../base/sizes.js";
import type { Config } from "../config.js";
import { MIGRATIONS } from "../store/migrations.js";
import { PostgresDatabase } from "../store/postgres/database.js";
import { connectionConfig, inspectPostgres } from "../store/postgres/open.js";
import { SqliteFile } from "../store/sqlite/file.js";
import { DATABASE_FILE } from "../store/sqlite/open.js";
import { type Finding, failed, ok, type Reader, warning } from "./finding.js";

export interface Examined {
  findings: Finding[];
  /** Open, if it holds an installation that the other checks can read. */
  reader?: Reader | undefined;
  /** How far PostgreSQL's clock is ahead of this machine's. */
  clockAheadMs?: number;
}

const NOT_UPGRADED = warning(
  "Its tables are not yet made or upgraded.",
  "waybill serve does that when it starts.",
);

export function checkIsPrivate(file: string): Finding[] {
  if (process.platform === "win32" || (statSync(file).mode & 0o077) === 0) return [];
  return [warning(`Other users have access to ${file}.`, "Give it the mode 600 with chmod.")];
}

function checkFolder(folder: string): Finding[] {
  const file = join(folder, DATABASE_FILE);
  try {
    for (const path of [folder, file]) accessSync(path, constants.W_OK);
  } catch {
    return [
      failed(
        `This user cannot write to ${file}.`,
        "Run this as the server's user, who must own the folder.",
      ),
    ];
  }
  const { bavail, bsize } = statfsSync(folder);
  const freeMiB = Math.floor((bavail * bsize) / MIB);
  const report = freeMiB < 64 ? failed : warning;
  const lowDisk = report(
    `Its disk has only ${freeMiB} MiB free.`,
    "Make room, or lower --retention-days.",
  );
  return [...checkIsPrivate(file), ...(freeMiB < 1024 ? [lowDisk] : [])];
}

function findDamage(file: SqliteFile): string | undefined {
  try {
    return file.findDamage();
  } catch (error) {
    return (error as Error).message;
  }
}

async function examineSqlite(folder: string): Promise<Examined> {
  const file = SqliteFile.inFolder(folder);
  const unusable = async (finding: Finding): Promise<Examined> => {
    await file.close();
    return { findings: [finding] };
  };
  const damage = findDamage(file);
  if (damage) {
    const fix = "Stop the server, and restore a backup into a new folder with waybill restore.";
    return unusable(failed(`SQLite in ${folder} is damaged: ${damage.replace(/\s+/g, " ")}.`, fix));
  }
  if (file.schemaVersion > MIGRATIONS.length) {
    return unusable(failed(`A newer Waybill has written ${folder}.`, "Upgrade this one."));
  }
  if (file.schemaVersion < MIGRATIONS.length) return unusable(NOT_UPGRADED);
  return { findings: [ok(`SQLite in ${folder} is whole.`), ...checkFolder(folder)], reader: file };
}

async function examinePostgres(url: string): Promise<Examined> {
  const config = connectionConfig(url, "waybill-doctor");
  const { major, schemaVersion, mayWrite, flushes, clockAheadMs } = await inspectPostgres(config);
  const isCurrent = schemaVersion >= MIGRATIONS.length;
  const findings = [ok(`PostgreSQL ${major} answers.`), ...(isCurrent ? [] : [NOT_UPGRADED])];
  if (!mayWrite) {
    const fix =
      "Make this user the owner of the schema waybill, or grant it CREATE on a new database, and allow it writing transactions.";
    findings.push(failed("This user cannot write Waybill's tables.", fix));
  }
  if (!flushes) {
    findings.push(
      failed(
        "fsync is off, so a power cut can lose accepted events.",
        "Set fsync = on in postgresql.conf.",
      ),
    );
  }
  return {
    findings,
    clockAheadMs,
    reader: isCurrent && mayWrite ? new PostgresDatabase(config) : undefined,
  };
}

/** Opens the database as it is, and neither makes nor upgrades it. */
export async function examineDatabase({ data, databaseUrl }: Config): Promise<Examined> {
  try {
    return await (databaseUrl === undefined ? examineSqlite(data) : examinePostgres(databaseUrl));
  } catch (error) {
    if (error instanceof SetupError) return { findings: [failed(error.message)] };
    throw error;
  }
}
