import { type Static, Type } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { detailsOf } from "../../directory/tenant.js";
import { searchTenants } from "../../history/tenant-search.js";
import { listTenants, type TenantRow } from "../../store/tenants.js";
import { actorOf } from "../actor.js";
import { Pager } from "../paging.js";
import { OPERATOR, READERS, type Route, route } from "../route.js";
import { Page } from "../schemas/common.js";
import { TenantAnswer, TenantInput, TenantQuery } from "../schemas/tenants.js";

const Ref = Type.Integer();

function showTenant(tenant: TenantRow): Static<typeof TenantAnswer> {
  const { name, contactEmail } = detailsOf(tenant);
  return {
    id: tenant.id,
    name,
    contact_email: contactEmail,
    created_at: isoTime(tenant.createdAt),
    updated_at: isoTime(tenant.updatedAt),
  };
}

export const tenantRoutes: Route[] = [
  route({
    name: "putTenant",
    method: "PUT",
    path: "/tenants/{tenant}",
    summary: "Create or update a tenant",
    description: "A member that is left out keeps its value, and null clears it.",
    roles: OPERATOR,
    body: TenantInput,
    answers: { 200: TenantAnswer, 201: TenantAnswer },
    async handle({ params, body: { name, contact_email: email }, ...call }, { tenants }) {
      const details = { name, contactEmail: email ? email.trim() : email };
      const { tenant, created } = await tenants.put(params.tenant, details, actorOf(call));
      return { status: created ? 201 : 200, body: showTenant(tenant) };
    },
  }),
  route({
    name: "listTenants",
    method: "GET",
    path: "/tenants",
    summary: "List tenants",
    roles: OPERATOR,
    query: TenantQuery,
    answers: { 200: Page(TenantAnswer) },
    async handle({ query }, { database }) {
      const pager = new Pager("tenants", query, Ref);
      const text = query.q?.trim();
      const rows = text
        ? await searchTenants(database, text, pager.position, pager.rowsToRead)
        : await listTenants(database, pager.position, pager.rowsToRead);
      return { status: 200, body: pager.page(rows, ({ ref }) => ref, showTenant) };
    },
  }),
  route({
    name: "getTenant",
    method: "GET",
    path: "/tenants/{tenant}",
    summary: "Get a tenant",
    roles: READERS,
    answers: { 200: TenantAnswer },
    async handle({ params }, { directory }) {
      return { status: 200, body: showTenant(await directory.require(params.tenant)) };
    },
  }),
  route({
    name: "deleteTenant",
    method: "DELETE",
    path: "/tenants/{tenant}",
    summary: "Erase a tenant and all that it holds",
    roles: OPERATOR,
    answers: { 204: null },
    async handle({ params, ...call }, { tenants }) {
      await tenants.erase(params.tenant, actorOf(call));
      return { status: 204 };
    },
  }),
];
