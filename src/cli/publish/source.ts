import { randomUUID } from "node:crypto";
import { type FileHandle, open, stat, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chunksOf, STANDARD_INPUT, unreadable } from "../shared/input.js";

const CHUNK_BYTES = 256 * 1024;

/** Input that can be read twice: once to check it, and once to send it. */
export class Source {
  private constructor(
    private readonly handle: FileHandle,
    /** What is appended later has not been checked, and so is left out. */
    private readonly size: number,
  ) {}

  static async open(file: string): Promise<Source> {
    const fail = (error: unknown): never => {
      throw unreadable(file, error);
    };
    const isRegular = file !== STANDARD_INPUT && (await stat(file).catch(fail)).isFile();
    const handle = isRegular ? await open(file).catch(fail) : await copyToDisk(file);
    return new Source(handle, (await handle.stat()).size);
  }

  async *chunks(): AsyncGenerator<Buffer> {
    for (let position = 0; position < this.size; ) {
      const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, this.size - position));
      const { bytesRead } = await this.handle.read(chunk, 0, chunk.length, position);
      if (bytesRead === 0) throw unreadable("the file", new Error("it has been cut short"));
      position += bytesRead;
      yield chunk.subarray(0, bytesRead);
    }
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

/** The copy has no name from the start, so not even a kill leaves the data behind. */
async function copyToDisk(file: string): Promise<FileHandle> {
  const path = join(tmpdir(), `waybill-${randomUUID()}`);
  const handle = await open(path, "wx+", 0o600);
  await unlink(path);
  await writeFile(handle, chunksOf(file));
  return handle;
}
