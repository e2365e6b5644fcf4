import {
  type DestinationStream,
  destination,
  type LevelWithSilent,
  type Logger,
  pino,
  stdTimeFunctions,
} from "pino";

/** Lines hold ids and codes: never a secret, key, header value, URL query, payload or answer. */
export type Log = Logger;

export type LogLevel = LevelWithSilent;

const MAX_UNWRITTEN_BYTES = 8 * 2 ** 20;
const LAST_FLUSH_MS = 1000;

/** Buffered, and lossy when standard output is blocked or full: logging never stops deliveries. */
function standardOutput(): DestinationStream {
  let waitsUntil = 0;
  let isBroken = false;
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
  // Goes ahead of pino's own last flush, which would try for ever.
  process.prependListener("exit", () => {
    waitsUntil = Date.now() + LAST_FLUSH_MS;
    try {
      if (!isBroken) output.flushSync();
    } catch {
      // Nothing is reading, so the last lines are dropped.
    }
    output.destroy();
  });
  return output;
}

export function createLog(level: LogLevel, stream: DestinationStream = standardOutput()): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // A driver's error may carry the row that it was about in its other members.
      serializers: { err: (error: Error) => error.stack ?? String(error) },
    },
    stream,
  );
}
