import { Type } from "@sinclair/typebox";
import { PLATFORM_ROLES, TENANT_ROLES } from "../../tenants/roles.js";
import { TenantId, Time } from "./common.js";
import { Closed, EXPECTED, Nullable, OneOf } from "./keywords.js";

/** The body of `POST /tenants/{tenant}/console-links`. `POST /console-links` takes none. */
export const ConsoleLinkInput = Closed({ role: OneOf(["admin", "reader"]) });

/** What both of those routes answer. */
export const ConsoleLinkAnswer = Closed(
  {
    url: Type.String({ description: "`PUBLIC_URL/console/#token=...`. It works once." }),
    expires_at: Time,
  },
  { title: "ConsoleLink" },
);

/** The body of `POST /console-sessions`, which needs no key. */
export const SessionInput = Closed({
  token: Type.String({
    maxLength: 1024,
    description: "A link's token, or an operator, admin or reader key.",
    [EXPECTED]: "a link's token or an API key",
  }),
});

/** The answer of `GET /me`. */
export const CallerAnswer = Closed(
  {
    role: OneOf([...PLATFORM_ROLES, ...TENANT_ROLES]),
    tenant_id: Nullable(TenantId, { description: "Null for the platform's own roles." }),
    expires_at: Nullable(Time, { description: "When the session ends. Null for a key." }),
  },
  { title: "Caller" },
);

/** The answer of `POST /console-sessions`. `DELETE /console-sessions/current` ends the session. */
export const SessionAnswer = Closed(
  {
    ...CallerAnswer.properties,
    token: Type.String({ description: "Send it as a key. Shown only this once." }),
    expires_at: Time,
  },
  { title: "ConsoleSession" },
);

/** The answer of `GET /branding`, which needs no key. */
export const BrandingAnswer = Closed(
  {
    name: Type.String({ default: "Waybill" }),
    logo_url: Nullable(Type.String(), { description: "Relative to the console's page." }),
    color: Nullable(Type.String(), { description: "`#rrggbb`." }),
  },
  { title: "Branding" },
);
