import { Failure } from "./failure.js";
import type { Guard, UrlRefusal, UrlRules } from "./guard.js";

/** A URL that has passed the guard on its face, as one tenant may reach it. */
export interface Route {
  readonly url: URL;
  readonly tenantId: string;
  readonly path: string;
  /** The tenant's id, a space and the URL as it was given: all that another thread needs to make this again. */
  readonly place: string;
  /** Routes with the same key may use each other's connections. */
  readonly poolKey: string;
}

export type Destination = Route | Failure;

export function destinationOf(
  guard: Guard,
  text: string,
  tenantId: string,
  rules: UrlRules,
): Destination {
  const refusal = guard.checkUrl(text, tenantId, rules);
  if (refusal) return refused(refusal);
  const url = new URL(text.trim());
  const poolKey = `${url.origin} ${guard.scopeOf(url, tenantId)}`;
  return {
    url,
    tenantId,
    path: url.pathname + url.search,
    place: `${tenantId} ${text}`,
    poolKey,
  };
}

export function refused({ reason, message }: UrlRefusal): Failure {
  return new Failure("destination_refused", `${reason}: ${message}`);
}
