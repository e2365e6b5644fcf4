import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import { type KeyRow, listKeys, PLATFORM_REF } from "../../store/keys.js";
import type { Role } from "../../tenants/roles.js";
import { actorOf } from "../actor.js";
import { Pager } from "../paging.js";
import { ADMINS, OPERATOR, READERS, type Route, route } from "../route.js";
import { Page, PageQuery, Uuid } from "../schemas/common.js";
import { KeyAnswer, NewKeyAnswer, PlatformKeyInput, TenantKeyInput } from "../schemas/keys.js";
import type { Services } from "../services.js";

/** The platform and each tenant have keys, managed alike. */
interface Owner {
  title: "Platform" | "Tenant";
  path: string;
  input: typeof PlatformKeyInput | typeof TenantKeyInput;
  managers: readonly Role[];
  readers: readonly Role[];
  ref(tenantId: string, services: Services): Promise<number>;
}

const OWNERS: Owner[] = [
  {
    title: "Platform",
    path: "/keys",
    input: PlatformKeyInput,
    managers: OPERATOR,
    readers: OPERATOR,
    ref: async () => PLATFORM_REF,
  },
  {
    title: "Tenant",
    path: "/tenants/{tenant}/keys",
    input: TenantKeyInput,
    managers: ADMINS,
    readers: READERS,
    ref: async (tenantId, { directory }) => (await directory.require(tenantId)).ref,
  },
];

export function showKey({ id, role, name }: KeyRow): Static<typeof KeyAnswer> {
  return { id, role: role as Role, name: JSON.parse(name), created_at: isoTime(createdAt(id)) };
}

export const keyRoutes: Route[] = OWNERS.flatMap((owner) => [
  route({
    name: `create${owner.title}Key`,
    method: "POST",
    path: owner.path,
    summary: `Create a ${owner.title.toLowerCase()} key`,
    roles: owner.managers,
    body: owner.input,
    answers: { 201: NewKeyAnswer },
    async handle({ params, body, caller, request }, services) {
      if (body.key !== undefined && caller.role !== "operator") {
        throw new Refusal(403, "forbidden", "Only the operator may supply key. Leave it out.");
      }
      const ref = await owner.ref(params.tenant, services);
      const made = await services.keys.create(ref, body, actorOf({ caller, request }));
      return { status: 201, body: { ...showKey(made), key: made.key } };
    },
  }),
  route({
    name: `list${owner.title}Keys`,
    method: "GET",
    path: owner.path,
    summary: `List ${owner.title.toLowerCase()} keys`,
    roles: owner.readers,
    query: PageQuery,
    answers: { 200: Page(KeyAnswer) },
    async handle({ params, query }, services) {
      const ref = await owner.ref(params.tenant, services);
      const pager = new Pager(`keys ${ref}`, query, Uuid);
      const rows = await listKeys(services.database, ref, pager.position, pager.rowsToRead);
      return { status: 200, body: pager.page(rows, ({ id }) => id, showKey) };
    },
  }),
  route({
    name: `delete${owner.title}Key`,
    method: "DELETE",
    path: `${owner.path}/{id}`,
    summary: `Revoke a ${owner.title.toLowerCase()} key`,
    roles: owner.managers,
    id: Uuid,
    answers: { 204: null },
    async handle({ params, ...call }, services) {
      const ref = await owner.ref(params.tenant, services);
      await services.keys.revoke(ref, params.id, actorOf(call));
      return { status: 204 };
    },
  }),
]);
