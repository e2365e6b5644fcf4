import { Type } from "@sinclair/typebox";
import { Closed, Nullable } from "./keywords.js";

export const ProfileAnswer = Closed(
  {
    name: Type.String(),
    built_in: Type.Boolean(),
    signature_header: Type.String(),
    signed_text: Type.String({ examples: ["{timestamp}.{body}"] }),
    secret_form: Type.String({ description: "What a supplied secret must be, in words." }),
    allows_unsigned: Type.Boolean(),
    default_overlap_seconds: Nullable(Type.Number(), {
      description: "Null if a rotation takes effect at once.",
    }),
    default_event_types: Type.Array(Type.String()),
    test_event_type: Type.String(),
    timeout_seconds: Type.Number(),
    retry_schedule: Type.Array(Type.Number()),
    edit_cancels_pending: Type.Boolean({
      description: "Whether changing an endpoint's URL or headers cancels its pending deliveries.",
    }),
  },
  { title: "Profile" },
);

export const ProfileFileAnswer = Type.Object(
  { name: Type.String() },
  { title: "ProfileFile", description: "The whole profile, in the form of a profile file." },
);
