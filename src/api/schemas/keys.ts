import { Type } from "@sinclair/typebox";
import { PLATFORM_ROLES, TENANT_ROLES } from "../../tenants/roles.js";
import { Name, Time, Uuid } from "./common.js";
import { Closed, Maybe, Nullable, OneOf } from "./keywords.js";

const OPTIONS = {
  name: Maybe(Name),
  key: Type.Optional(
    Type.String({
      description: "A key that its holder has already. Only the operator may give one.",
    }),
  ),
};

export const PlatformKeyInput = Closed({ role: OneOf(PLATFORM_ROLES), ...OPTIONS });
export const TenantKeyInput = Closed({ role: OneOf(TENANT_ROLES), ...OPTIONS });

export const KeyAnswer = Closed(
  {
    id: Uuid,
    role: OneOf([...PLATFORM_ROLES, ...TENANT_ROLES]),
    name: Nullable(Name),
    created_at: Time,
  },
  { title: "Key" },
);

export const NewKeyAnswer = Closed(
  { ...KeyAnswer.properties, key: Type.String({ description: "Shown only this once." }) },
  { title: "NewKey" },
);
