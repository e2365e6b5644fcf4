import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const SCAVENGE_EVERY_BYTES = 2 ** 20;

let collect: ((options: { type: "minor" }) => void) | undefined;
let spent = 0;

/**
 * Lets each thread's heap reach three times what is alive in it. V8 would choose from how fast the
 * heap fills, so with large bodies, which lie outside it, it would collect without pause, and with
 * small ones it would take four times.
 */
export function fixHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=200");
}

/**
 * Notes that large Buffers have just become garbage, and tells whether that made it collect them.
 * Left to itself, V8 lets each thread pile up over 30 MB of them, since they hardly fill its heap.
 */
export function scavengeAfter(bytes: number): boolean {
  spent += bytes;
  if (spent < SCAVENGE_EVERY_BYTES) return false;
  spent = 0;
  if (!collect) setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc");
  collect?.({ type: "minor" });
  return true;
}
