import { type TNull, type TString, type TUnion, Type } from "@sinclair/typebox";
import { ACTIONS } from "../../audit/actions.js";
import { ACTOR_TYPES } from "../../audit/actor.js";
import { Label, PAGE_QUERY, PERIOD_QUERY, TenantId, Time, Uuid } from "./common.js";
import { Closed, Nullable, OneOf } from "./keywords.js";

export const AuditQuery = Closed({
  action: Type.Optional(OneOf(ACTIONS)),
  target_id: Type.Optional(Label),
  ...PERIOD_QUERY,
  ...PAGE_QUERY,
});

const described = (description: string): TUnion<[TString, TNull]> =>
  Nullable(Type.String({ description }));

export const AuditEntryAnswer = Closed(
  {
    id: Uuid,
    created_at: Time,
    tenant_id: Nullable(TenantId),
    action: OneOf(ACTIONS),
    target_id: Type.String({ description: "The id of what was changed." }),
    actor: Closed({
      type: OneOf(ACTOR_TYPES),
      role: Nullable(Type.String()),
      key_id: described("The key that was used, or that made the session."),
      name: described("That key's name, or the user who ran a command."),
      session_id: described("Tells console sessions apart."),
      address: described("The client's IP address."),
    }),
    changes: Type.Array(Closed({ field: Type.String(), from: Type.Unknown(), to: Type.Unknown() })),
  },
  { title: "AuditEntry" },
);
