import type { ColumnType, Value } from "../database.js";

export const SQL_TYPES: Record<ColumnType, string> = {
  integer: "bigint",
  text: "text",
  uuid: "uuid",
  bytes: "bytea",
};

export const TYPE_OIDS: Record<ColumnType, number> = {
  integer: 20,
  text: 25,
  uuid: 2950,
  bytes: 17,
};

const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const UUID_DIGIT_PAIRS = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];
const DIGIT_VALUES = Int8Array.from({ length: 128 }, (_, code) =>
  "0123456789abcdef".indexOf(String.fromCharCode(code)),
);

interface Encoder {
  /** No less than the value takes. */
  room(value: Value): number;
  /** Gives how many bytes it wrote. */
  write(value: Value, target: Buffer, offset: number): number;
}

function writeUuid(value: Value, target: Buffer, offset: number): number {
  const text = value as string;
  let allBits = text.length === 36 ? 0 : -1;
  for (let index = 0; index < 16; index++) {
    const at = UUID_DIGIT_PAIRS[index] as number;
    const high = DIGIT_VALUES[text.charCodeAt(at)] ?? -1;
    const byte = (high << 4) | (DIGIT_VALUES[text.charCodeAt(at + 1)] ?? -1);
    target[offset + index] = byte;
    allBits |= byte;
  }
  if (allBits < 0) throw new TypeError("A uuid column was given something else.");
  return 16;
}

function writeInteger(value: Value, target: Buffer, offset: number): number {
  if (!Number.isSafeInteger(value))
    throw new TypeError("An integer column was given something else.");
  target.writeInt32BE(Math.floor((value as number) / 2 ** 32), offset);
  target.writeUInt32BE((value as number) >>> 0, offset + 4);
  return 8;
}

const ENCODERS: Record<ColumnType, Encoder> = {
  integer: { room: () => 8, write: writeInteger },
  uuid: { room: () => 16, write: writeUuid },
  text: {
    room: (value) => 3 * (value as string).length,
    write: (value, target, offset) => target.write(value as string, offset),
  },
  bytes: {
    room: (value) => (value as Uint8Array).length,
    write(value, target, offset) {
      target.set(value as Uint8Array, offset);
      return (value as Uint8Array).length;
    },
  },
};

/** One column of the rows, as an array in PostgreSQL's binary format (see its `array_recv`). */
export function encodeColumn(
  type: ColumnType,
  rows: readonly (readonly Value[])[],
  column: number,
): Buffer {
  const { room, write } = ENCODERS[type];
  let size = HEADER_BYTES + LENGTH_BYTES * rows.length;
  for (const row of rows) if (row[column] !== null) size += room(row[column] as Value);

  const array = Buffer.allocUnsafe(size);
  const [dimensions, flags, firstIndex] = [1, 0, 1];
  let offset = 0;
  for (const word of [dimensions, flags, TYPE_OIDS[type], rows.length, firstIndex]) {
    offset = array.writeInt32BE(word, offset);
  }
  for (const row of rows) {
    const value = row[column] as Value;
    const length = value === null ? -1 : write(value, array, offset + LENGTH_BYTES);
    offset = array.writeInt32BE(length, offset) + Math.max(length, 0);
  }
  return array.subarray(0, offset);
}
