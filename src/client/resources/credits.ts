import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/credits.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import type { ReportOptions } from "../reporting.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { PageQuery } from "../types.js";

export type CreditCycle = Static<typeof schemas.CreditsAnswer>;
export type CreditsInput = Static<typeof schemas.CreditsInput>;
export type ReportedCredits = Static<typeof schemas.ReportedCredits>;
export type CreditSettings = Static<typeof schemas.CreditSettingsAnswer>;
export type CreditSettingsInput = Static<typeof schemas.CreditSettingsInput>;

export class Credits extends Resource {
  /** Reports a cycle's totals. A repeated or late report is harmless. */
  async report(
    tenant: string,
    body: CreditsInput,
    options?: ReportOptions,
  ): Promise<ReportedCredits> {
    const query = { silent: options?.silent };
    return this.transport.json(
      { method: "PUT", path: path`/tenants/${tenant}/credits`, query, body, repeatable: true },
      options,
    );
  }

  /** The cycle that began last. */
  async get(tenant: string, options?: CallOptions): Promise<CreditCycle> {
    return this.transport.json({ method: "GET", path: path`/tenants/${tenant}/credits` }, options);
  }

  listCycles(tenant: string, query?: PageQuery, options?: CallOptions): Listing<CreditCycle> {
    return this.listing({ path: path`/tenants/${tenant}/credit-cycles`, query }, options);
  }

  async getSettings(tenant: string, options?: CallOptions): Promise<CreditSettings> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/credit-settings` },
      options,
    );
  }

  /** A member that is left out keeps its value. */
  async putSettings(
    tenant: string,
    body: CreditSettingsInput,
    options?: CallOptions,
  ): Promise<CreditSettings> {
    return this.transport.json(
      { method: "PUT", path: path`/tenants/${tenant}/credit-settings`, body, repeatable: true },
      options,
    );
  }
}
