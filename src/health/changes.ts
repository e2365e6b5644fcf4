import { SYSTEM } from "../audit/actor.js";
import { auditStep, changesBetween } from "../audit/entry.js";
import { isoTime } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { EndpointChange } from "../delivery/results.js";
import type { OperationalEvent } from "../events/operational.js";
import type { Mailer } from "../mail/mailer.js";
import { keepEndpointHistory } from "../store/endpoint-history.js";
import { disableEndpoint, setCondition } from "../store/endpoints.js";
import { advanceVersion, outdateTenant } from "../store/tenants.js";
import { disabledNotice, failingNotice, type Trouble } from "./notices.js";
import type { Verdict } from "./verdict.js";

function eventAbout({ tenant, endpoint }: Trouble, news: string, data: object): OperationalEvent {
  const type = `waybill.endpoint.${news}`;
  return { type, tenantId: tenant.id, data: { endpoint_id: endpoint.row.id, ...data } };
}

export function disabling(
  { mailer, ids }: { mailer: Mailer; ids: Ids },
  trouble: Trouble,
  reason: "failing" | "gone",
  now: number,
): EndpointChange {
  const { tenant, endpoint } = trouble;
  const steps = [
    outdateTenant(tenant.ref),
    disableEndpoint(endpoint.row, reason, now),
    ...keepEndpointHistory(tenant.ref),
    auditStep(ids, {
      actor: SYSTEM,
      tenant: tenant.ref,
      action: "endpoint.updated",
      targetId: endpoint.row.id,
      changes: changesBetween({ enabled: true }, { enabled: false, disabledReason: reason }),
    }),
    ...mailer.queue(tenant.ref, disabledNotice(trouble)),
  ];
  return { steps, events: [eventAbout(trouble, "disabled", { reason })] };
}

/** What carries a verdict out. The tenant's version guards it, so only one node does. */
export function changeFor(
  { mailer, ids, disableAfterMs }: { mailer: Mailer; ids: Ids; disableAfterMs: number },
  trouble: Trouble,
  { condition, news, isMailed }: Verdict,
  now: number,
): EndpointChange {
  const { tenant, endpoint, outcome, statusCode } = trouble;
  const steps = [advanceVersion(tenant), setCondition(endpoint.row, condition)];
  switch (news) {
    case "failing": {
      if (isMailed) steps.push(...mailer.queue(tenant.ref, failingNotice(trouble, disableAfterMs)));
      const data = { failing_since: isoTime(trouble.since), outcome, status_code: statusCode };
      return { steps, events: [eventAbout(trouble, news, data)] };
    }
    case "recovered": {
      const data = { failing_since: isoTime(endpoint.row.failingSince) };
      return { steps, events: [eventAbout(trouble, news, data)] };
    }
    case "disabled": {
      const change = disabling({ mailer, ids }, trouble, "failing", now);
      return { ...change, steps: [...steps, ...change.steps] };
    }
    default:
      return { steps, events: [] };
  }
}
