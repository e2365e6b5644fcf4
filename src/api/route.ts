import type { Static, TObject, TSchema } from "@sinclair/typebox";
import type { FastifyRequest } from "fastify";
import type { Caller, Role } from "../tenants/roles.js";
import type { Services } from "./services.js";

export const API_PREFIX = "/api/v1";

/** Who may call a route. The operator may call everything, and a tenant's key only its own tenant. */
export const OPERATOR: readonly Role[] = ["operator"];
export const REPORTERS: readonly Role[] = ["operator", "reporter"];
export const ADMINS: readonly Role[] = ["operator", "admin"];
export const READERS: readonly Role[] = ["operator", "admin", "reader"];
export const RESULT_READERS: readonly Role[] = [...READERS, "results"];
/** A `metrics` key may call nothing under `API_PREFIX`. */
export const API_CALLERS: readonly Role[] = [...RESULT_READERS, "reporter"];
const NO_KEY: readonly Role[] = [];

export interface Call<Query, Body> {
  /** `{tenant}` and `{id}`, where the route's path has them. */
  readonly params: { readonly tenant: string; readonly id: string };
  readonly query: Query;
  readonly body: Body;
  readonly idempotencyKey: string | null;
  readonly caller: Caller;
  readonly request: FastifyRequest;
}

export interface Answer {
  readonly status: number;
  /** Printed as JSON, unless it is a stream. */
  readonly body?: unknown;
  readonly headers?: Record<string, string | number>;
}

/** One definition gives a route's access rule, its validation, its types and its OpenAPI entry. */
export interface Route<Query extends TObject = TObject, Body extends TSchema = TSchema> {
  /** Its OpenAPI operation id. */
  readonly name: string;
  readonly method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under `API_PREFIX`. */
  readonly path: string;
  readonly summary: string;
  readonly description?: string;
  readonly roles: readonly Role[];
  /** The form of `{id}`, if it is not one that the platform chooses. */
  readonly id?: TSchema;
  readonly query?: Query;
  readonly body?: Body;
  /** Describes a body that is not JSON, which the route reads itself. */
  readonly streamedBody?: TSchema;
  readonly maxBodyBytes?: number;
  readonly takesIdempotencyKey?: boolean;
  /** The schema of each successful answer by its status, or null if it has no body. */
  readonly answers: Readonly<Record<number, TSchema | null>>;
  /** The headers of its own that a successful answer may have. */
  readonly answerHeaders?: Readonly<Record<string, TSchema>>;
  handle(call: Call<Static<Query>, Static<Body>>, services: Services): Promise<Answer>;
}

export function route<Query extends TObject, Body extends TSchema>(
  definition: Route<Query, Body>,
): Route {
  return definition as Route;
}

type KeylessRoute<Body extends TSchema> = Omit<Route<TObject, Body>, "roles" | "handle"> & {
  handle(
    call: Pick<Call<never, Static<Body>>, "body" | "request">,
    services: Services,
  ): Promise<Answer>;
};

/** Anyone may call it, so its call has no caller. */
export function keylessRoute<Body extends TSchema>(definition: KeylessRoute<Body>): Route {
  return { ...definition, roles: NO_KEY } as Route;
}

export function isKeyless({ roles }: Route): boolean {
  return roles === NO_KEY;
}
