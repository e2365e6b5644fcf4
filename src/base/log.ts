import { type DestinationStream, destination, type LevelWithSilent, type Logger, pino } from "pino";
import { MIB } from "./sizes.js";

/** Lines hold ids and codes: never a secret, key, header value, URL query, payload or answer. */
export type Log = Logger;

export type LogLevel = LevelWithSilent;

const MAX_UNWRITTEN_BYTES = 8 * MIB;
const BUNDLE_MS = 20;
const LAST_FLUSH_MS = 1000;

/** Buffered, and lossy when standard output is blocked or full: logging never stops deliveries. */
function standardOutput(): DestinationStream {
  let waitsUntil = 0;
  let isBroken = false;
  let lines = "";
  const output = destination({
    sync: false,
    minLength: 8192,
    maxLength: MAX_UNWRITTEN_BYTES,
    periodicFlush: 100,
    // Until the exit, the periodic flush tries again, and that keeps no process alive.
    retryEAGAIN: () => Date.now() < waitsUntil,
  });
  output.on("write", () => {
    isBroken = false;
  });
  output.on("error", ({ code }: NodeJS.ErrnoException) => {
    isBroken = code !== "EAGAIN";
  });
  // The destination measures all that it holds at each write, so lines reach it in bundles.
  const passLinesOn = (): void => {
    if (lines) output.write(lines);
    lines = "";
  };
  // Goes ahead of pino's own last flush, which would try for ever.
  process.prependListener("exit", () => {
    waitsUntil = Date.now() + LAST_FLUSH_MS;
    try {
      passLinesOn();
      if (!isBroken) output.flushSync();
    } catch {
      // Nothing is reading, so the last lines are dropped.
    }
    output.destroy();
  });
  return {
    write(line) {
      if (!lines) setTimeout(passLinesOn, BUNDLE_MS).unref();
      lines += line;
    },
  };
}

let stampedAt = 0;
let stamp = "";

function timestamp(): string {
  const now = Date.now();
  if (now !== stampedAt) stamp = `,"time":"${new Date(now).toISOString()}"`;
  stampedAt = now;
  return stamp;
}

export function createLog(level: LogLevel, stream: DestinationStream = standardOutput()): Log {
  return pino(
    {
      level,
      base: null,
      timestamp,
      formatters: { level: (label) => ({ level: label }) },
      // A driver's error may carry the row that it was about in its other members.
      serializers: { err: (error: Error) => error.stack ?? String(error) },
    },
    stream,
  );
}
