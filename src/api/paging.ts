import { hash } from "node:crypto";
import type { Static, TSchema } from "@sinclair/typebox";
import { Refusal } from "../base/refusal.js";
import { MIB } from "../base/sizes.js";
import { DEFAULT_PAGE_LIMIT } from "./schemas/common.js";
import { isValid } from "./validation.js";

const PAGE_BYTES = 4 * MIB;
const CHECKSUM_LENGTH = 12;

export interface PageOf<Item> {
  data: Item[];
  next_cursor: string | null;
}

/** Shortens a page of large items, but never to nothing. */
export function firstThatFit<Item extends { size: number }>(items: readonly Item[]): Item[] {
  let bytes = 0;
  return items.filter(({ size }, index) => {
    bytes += size;
    return index === 0 || bytes <= PAGE_BYTES;
  });
}

/** Keyset paging of one list. A cursor is a position, tied to the list and filters it came from. */
export class Pager<Position extends TSchema> {
  readonly limit: number;
  /** Where the last page ended. */
  readonly position: Static<Position> | undefined;
  readonly #list: string;

  constructor(
    list: string,
    { limit = DEFAULT_PAGE_LIMIT, cursor, ...filters }: { limit?: number; cursor?: string },
    positionSchema: Position,
  ) {
    this.limit = limit;
    this.#list = JSON.stringify([list, Object.entries(filters).sort()]);
    this.position = cursor === undefined ? undefined : this.#read(cursor, positionSchema);
  }

  /** How many rows to read: one more than a page tells whether another follows. */
  get rowsToRead(): number {
    return this.limit + 1;
  }

  cursorAt(position: Static<Position>): string {
    const encoded = Buffer.from(JSON.stringify(position)).toString("base64url");
    return this.#checksum(encoded) + encoded;
  }

  page<Row, Item>(
    rows: readonly Row[],
    positionOf: (row: Row) => Static<Position>,
    show: (row: Row) => Item,
    length: number = this.limit,
  ): PageOf<Item> {
    const last = rows.length > length ? rows[length - 1] : undefined;
    return {
      data: rows.slice(0, length).map(show),
      next_cursor: last === undefined ? null : this.cursorAt(positionOf(last)),
    };
  }

  #checksum(encoded: string): string {
    return hash("sha256", this.#list + encoded, "hex").slice(0, CHECKSUM_LENGTH);
  }

  #read(cursor: string, schema: Position): Static<Position> {
    const encoded = cursor.slice(CHECKSUM_LENGTH);
    if (cursor.slice(0, CHECKSUM_LENGTH) === this.#checksum(encoded)) {
      const position: unknown = JSON.parse(Buffer.from(encoded, "base64url").toString());
      if (isValid(schema, position)) return position;
    }
    const message =
      "cursor is not from this list with these filters. Keep the filters that it came with, or leave it out to start again.";
    throw new Refusal(422, "invalid_cursor", message);
  }
}
