import type { Header } from "../flags.js";

export interface Saved {
  headers: Header[];
  body?: Buffer;
  /** When it arrived, if the file says. */
  receivedAt?: number;
}

/** A fault that makes a file unreadable as a request. The message follows the file's name. */
export class UnreadableRequest extends Error {}
