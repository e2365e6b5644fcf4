import { Batcher, type Waiter } from "../base/batcher.js";

const MAX_PER_READ = 500;

/** Finds rows by hash, with one read at a time for all who ask, so a flood ties up one connection. */
export function batchedLookup<Row extends { hash: string }>(
  read: (hashes: string[]) => Promise<Row[]>,
): (hash: string) => Promise<Row | undefined> {
  async function flush(waiters: Waiter<string, Row | undefined>[]): Promise<void> {
    try {
      const rows = await read([...new Set(waiters.map(({ input }) => input))]);
      const byHash = new Map(rows.map((row) => [row.hash, row]));
      for (const { input, resolve } of waiters) resolve(byHash.get(input));
    } catch (error) {
      for (const { reject } of waiters) reject(error);
    }
  }
  const batches = new Batcher(flush, { maxWeight: MAX_PER_READ });
  return (input) => new Promise((resolve, reject) => batches.add({ input, resolve, reject }));
}
