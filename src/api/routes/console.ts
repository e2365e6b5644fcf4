import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { Refusal } from "../../base/refusal.js";
import { PLATFORM_REF } from "../../store/keys.js";
import type { Caller } from "../../tenants/roles.js";
import {
  consoleUrl,
  LINK_MINUTES,
  OPERATOR_SCOPE,
  type Scope,
  type Session,
} from "../../tenants/sessions.js";
import { authorize } from "../access.js";
import { clientAddress } from "../client-address.js";
import { showBranding } from "../console/branding.js";
import {
  ADMINS,
  type Answer,
  API_CALLERS,
  keylessRoute,
  OPERATOR,
  READERS,
  type Route,
  route,
} from "../route.js";
import { Nothing } from "../schemas/common.js";
import {
  BrandingAnswer,
  CallerAnswer,
  ConsoleLinkAnswer,
  ConsoleLinkInput,
  SessionAnswer,
  SessionInput,
} from "../schemas/console.js";
import type { Services } from "../services.js";

const LINK_DESCRIPTION = `It works once, within ${LINK_MINUTES} minutes. It needs a key: a session cannot make one.`;

async function answerWithLink(scope: Scope, maker: Caller, services: Services): Promise<Answer> {
  const link = await services.sessions.issue("link", scope, maker);
  const url = consoleUrl(services.publicUrl(), link);
  return { status: 201, body: { url, expires_at: isoTime(link.expiresAt) } };
}

async function sessionOfKey(key: string, services: Services): Promise<Session | undefined> {
  const holder = await services.keys.identify(key);
  if (!holder) return undefined;
  await services.limits.admit(holder);
  authorize(holder, READERS);
  const { role, tenantId } = holder;
  const tenantRef =
    tenantId === null ? PLATFORM_REF : (await services.directory.require(tenantId)).ref;
  const made = await services.sessions.issue("session", { tenantRef, role }, holder);
  return { ...made, role, tenantId };
}

function showSession({ token, role, tenantId, expiresAt }: Session): Static<typeof SessionAnswer> {
  return { token, role, tenant_id: tenantId, expires_at: isoTime(expiresAt) };
}

export const consoleRoutes: Route[] = [
  route({
    name: "createTenantConsoleLink",
    method: "POST",
    path: "/tenants/{tenant}/console-links",
    summary: "Make a link that signs in to a tenant's console",
    description: LINK_DESCRIPTION,
    roles: ADMINS,
    body: ConsoleLinkInput,
    answers: { 201: ConsoleLinkAnswer },
    async handle({ params, body: { role }, caller }, services) {
      const tenant = await services.directory.require(params.tenant);
      return answerWithLink({ tenantRef: tenant.ref, role }, caller, services);
    },
  }),
  route({
    name: "createOperatorConsoleLink",
    method: "POST",
    path: "/console-links",
    summary: "Make a link that signs in to the operator's console",
    description: LINK_DESCRIPTION,
    roles: OPERATOR,
    body: Nothing,
    answers: { 201: ConsoleLinkAnswer },
    handle: ({ caller }, services) => answerWithLink(OPERATOR_SCOPE, caller, services),
  }),
  keylessRoute({
    name: "createConsoleSession",
    method: "POST",
    path: "/console-sessions",
    summary: "Exchange a link's token, or a key, for a session",
    description:
      "A session lasts 12 hours, and ends early with its tenant or the key that made it.",
    body: SessionInput,
    answers: { 201: SessionAnswer },
    async handle({ body, request }, services) {
      const token = body.token.trim();
      const session =
        (await services.sessions.redeem(token)) ?? (await sessionOfKey(token, services));
      if (session) return { status: 201, body: showSession(session) };
      const message =
        "token is a link that has been used or has expired, or a key that is wrong or revoked. Ask for a new link.";
      const refusal = new Refusal(401, "unauthorized", message).about("token");
      throw await services.limits.refuseSignIn(clientAddress(request), refusal);
    },
  }),
  route({
    name: "endConsoleSession",
    method: "DELETE",
    path: "/console-sessions/current",
    summary: "End the session that makes this call",
    roles: READERS,
    answers: { 204: null },
    async handle({ caller }, { sessions }) {
      await sessions.end(caller);
      return { status: 204 };
    },
  }),
  route({
    name: "getCaller",
    method: "GET",
    path: "/me",
    summary: "Tell the caller its role and tenant",
    roles: API_CALLERS,
    answers: { 200: CallerAnswer },
    async handle({ caller: { role, tenantId, session } }) {
      const expiresAt = isoTime(session?.expiresAt ?? null);
      return { status: 200, body: { role, tenant_id: tenantId, expires_at: expiresAt } };
    },
  }),
  keylessRoute({
    name: "getBranding",
    method: "GET",
    path: "/branding",
    summary: "Get the console's name, logo and colour",
    answers: { 200: BrandingAnswer },
    handle: async (_call, { branding }) => ({ status: 200, body: showBranding(branding) }),
  }),
];
