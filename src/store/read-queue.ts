import { type Database, type Query, TooSlow } from "./database.js";

/**
 * For a read from the front of a queue. That is quick, unless an old transaction makes PostgreSQL
 * keep millions of taken rows there. Then it gets a search's time, so that waiting work still starts.
 */
export function readQueue<Row>(database: Database, query: Query): Promise<Row[]> {
  return database.read<Row>(query).catch((error: unknown) => {
    if (error instanceof TooSlow) return database.scan<Row>(query);
    throw error;
  });
}
