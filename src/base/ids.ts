import { randomUUID } from "node:crypto";
import type { Clock } from "./clock.js";

const HEX = Array.from({ length: 4096 }, (_, value) => value.toString(16).padStart(3, "0"));
const LATEST_TIME = 2 ** 48 - 1;

function timePrefix(time: number): string {
  const hex = time.toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}-`;
}

/**
 * Makes version 7 UUIDs that only ever increase. Sorting by id is sorting by creation, so a row
 * needs neither a column nor an index for its creation time.
 */
export class Ids {
  #time = 0;
  #prefix = "";
  #count = 0;

  constructor(private readonly clock: Clock) {}

  next(): string {
    const now = this.clock.now();
    if (now > this.#time || this.#count === 2 ** 24) {
      this.#time = Math.max(now, this.#time + 1);
      this.#prefix = timePrefix(this.#time);
      this.#count = 0;
    }
    const count = this.#count++;
    return `${this.#prefix}7${HEX[count >> 12]}-8${HEX[count & 0xfff]}${randomUUID().slice(23)}`;
  }
}

export function createdAt(id: string): number {
  return Number.parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
}

/** Sorts after every id made before `time`, and before every other. */
export function firstIdAt(time: number): string {
  const bounded = Math.min(Math.max(Math.floor(time), 0), LATEST_TIME);
  return `${timePrefix(bounded)}0000-0000-000000000000`;
}
