import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MIB } from "./sizes.js";

let collect: ((options: { type: "minor" }) => void) | undefined;
let spent = 0;

/** Overrules two guesses that V8 makes from a heap's past, which go wrong under a changing load. */
export function tuneHeaps(): void {
  // Three times what is alive. With large bodies, which lie outside the heap, V8 would collect
  // without pause, and with small ones it would take four times.
  setFlagsFromString("--heap-growing-percent=200");
  // After one slow moment, V8 would put each request's objects among the long-lived for good.
  setFlagsFromString("--no-allocation-site-pretenuring");
}

/**
 * Notes that large Buffers have just become garbage, and tells whether that made it collect them.
 * Left to itself, V8 lets each thread pile up over 30 MB of them, since they hardly fill its heap.
 */
export function scavengeAfter(bytes: number, everyBytes = 4 * MIB): boolean {
  spent += bytes;
  if (spent < everyBytes) return false;
  spent = 0;
  if (!collect) setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc");
  collect?.({ type: "minor" });
  return true;
}
