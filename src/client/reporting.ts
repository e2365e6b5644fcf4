import type { Static } from "@sinclair/typebox";
import type { ReportQuery } from "../api/schemas/reports.js";
import { path } from "./address.js";
import type { CallOptions } from "./transport.js";

export type ReportOptions = CallOptions & Static<typeof ReportQuery>;

/** The start of a read's path. Null stands for the tenant of the client's own key. */
export function tenantOrOwn(tenant: string | null): string {
  return tenant === null ? "" : path`/tenants/${tenant}`;
}
