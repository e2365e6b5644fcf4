import { type Static, Type } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import type { Endpoint } from "../../directory/endpoint.js";
import type { Endpoints } from "../../endpoints/endpoints.js";
import { MASK } from "../../endpoints/headers.js";
import { sendTest } from "../../history/test-send.js";
import { actorOf } from "../actor.js";
import { Pager } from "../paging.js";
import { ADMINS, type Answer, READERS, type Route, route } from "../route.js";
import { Page, PageQuery } from "../schemas/common.js";
import {
  EndpointAnswer,
  EndpointImport,
  EndpointInput,
  EndpointPatch,
  NewEndpointAnswer,
  RecoveryAnswer,
  RecoveryInput,
  RotationAnswer,
  RotationInput,
  TestAnswer,
  TestInput,
} from "../schemas/endpoints.js";
import { parsePeriod } from "../times.js";

const ALL = "/tenants/{tenant}/endpoints";
const ONE = `${ALL}/{id}`;
const Ref = Type.Integer();

function showEndpoint(endpoint: Endpoint): Static<typeof EndpointAnswer> {
  const { row, settings } = endpoint;
  return {
    id: row.id,
    url: settings.url,
    name: settings.name,
    profile: settings.profile,
    event_types: settings.eventTypes,
    filters: settings.filters,
    headers: Object.fromEntries(endpoint.unsealSecrets().headers.map(([name]) => [name, MASK])),
    enabled: endpoint.enabled,
    disabled_reason: row.disabledReason,
    circuit: row.circuit,
    failing_since: isoTime(row.failingSince),
    retry_schedule: [...endpoint.retrySchedule],
    timeout_seconds: endpoint.timeoutSeconds,
    max_in_flight: settings.maxInFlight,
    rate_limit: settings.rateLimit,
    ordered: settings.ordered,
    secret_set_at: isoTime(settings.secretSetAt),
    key_version: settings.keyVersion,
    created_at: isoTime(row.createdAt),
    updated_at: isoTime(row.updatedAt),
  };
}

function putAnswer({ endpoint, created }: Awaited<ReturnType<Endpoints["put"]>>): Answer {
  return { status: created ? 201 : 200, body: { ...showEndpoint(endpoint), ...created } };
}

export const endpointRoutes: Route[] = [
  route({
    name: "createEndpoint",
    method: "POST",
    path: ALL,
    summary: "Create an endpoint",
    roles: ADMINS,
    body: EndpointInput,
    answers: { 201: NewEndpointAnswer },
    async handle({ params, body, ...call }, { endpoints, ids }) {
      return putAnswer(await endpoints.put(params.tenant, ids.next(), body, actorOf(call)));
    },
  }),
  route({
    name: "putEndpoint",
    method: "PUT",
    path: ONE,
    summary: "Create or replace an endpoint with an id of your own",
    description: "Settings that are left out return to their defaults. The secret is kept.",
    roles: ADMINS,
    body: EndpointImport,
    answers: { 200: EndpointAnswer, 201: NewEndpointAnswer },
    async handle({ params, body, ...call }, { endpoints }) {
      return putAnswer(await endpoints.put(params.tenant, params.id, body, actorOf(call)));
    },
  }),
  route({
    name: "listEndpoints",
    method: "GET",
    path: ALL,
    summary: "List endpoints",
    roles: READERS,
    query: PageQuery,
    answers: { 200: Page(EndpointAnswer) },
    async handle({ params, query }, { directory }) {
      const { ref, endpoints } = await directory.require(params.tenant);
      const pager = new Pager(`endpoints ${ref}`, query, Ref);
      const { position = Number.POSITIVE_INFINITY } = pager;
      const rest = endpoints.filter(({ row }) => row.ref < position).reverse();
      return { status: 200, body: pager.page(rest, ({ row }) => row.ref, showEndpoint) };
    },
  }),
  route({
    name: "getEndpoint",
    method: "GET",
    path: ONE,
    summary: "Get an endpoint",
    roles: READERS,
    answers: { 200: EndpointAnswer },
    async handle({ params }, { endpoints }) {
      return { status: 200, body: showEndpoint(await endpoints.get(params.tenant, params.id)) };
    },
  }),
  route({
    name: "updateEndpoint",
    method: "PATCH",
    path: ONE,
    summary: "Change an endpoint",
    description: "A member that is left out keeps its value. Disabling cancels pending deliveries.",
    roles: ADMINS,
    body: EndpointPatch,
    answers: { 200: EndpointAnswer },
    async handle({ params, body, ...call }, { endpoints }) {
      const endpoint = await endpoints.edit(params.tenant, params.id, body, actorOf(call));
      return { status: 200, body: showEndpoint(endpoint) };
    },
  }),
  route({
    name: "deleteEndpoint",
    method: "DELETE",
    path: ONE,
    summary: "Delete an endpoint, and cancel its pending deliveries",
    roles: ADMINS,
    answers: { 204: null },
    async handle({ params, ...call }, { endpoints }) {
      await endpoints.delete(params.tenant, params.id, actorOf(call));
      return { status: 204 };
    },
  }),
  route({
    name: "rotateSecret",
    method: "POST",
    path: `${ONE}/rotate-secret`,
    summary: "Replace the signing secret",
    roles: ADMINS,
    body: RotationInput,
    answers: { 200: RotationAnswer },
    async handle({ params, body, ...call }, { endpoints }) {
      const { secrets, settings } = await endpoints.rotateSecret(
        params.tenant,
        params.id,
        body,
        actorOf(call),
      );
      return { status: 200, body: { secret: secrets.secret, key_version: settings.keyVersion } };
    },
  }),
  route({
    name: "clearSecret",
    method: "DELETE",
    path: `${ONE}/secret`,
    summary: "Deliver unsigned, where the profile allows it",
    roles: ADMINS,
    answers: { 204: null },
    async handle({ params, ...call }, { endpoints }) {
      await endpoints.clearSecret(params.tenant, params.id, actorOf(call));
      return { status: 204 };
    },
  }),
  route({
    name: "testEndpoint",
    method: "POST",
    path: `${ONE}/test`,
    summary: "Send the profile's test event, or an example from the catalogue, once",
    roles: ADMINS,
    body: TestInput,
    answers: { 202: TestAnswer },
    async handle({ params, body }, services) {
      const deliveryId = await sendTest(services, params.tenant, params.id, body.event_type);
      return { status: 202, body: { delivery_id: deliveryId } };
    },
  }),
  route({
    name: "recoverEndpoint",
    method: "POST",
    path: `${ONE}/recover`,
    summary: "Redeliver a period's events that failed or were cancelled",
    description: "It skips events with a successful or pending delivery, so it is safe to repeat.",
    roles: ADMINS,
    body: RecoveryInput,
    answers: { 202: RecoveryAnswer },
    async handle({ params, body }, { redeliveries }) {
      const deliveries = await redeliveries.recover(
        params.tenant,
        params.id,
        parsePeriod(body),
        body.include_missed,
      );
      return { status: 202, body: { deliveries } };
    },
  }),
];
