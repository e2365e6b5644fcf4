import { createHash } from "node:crypto";
import { appendFileSync, closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { SetupError } from "../base/setup-error.js";
import { MIB } from "../base/sizes.js";

/*
 * A backup is a SQLite database, followed by this mark and the database's SHA-256. SQLite ignores
 * what follows its last page, and its own checks would miss a changed byte inside a row.
 */
const MARK = Buffer.from("Waybill backup 1");
const TRAILER_BYTES = MARK.length + 32;

async function checksum(file: string, length: number): Promise<Buffer> {
  const hash = createHash("sha256");
  const chunks = createReadStream(file, { end: length - 1, highWaterMark: MIB });
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest();
}

function statedChecksum(file: string, size: number): Buffer | undefined {
  if (size <= TRAILER_BYTES) return undefined;
  const trailer = Buffer.alloc(TRAILER_BYTES);
  const handle = openSync(file, "r");
  try {
    readSync(handle, trailer, 0, TRAILER_BYTES, size - TRAILER_BYTES);
  } finally {
    closeSync(handle);
  }
  return trailer.subarray(0, MARK.length).equals(MARK) ? trailer.subarray(MARK.length) : undefined;
}

export function looksLikeBackup(file: string): boolean {
  return statedChecksum(file, statSync(file).size) !== undefined;
}

/** Turns a copy of the database into a backup, and flushes it. */
export async function appendTrailer(file: string): Promise<void> {
  const trailer = Buffer.concat([MARK, await checksum(file, statSync(file).size)]);
  appendFileSync(file, trailer, { flush: true });
}

/** Gives the length of the database in a backup that is whole. */
export async function verifyBackup(file: string): Promise<number> {
  const { size } = statSync(file);
  const stated = statedChecksum(file, size);
  if (!stated) {
    throw new SetupError(
      `${file} is cut short, or is not a file that waybill backup wrote. Copy it again, or use another backup.`,
    );
  }
  const length = size - TRAILER_BYTES;
  if (stated.equals(await checksum(file, length))) return length;
  throw new SetupError(
    `${file} is damaged: its content does not match its checksum. Copy it again, or use another backup.`,
  );
}
