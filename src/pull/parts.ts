import type { Clock } from "../base/clock.js";
import { Refusal } from "../base/refusal.js";
import type { Attempts } from "../delivery/attempt.js";
import type { Results } from "../delivery/results.js";
import type { Directory } from "../directory/directory.js";
import type { Endpoint } from "../directory/endpoint.js";
import { requireEndpoint, type Tenant } from "../directory/tenant.js";
import type { Database } from "../store/database.js";

export interface PullParts {
  database: Database;
  directory: Directory;
  attempts: Attempts;
  results: Results;
  clock: Clock;
}

export function requirePullEndpoint(tenant: Tenant, id: string): Endpoint {
  const endpoint = requireEndpoint(tenant, id);
  if (endpoint.isPull) return endpoint;
  const message = `The endpoint has a URL, so Waybill sends its requests itself. Create one with "url": null to fetch them.`;
  throw new Refusal(409, "not_a_pull_endpoint", message);
}
