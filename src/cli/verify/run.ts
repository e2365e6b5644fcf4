import { existsSync } from "node:fs";
import { SetupError } from "../../base/setup-error.js";
import { BUILT_IN_PROFILES } from "../../profiles/built-in.js";
import type { Profile } from "../../profiles/profile.js";
import { readProfile } from "../../profiles/profile-file.js";
import { type Diagnosis, diagnose } from "../../receiver/diagnose.js";
import type { Header } from "../flags.js";
import { EXIT_FAILED } from "../shared/failure.js";
import { Output } from "../shared/output.js";
import { safeLine } from "../shared/terminal-text.js";
import type { VerifyFlags } from "../verify.js";
import { readRequest } from "./read.js";

function byName(headers: readonly Header[]): Record<string, string[]> {
  const values: Record<string, string[]> = Object.create(null);
  for (const [given, value] of headers) {
    const name = given.toLowerCase();
    values[name] ??= [];
    values[name].push(value);
  }
  return values;
}

function profileFrom(nameOrFile: string): string | Profile {
  if (BUILT_IN_PROFILES.has(nameOrFile)) return nameOrFile;
  if (!existsSync(nameOrFile)) {
    const names = [...BUILT_IN_PROFILES.keys()].join(", ");
    throw new SetupError(`--profile must be one of ${names}, or a profile's JSON file.`);
  }
  return readProfile(nameOrFile);
}

function verdictOf({ matches, signatureMatches, profile, event }: Diagnosis): string {
  const caveat = event?.unverified ? ` (not signed: ${event.unverified.join(", ")})` : "";
  const subject = event ? ` It is ${event.type} ${event.id}${caveat}.` : "";
  if (matches) return `The request matches the secret, in the ${profile} profile.${subject}`;
  if (!signatureMatches) return "The request does not match.";
  return `The signature is right, in the ${profile} profile, but a receiver would refuse the request.${subject}`;
}

export async function runVerify(file: string, flags: VerifyFlags): Promise<void> {
  const { secret, at } = flags;
  const profile = flags.profile === undefined ? undefined : profileFrom(flags.profile);
  const { headers, body, receivedAt = Date.now() } = await readRequest(file, flags);
  const given = {
    secret,
    profile,
    headers: byName(headers),
    now: at ? Date.parse(at) : receivedAt,
  };
  // What an editor puts around a file's text was never part of the request.
  const trimmed = Buffer.from(
    body
      .toString("latin1")
      .replace(/^\xef\xbb\xbf/, "")
      .trim(),
    "latin1",
  );
  const whole = diagnose({ ...given, body });
  const diagnosis =
    whole.signatureMatches || trimmed.length === body.length
      ? whole
      : diagnose({ ...given, body: trimmed });

  const { matches, signatureMatches, event, findings } = diagnosis;
  const reasons = findings.map(({ cause, message, remedy }) => {
    const hint = cause === "clock" && !at ? " To judge it as of its arrival, add --at TIME." : "";
    return `\n\n${cause}: ${safeLine(message)}\n  ${safeLine(remedy)}${hint}`;
  });
  if (!matches) process.exitCode = EXIT_FAILED;
  await new Output(flags.json ?? false).result(
    {
      matches,
      signature_matches: signatureMatches,
      profile: diagnosis.profile,
      event: event && { id: event.id, type: event.type, unverified: event.unverified },
      findings,
    },
    safeLine(verdictOf(diagnosis)) + reasons.join(""),
  );
}
