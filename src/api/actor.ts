import type { Actor } from "../audit/actor.js";
import type { Caller } from "../tenants/roles.js";
import { clientAddress } from "./client-address.js";
import type { Call } from "./route.js";

const SESSION_ID_LENGTH = 12;

function nameWithoutKey({ session }: Caller): string {
  return session?.isFromData ? "waybill console-link" : "WAYBILL_OPERATOR_KEY";
}

/** The caller, as the audit log names them. */
export function actorOf({
  caller,
  request,
}: Pick<Call<unknown, unknown>, "caller" | "request">): Actor {
  const { role, keyId, session } = caller;
  return {
    type: session ? "session" : "key",
    role,
    keyId,
    name: keyId === null ? nameWithoutKey(caller) : undefined,
    sessionId: session?.hash.slice(0, SESSION_ID_LENGTH),
    address: clientAddress(request).toString(),
  };
}
