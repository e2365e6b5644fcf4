import { Type } from "@sinclair/typebox";
import { Email, Name, PAGE_QUERY, TenantId, Time } from "./common.js";
import { Closed, Maybe, Nullable } from "./keywords.js";

export const TenantInput = Closed({
  name: Maybe(Name),
  contact_email: Maybe(Email),
});

export const TenantAnswer = Closed(
  {
    id: TenantId,
    name: Nullable(Name),
    contact_email: Nullable(Email),
    created_at: Time,
    updated_at: Time,
  },
  { title: "Tenant" },
);

export const TenantQuery = Closed({
  q: Type.Optional(
    Type.String({
      maxLength: 256,
      description: "Text to find, in any letter case, in ids, names and contact addresses.",
    }),
  ),
  ...PAGE_QUERY,
});
