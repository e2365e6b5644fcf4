import type { Profile } from "../profiles/profile.js";
import { type VerifyOptions, verify as verifyRequest } from "../profiles/verify.js";
import type { ReceivedEvent } from "./received-event.js";

/** Gives the event in an authentic, fresh request. Throws `VerificationError` for any other. */
export function verify<P extends string | Profile>(
  options: VerifyOptions & { profile: P },
): ReceivedEvent<P> {
  return verifyRequest(options) as ReceivedEvent<P>;
}
