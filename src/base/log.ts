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

/** Buffered, and lossy when standard output is blocked or full: logging never stops deliveries. */
function standardOutput(): DestinationStream {
  return destination({
    sync: false,
    minLength: 8192,
    maxLength: MAX_UNWRITTEN_BYTES,
    periodicFlush: 100,
  }).on("error", () => {});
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
