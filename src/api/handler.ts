import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../base/refusal.js";
import { parseJson } from "../json/parse.js";
import { printJson } from "../json/raw-json.js";
import { authenticate, authorize } from "./access.js";
import { type BodyBudget, RequestBody } from "./request-body.js";
import { type Answer, type Call, isKeyless, type Route } from "./route.js";
import { Label, Nothing, PlatformId, TenantId, Uuid } from "./schemas/common.js";
import type { Services } from "./services.js";
import { isValid, rawShapeOf, validated, validatedQuery } from "./validation.js";

const DEFAULT_MAX_BODY_BYTES = 64 * 1024;

type Params = Call<unknown, unknown>["params"];
const PARAMS = ["tenant", "id"] as const;

/** A malformed id names nothing, so it is a 404. Only a PUT, which would create it, says why. */
function checkedParams(route: Route, given: Partial<Params>): Params {
  for (const name of PARAMS) {
    const value = given[name];
    if (value === undefined) continue;
    const schema = name === "tenant" ? TenantId : (route.id ?? PlatformId);
    if (route.method === "PUT") validated(schema, value, `The ${name} in the path`);
    else if (!isValid(schema, value)) {
      throw new Refusal(404, "not_found", `The ${name} in the path is not one that can exist.`);
    }
  }
  return (route.id === Uuid ? { ...given, id: given.id?.toLowerCase() } : given) as Params;
}

function idempotencyKeyOf({ headers }: FastifyRequest): string | null {
  const header = headers["idempotency-key"];
  if (header === undefined) return null;
  // Node reads a header as Latin-1, but the same key in a batch's body is UTF-8.
  const key = /[^ -~]/.test(`${header}`) ? Buffer.from(`${header}`, "latin1").toString() : header;
  return validated(Label, key, "The Idempotency-Key header");
}

export function send(reply: FastifyReply, { status, body, headers }: Answer): void {
  reply.code(status).header("cache-control", "no-store");
  if (headers) reply.headers(headers);
  if (body === undefined || body instanceof Readable) reply.send(body);
  else reply.header("content-type", "application/json; charset=utf-8").send(printJson(body));
}

/** Checks who calls, and then what they sent. So no body is read for a caller without the right. */
export function handlerFor(
  route: Route,
  services: Services,
  budget: BodyBudget,
): (request: FastifyRequest, reply: FastifyReply) => void {
  const rawShape = route.body && rawShapeOf(route.body);

  async function answer(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const caller = isKeyless(route) ? undefined : await authenticate(services, request);
    // Publishers are never limited, and so are spared the promise.
    if (caller?.tenantId) await services.limits.admit(caller);
    const given = request.params as Partial<Params>;
    if (caller) authorize(caller, route.roles, given.tenant);
    const params = checkedParams(route, given);
    const hasQuery = route.query !== undefined || request.url.includes("?");
    const query = hasQuery ? validatedQuery(route.query ?? Nothing, request.query as object) : {};
    const idempotencyKey = route.takesIdempotencyKey ? idempotencyKeyOf(request) : null;

    const source = new RequestBody(budget, route.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES);
    try {
      let body: unknown;
      if (route.body) {
        const bytes = await source.read(request.raw);
        body = validated(
          route.body,
          bytes.length === 0 ? {} : parseJson(bytes, rawShape),
          "The body",
        );
      }
      const call = { params, query: query as never, body, idempotencyKey, caller, request };
      send(reply, await route.handle(call as Call<never, unknown>, services));
    } finally {
      source.release();
    }
  }

  // Given a promise, Fastify would add listeners to watch every answer to its end.
  return (request, reply) => void answer(request, reply).catch((error) => reply.send(error));
}
