import { Refusal } from "../../base/refusal.js";
import { SetupError } from "../../base/setup-error.js";
import { WaybillError } from "../../client/error.js";
import { InvalidProfile } from "../../profiles/check/invalid-profile.js";
import { safeLines } from "./terminal-text.js";

export const EXIT_FAILED = 1;
/** `EX_TEMPFAIL` of sysexits.h: the server is away or busy, and the same command may work later. */
const EXIT_TRY_LATER = 75;

const REMEDIES = new Map([
  ["connection_failed", "Start it with `waybill serve`, or point --url or WAYBILL_URL at it."],
  ["unauthorized", "The key comes from --key, or else WAYBILL_KEY, or else WAYBILL_OPERATOR_KEY."],
  ["tenant_not_found", "From here, that is: waybill tenants create ID"],
  ["endpoint_disabled", "From here, that is: waybill endpoints enable ID"],
]);

/** An error, and what the command had done when it came. */
export class Interrupted extends Error {}

/** Prints an error that is the user's to mend, and gives the exit code. Any other is thrown on. */
export function reportFailure(error: unknown): number {
  if (error instanceof Interrupted) {
    const code = reportFailure(error.cause);
    console.error(safeLines(error.message));
    return code;
  }
  // Whatever read the output, such as `head`, has had enough.
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return Number(process.exitCode ?? 0);
  if (error instanceof WaybillError) {
    console.error(`error: ${safeLines(error.message)}`);
    if (REMEDIES.has(error.code)) console.error(REMEDIES.get(error.code));
    return error.isTransient ? EXIT_TRY_LATER : EXIT_FAILED;
  }
  if (!(error instanceof SetupError || error instanceof Refusal || error instanceof InvalidProfile))
    throw error;
  console.error(`error: ${safeLines(error.message)}`);
  return EXIT_FAILED;
}
