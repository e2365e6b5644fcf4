import type { Static } from "@sinclair/typebox";
import { removeProfile, unknownProfile } from "../../endpoints/own-profiles.js";
import { BUILT_IN_PROFILES } from "../../profiles/built-in.js";
import type { Profile } from "../../profiles/profile.js";
import { describeSecret } from "../../profiles/secret.js";
import { actorOf } from "../actor.js";
import { OPERATOR, READERS, type Route, route } from "../route.js";
import { Page } from "../schemas/common.js";
import { ProfileAnswer, ProfileFileAnswer } from "../schemas/profiles.js";

function showProfile(profile: Profile): Static<typeof ProfileAnswer> {
  return {
    name: profile.name,
    built_in: BUILT_IN_PROFILES.has(profile.name),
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
      const data = [...(await profiles.all()).values()].map(showProfile);
      return { status: 200, body: { data, next_cursor: null } };
    },
  }),
  route({
    name: "getProfile",
    method: "GET",
    path: "/profiles/{id}",
    summary: "Get a wire profile as a file",
    description: "The receiver kit reads this form, and so does `waybill serve --profile`.",
    roles: READERS,
    answers: { 200: ProfileFileAnswer },
    async handle({ params }, { profiles }) {
      const profile = (await profiles.covering([params.id])).get(params.id);
      if (!profile) throw unknownProfile(params.id);
      return { status: 200, body: profile };
    },
  }),
  route({
    name: "deleteProfile",
    method: "DELETE",
    path: "/profiles/{id}",
    summary: "Delete one of the platform's own wire profiles",
    description: "Only if nothing uses it. A node that starts with its file stores it again.",
    roles: OPERATOR,
    answers: { 204: null },
    async handle(call, services) {
      await removeProfile(services, call.params.id, actorOf(call));
      return { status: 204 };
    },
  }),
];
