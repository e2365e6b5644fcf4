import type { Static } from "@sinclair/typebox";
import type { Profile } from "../../profiles/profile.js";
import { describeSecret } from "../../profiles/secret.js";
import { READERS, type Route, route } from "../route.js";
import { Page } from "../schemas/common.js";
import { ProfileAnswer } from "../schemas/profiles.js";

function showProfile(profile: Profile): Static<typeof ProfileAnswer> {
  return {
    name: profile.name,
    signature_header: profile.signature.header,
    signed_text: profile.signedText,
    secret_form: describeSecret(profile),
    allows_unsigned: profile.allowsUnsigned,
    default_overlap_seconds: profile.defaultOverlapSeconds,
    default_event_types: profile.defaultEventTypes,
    test_event_type: profile.testEvent.type,
    timeout_seconds: profile.timeoutSeconds,
    retry_schedule: profile.retrySchedule,
    edit_cancels_pending: profile.editCancelsPending,
  };
}

export const profileRoutes: Route[] = [
  route({
    name: "listProfiles",
    method: "GET",
    path: "/profiles",
    summary: "List the wire profiles that an endpoint can have",
    description: "All of them, on one page.",
    roles: READERS,
    answers: { 200: Page(ProfileAnswer) },
    async handle(_call, { profiles }) {
      const data = [...profiles.values()].map(showProfile);
      return { status: 200, body: { data, next_cursor: null } };
    },
  }),
];
