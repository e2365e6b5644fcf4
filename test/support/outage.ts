import { expect } from "vitest";
import { SECOND } from "../../src/base/clock.js";
import { sql } from "../../src/store/sql.js";
import { eventually } from "./api.js";
import { assertMatchesCatalogue } from "./catalogue.js";
import { advanceUntil } from "./endpoint-health.js";
import { ManualClock } from "./manual-clock.js";
import { startReceiver } from "./receiver.js";
import { type ServiceOptions, startService } from "./service.js";
import { startSmtp } from "./smtp.js";

export const CONTACT = "owner@example.com";

/** An endpoint whose receiver is down, on a manual clock, with an operator and a contact who listen. */
export async function startOutage(settings: object = {}, options: ServiceOptions = {}) {
  const clock = new ManualClock();
  const smtp = await startSmtp();
  const service = await startService({
    clock,
    mail: smtp.settings(),
    logLevel: "error",
    ...options,
  });
  const { api } = service;
  const [receiver, pager] = [await startReceiver(() => 503), await startReceiver()];
  const operator = await api.newTenant("@operator");
  await operator.addEndpoint({ url: pager.url });
  const tenant = await api.newTenant("acme");
  await api.ok("PUT", tenant.path, { name: "Acme Ltd", contact_email: CONTACT });
  const endpoint = await tenant.addEndpoint({ url: `${receiver.url}?token=hush`, ...settings });
  const acknowledged = new Set<string>();

  /** Waits until no attempt or mail is under way or about to be, so that a jump of the clock times none out. */
  const settle = () =>
    eventually(async () => {
      const busy = sql`
        SELECT 1 FROM waybill.pending p JOIN waybill.endpoints e ON e.ref = p.endpoint_ref
        WHERE claim > 0 OR (due_at <= ${clock.now()} AND circuit <> 'open' AND p.epoch = e.epoch)
        UNION ALL SELECT 1 FROM waybill.mail`;
      expect(await service.server.services.database.scan(busy)).toEqual([]);
    });

  return {
    clock,
    service,
    api,
    smtp,
    receiver,
    tenant,
    endpoint,
    acknowledged,
    settle,
    repair() {
      receiver.respond = ({ json }) => acknowledged.add(json.id) && 204;
    },
    async untilEndpoint(expected: object, stepMs = SECOND) {
      await settle();
      return advanceUntil(clock, stepMs, async () => {
        await settle();
        const shown = await api.ok("GET", endpoint.path);
        expect(shown).toMatchObject(expected);
        return shown;
      });
    },
    /** Jumps ahead, and gives the requests that follow: at least one. */
    async after(ms: number) {
      await settle();
      const before = receiver.requests.length;
      clock.advance(ms);
      await receiver.nth(before + 1);
      await settle();
      return receiver.requests.slice(before);
    },
    /** What the operator has been told about endpoints, oldest first. */
    async news() {
      await operator.untilNonePending();
      const events = new Map(pager.requests.map(({ json }) => [json.id, json]));
      for (const { type, data } of events.values()) assertMatchesCatalogue(type, data);
      return [...events.values()]
        .filter(({ type }) => type.startsWith("waybill.endpoint."))
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .map(({ type, data }) => ({ type: type.replace("waybill.endpoint.", ""), ...data }));
    },
  };
}
