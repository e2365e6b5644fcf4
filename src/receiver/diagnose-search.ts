import type { Profile } from "../profiles/profile.js";
import { VerificationError } from "../profiles/rejection.js";
import type { RequestHeaders } from "../profiles/request-headers.js";
import { isSignedBy, readSignedRequest, type SignedRequest } from "../profiles/signed-request.js";
import { verifyingKeys } from "../profiles/verify.js";
import { bodyGuesses, type Guess, keyGuesses } from "./diagnose-guesses.js";

/** A profile in whose form the request's headers are. */
export interface Reading {
  profile: Profile;
  request: SignedRequest;
}

/** What reproduces a signature. A null `how` means that nothing had to be changed. */
export interface Match extends Reading {
  keyHow: string | null;
  body: Buffer;
  bodyHow: string | null;
}

type Candidate = Guess | { bytes: Buffer; how: null };

export function readings(profiles: Profile[], headers: RequestHeaders): Reading[] {
  return profiles.flatMap((profile) => {
    const request = outcomeOf(() => readSignedRequest(profile, headers));
    return request instanceof Error || request.signatures.length === 0
      ? []
      : [{ profile, request }];
  });
}

/** Tries the request as it is first, then each likely mistake. */
export function findMatch(found: Reading[], secrets: string[], body: Buffer): Match | undefined {
  for (const bodyGuess of bodies(body)) {
    for (const reading of found) {
      const key = keys(reading.profile, secrets).find(({ bytes }) =>
        isSignedBy(reading.profile, reading.request, bytes, bodyGuess.bytes),
      );
      if (key)
        return { ...reading, keyHow: key.how, body: bodyGuess.bytes, bodyHow: bodyGuess.how };
    }
  }
  return undefined;
}

/** A check's result, or its rejection as a value. */
export function outcomeOf<T>(check: () => T): T | VerificationError {
  try {
    return check();
  } catch (error) {
    if (error instanceof VerificationError) return error;
    throw error;
  }
}

function* bodies(body: Buffer): Generator<Candidate> {
  yield { bytes: body, how: null };
  yield* bodyGuesses(body);
}

function keys(profile: Profile, secrets: string[]): Candidate[] {
  const proper = secrets.flatMap((secret) => {
    const read = outcomeOf(() => verifyingKeys(profile, secret));
    return read instanceof Error ? [] : read.map((bytes) => ({ bytes, how: null }));
  });
  return [...proper, ...secrets.flatMap((secret) => keyGuesses(profile, secret))];
}
