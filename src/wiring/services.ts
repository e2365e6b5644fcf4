import { loadBranding } from "../api/console/branding.js";
import type { Services } from "../api/services.js";
import type { Config } from "../config.js";
import { Credits } from "../credits/credits.js";
import { missedData } from "../documents/emit/missed.js";
import type { Reports } from "../documents/reports/reports.js";
import { Endpoints } from "../endpoints/endpoints.js";
import { Redeliveries } from "../history/redelivery.js";
import { RequestLimits } from "../limits/request-limits.js";
import { Pulls } from "../pull/pulls.js";
import { Keys } from "../tenants/keys.js";
import { Sessions } from "../tenants/sessions.js";
import { Tenants } from "../tenants/tenants.js";
import type { Chores } from "./chores.js";
import type { Core } from "./core.js";
import type { Engine } from "./engine.js";

export function wireServices(
  parts: Core & Engine & { reports: Reports },
  { finishErasures, realign }: Chores,
  config: Config,
): Services {
  const { database, ids, clock, urls } = parts;
  const keys = new Keys(database, ids, config.operatorKey);
  return {
    ...parts,
    keys,
    sessions: new Sessions(database, clock, config.operatorKey),
    limits: new RequestLimits(clock, config),
    branding: loadBranding(config),
    tenants: new Tenants({ ...parts, keys, finishErasures }),
    endpoints: new Endpoints({ ...parts, realign }),
    credits: new Credits(parts),
    pulls: new Pulls(parts),
    redeliveries: new Redeliveries({
      ...parts,
      filteredData: (tenantId, endpoint, event) =>
        missedData({ database, urls, tenantId, endpoint }, event),
    }),
  };
}
