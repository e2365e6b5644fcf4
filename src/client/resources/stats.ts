import type { Static } from "@sinclair/typebox";
import type { OverviewAnswer } from "../../api/schemas/overview.js";
import type * as schemas from "../../api/schemas/stats.js";
import { path } from "../address.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { WithDates } from "../types.js";

export type StatsQuery = WithDates<Static<typeof schemas.StatsQuery>>;
export type Stats = Static<typeof schemas.StatsAnswer>;
export type EndpointHealth = Static<typeof schemas.EndpointHealth>;
export type Overview = Static<typeof OverviewAnswer>;

export class Statistics extends Resource {
  /** The volume, success rate and latency of attempts over time. */
  async get(tenant: string, query?: StatsQuery, options?: CallOptions): Promise<Stats> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/stats`, query },
      options,
    );
  }

  async endpointHealth(tenant: string, options?: CallOptions): Promise<{ data: EndpointHealth[] }> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/endpoint-health` },
      options,
    );
  }

  /** The backlog and the failing endpoints of all tenants. */
  async overview(options?: CallOptions): Promise<Overview> {
    return this.transport.json({ method: "GET", path: "/overview" }, options);
  }

  /** The metrics of the node that answers, in Prometheus's text format. */
  async metrics(options?: CallOptions): Promise<string> {
    const request = { method: "GET", path: "/metrics", isAtRoot: true } as const;
    return (await this.transport.send(request, options)).plainText();
  }
}
