import type { IncomingHttpHeaders } from "node:http";
import { Refusal } from "../base/refusal.js";
import { unknownTenant } from "../directory/directory.js";
import type { Caller, Role } from "../tenants/roles.js";
import type { Services } from "./services.js";

const BEARER = /^bearer\s+/i;

function presentedKey({ authorization = "", "x-api-key": apiKey }: IncomingHttpHeaders): string {
  const scheme = BEARER.exec(authorization);
  return scheme ? authorization.slice(scheme[0].length) : String(apiKey ?? "");
}

export async function authenticate(
  { keys, sessions }: Services,
  headers: IncomingHttpHeaders,
): Promise<Caller> {
  const key = presentedKey(headers).trim();
  const caller = key ? ((await keys.identify(key)) ?? (await sessions.identify(key))) : undefined;
  if (caller) return caller;
  const message = key
    ? "The API key is wrong or has been revoked, or the session has ended."
    : "Send an API key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.";
  throw new Refusal(401, "unauthorized", message);
}

/** Another tenant looks exactly like one that does not exist. */
export function authorize(caller: Caller, roles: readonly Role[], tenantId?: string): void {
  if (tenantId !== undefined && caller.tenantId !== null && caller.tenantId !== tenantId) {
    throw unknownTenant(tenantId);
  }
  if (roles.includes(caller.role)) return;
  const message = `This key has the role ${caller.role}. The route needs ${roles.join(" or ")}.`;
  throw new Refusal(403, "forbidden", message);
}
