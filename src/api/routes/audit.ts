import type { Static } from "@sinclair/typebox";
import type { Action } from "../../audit/actions.js";
import type { Actor } from "../../audit/actor.js";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { type AuditRow, listAuditEntries } from "../../store/audit.js";
import { PLATFORM_REF } from "../../store/keys.js";
import type { Caller } from "../../tenants/roles.js";
import { Pager } from "../paging.js";
import { type Answer, type Call, OPERATOR, READERS, type Route, route } from "../route.js";
import { AuditEntryAnswer, AuditQuery } from "../schemas/audit.js";
import { Page, Uuid } from "../schemas/common.js";
import type { Services } from "../services.js";
import { parsePeriod } from "../times.js";

type Entry = Static<typeof AuditEntryAnswer>;

/** A tenant learns that the platform acted, but not with which key or from where. */
function showActor(row: AuditRow, viewer: Caller): Entry["actor"] {
  const actor: Actor = JSON.parse(row.actor);
  const isOperator = viewer.role === "operator";
  const showsKey = isOperator || (row.keyOwnerRef ?? PLATFORM_REF) !== PLATFORM_REF;
  const showsAddress = isOperator || actor.role !== "operator";
  return {
    type: actor.type,
    role: actor.role ?? null,
    key_id: showsKey ? (actor.keyId ?? null) : null,
    name: showsKey ? (actor.name ?? JSON.parse(row.keyName ?? "null")) : null,
    session_id: actor.sessionId ?? null,
    address: showsAddress ? (actor.address ?? null) : null,
  };
}

function showEntry(row: AuditRow, viewer: Caller): Entry {
  return {
    id: row.id,
    created_at: isoTime(createdAt(row.id)),
    tenant_id: row.tenantId,
    action: row.action as Action,
    target_id: row.targetId,
    actor: showActor(row, viewer),
    changes: JSON.parse(row.changes),
  };
}

async function list(
  { query, caller }: Call<Static<typeof AuditQuery>, unknown>,
  { database }: Services,
  tenantRef?: number,
): Promise<Answer> {
  const pager = new Pager(`audit ${tenantRef}`, query, Uuid);
  const { action, target_id: targetId } = query;
  const filters = { ...parsePeriod(query), tenantRef, action, targetId, beforeId: pager.position };
  const rows = await listAuditEntries(database, filters, pager.rowsToRead);
  const show = (row: AuditRow): Entry => showEntry(row, caller);
  return { status: 200, body: pager.page(rows, ({ id }) => id, show) };
}

export const auditRoutes: Route[] = [
  route({
    name: "listAllAuditEntries",
    method: "GET",
    path: "/audit-log",
    summary: "List who changed what, for the platform and all tenants",
    roles: OPERATOR,
    query: AuditQuery,
    answers: { 200: Page(AuditEntryAnswer) },
    handle: (call, services) => list(call, services),
  }),
  route({
    name: "listAuditEntries",
    method: "GET",
    path: "/tenants/{tenant}/audit-log",
    summary: "List who changed a tenant's endpoints, secrets, keys and settings",
    roles: READERS,
    query: AuditQuery,
    answers: { 200: Page(AuditEntryAnswer) },
    async handle(call, services) {
      return list(call, services, (await services.directory.require(call.params.tenant)).ref);
    },
  }),
];
