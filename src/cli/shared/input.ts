import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { SetupError } from "../../base/setup-error.js";
import { MIB } from "../../base/sizes.js";

export const STANDARD_INPUT = "-";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

export function nameOf(file: string): string {
  return file === STANDARD_INPUT ? "standard input" : file;
}

export function unreadable(file: string, error: unknown): SetupError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new SetupError(`Cannot read ${nameOf(file)}: ${CAUSES[code] ?? message}.`);
}

/** The bytes of a file, or for `-` of standard input. */
export async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === STANDARD_INPUT ? process.stdin : createReadStream(file);
  } catch (error) {
    throw unreadable(file, error);
  }
}

export function readWhole(file: string, maxMiB: number): Promise<Buffer> {
  async function* bounded(): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of chunksOf(file)) {
      size += chunk.length;
      if (size > maxMiB * MIB) {
        throw new SetupError(`${nameOf(file)} is past the limit of ${maxMiB} MiB.`);
      }
      yield chunk;
    }
  }
  return buffer(bounded());
}
