import { Type } from "@sinclair/typebox";
import { Email, Name, TenantId, Time } from "./common.js";
import { Closed, Nullable } from "./keywords.js";

export const TenantInput = Closed({
  name: Type.Optional(Nullable(Name)),
  contact_email: Type.Optional(Nullable(Email)),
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
