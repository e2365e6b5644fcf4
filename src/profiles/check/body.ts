import { EVENT_FIELD_NAMES } from "../envelope.js";
import { envelopeValues, pathOf } from "../envelope-values.js";
import type { Envelope, Profile } from "../profile.js";
import { headerOf } from "../signed-request.js";
import { refuse } from "./invalid-profile.js";

const MAX_DEPTH = 8;
const FIELD_LIKE = /\{\s*\w+\s*\}/;

export function checkBody(profile: Profile): void {
  if (profile.envelope) {
    checkValues(profile);
    checkOptions(profile, profile.envelope);
  }
  for (const field of ["{event_id}", "{event_type}"]) {
    if (pathOf(profile, field) || headerOf(profile, field)) continue;
    refuse(
      "headers",
      `must carry ${field}, since the body does not and a receiver needs it. Add a header with that value, or a member to the envelope.`,
    );
  }
}

function checkValues(profile: Profile): void {
  let dataCount = 0;
  for (const { path, value } of envelopeValues(profile)) {
    const field = `envelope.members.${path.join(".")}`;
    if (path.length > MAX_DEPTH)
      refuse(field, `lies over ${MAX_DEPTH} levels deep. Flatten the envelope.`);
    if (/["{}]/.test(path.at(-1) ?? ""))
      refuse(field, "has a quote or brace in its name. Only a value can stand for a field.");
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      refuse(field, "is too large a number to be sent exactly. Put it in quotes.");
    }
    if (typeof value === "string" && FIELD_LIKE.test(value) && !EVENT_FIELD_NAMES.includes(value)) {
      refuse(field, `must be fixed text, or exactly one of ${EVENT_FIELD_NAMES.join(", ")}.`);
    }
    if (value === "{data}") dataCount++;
  }
  if (dataCount !== 1) {
    refuse(
      "envelope.members",
      'must hold "{data}" exactly once. For a body that is the data alone, set envelope to null.',
    );
  }
}

function checkOptions(profile: Profile, envelope: Envelope): void {
  const { members, versionMember, idMatchesHeader, flattensBuiltInEvents } = envelope;
  if (versionMember !== undefined) {
    const version = members[versionMember];
    const isFixed =
      typeof version === "number" || (typeof version === "string" && !FIELD_LIKE.test(version));
    if (!isFixed)
      refuse(
        "envelope.versionMember",
        "must name a member of envelope.members that is fixed text or a number.",
      );
  }
  if (idMatchesHeader && !(pathOf(profile, "{event_id}") && headerOf(profile, "{event_id}"))) {
    refuse(
      "envelope.idMatchesHeader",
      "needs {event_id} both in a member and in a header. Add it there, or leave this out.",
    );
  }
  if (flattensBuiltInEvents && Object.values(members).indexOf("{data}") < 1) {
    refuse(
      "envelope.flattensBuiltInEvents",
      'needs "{data}" at the top of the envelope, after another member. Move it there, or leave this out.',
    );
  }
}
