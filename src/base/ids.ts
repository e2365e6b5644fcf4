import { randomBytes } from "node:crypto";
import type { Clock } from "./clock.js";

const DIGITS = Buffer.from("0123456789abcdef");
/** Where the six digits of the count go, the lowest first, around the UUID's version and variant. */
const COUNT_PLACES = [22, 21, 20, 17, 16, 15];
const COUNT_LIMIT = 16 ** COUNT_PLACES.length;
const RANDOM_START = 24;
const RANDOM_LENGTH = 12;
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
  /** What the clock read for the last id. That id's own time is later if the clock was set back. */
  lastReading = 0;
  /** Written in place: an id that is joined from pieces costs ten times the memory. */
  readonly #text = Buffer.from("00000000-0000-7000-8000-000000000000");
  #time = 0;
  #count = 0;
  #random = "";
  #randomUsed = 0;

  constructor(private readonly clock: Clock) {}

  next(): string {
    const text = this.#text;
    const now = this.clock.now();
    this.lastReading = now;
    if (now > this.#time || this.#count === COUNT_LIMIT) {
      this.#time = Math.max(now, this.#time + 1);
      text.write(timePrefix(this.#time), "latin1");
      this.#count = 0;
    }
    let count = this.#count++;
    for (const place of COUNT_PLACES) {
      text[place] = DIGITS[count & 0xf] as number;
      count >>= 4;
    }
    if (this.#randomUsed === this.#random.length) {
      this.#random = randomBytes(256 * RANDOM_LENGTH).toString("hex");
      this.#randomUsed = 0;
    }
    for (let index = 0; index < RANDOM_LENGTH; index++) {
      text[RANDOM_START + index] = this.#random.charCodeAt(this.#randomUsed++);
    }
    return text.toString("latin1");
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
