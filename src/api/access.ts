import type { IncomingHttpHeaders } from "node:http";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../base/refusal.js";
import { unknownTenant } from "../directory/directory.js";
import type { Caller, Role } from "../tenants/roles.js";
import { clientAddress } from "./client-address.js";
import type { Services } from "./services.js";

const BEARER = /^bearer\s+/i;

function presentedKey({ authorization = "", "x-api-key": apiKey }: IncomingHttpHeaders): string {
  const scheme = BEARER.exec(authorization);
  return scheme ? authorization.slice(scheme[0].length) : String(apiKey ?? "");
}

export async function authenticate(
  { keys, sessions, limits }: Services,
  request: FastifyRequest,
): Promise<Caller> {
  const key = presentedKey(request.headers).trim();
  if (!key) {
    const message = "Send an API key as `Authorization: Bearer KEY` or `X-API-Key: KEY`.";
    throw new Refusal(401, "unauthorized", message);
  }
  const caller = (await keys.identify(key)) ?? (await sessions.identify(key));
  if (!caller) {
    const message = "The API key is wrong or has been revoked, or the session has ended.";
    throw await limits.refuseSignIn(
      clientAddress(request),
      new Refusal(401, "unauthorized", message),
    );
  }
  return caller;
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
