import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/audit.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { WithDates } from "../types.js";

export type AuditEntry = Static<typeof schemas.AuditEntryAnswer>;
export type AuditQuery = WithDates<Static<typeof schemas.AuditQuery>>;

export class AuditLog extends Resource {
  list(tenant: string, query?: AuditQuery, options?: CallOptions): Listing<AuditEntry> {
    return this.listing({ path: path`/tenants/${tenant}/audit-log`, query }, options);
  }

  /** The platform's own entries, and those of every tenant. */
  listAll(query?: AuditQuery, options?: CallOptions): Listing<AuditEntry> {
    return this.listing({ path: "/audit-log", query }, options);
  }
}
