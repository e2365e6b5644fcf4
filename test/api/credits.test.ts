import { describe, expect, it } from "vitest";
import { Credits } from "../../src/credits/credits.js";
import { sql } from "../../src/store/sql.js";
import { eventually } from "../support/api.js";
import { assertMatchesCatalogue } from "../support/catalogue.js";
import { judges } from "../support/manual-verifiers.js";
import { typesOf } from "../support/platform.js";
import { startReceiver } from "../support/receiver.js";
import { type ServiceOptions, startService } from "../support/service.js";
import { startSmtp } from "../support/smtp.js";

const WARNING = "credit.threshold_reached";
const EXHAUSTED = "credit.exhausted";
const BALANCE = { cycle_id: "march", granted: 100, consumed: 0 };

async function setUp(options: ServiceOptions = {}) {
  const service = await startService(options);
  const { api } = service;
  const tenant = await api.newTenant("acme");
  const { database } = service.server.services;
  return {
    service,
    api,
    tenant,
    report: (consumed: number, rest = {}, query = "") =>
      api.ok("PUT", `${tenant.path}/credits${query}`, { ...BALANCE, consumed, ...rest }),
    configure: (settings: object) => api.ok("PUT", `${tenant.path}/credit-settings`, settings),
    rowsOf: (table: string) =>
      database.read(sql`SELECT * FROM ${{ text: `waybill.${table}`, values: [] }}`),
  };
}

describe("reporting credits", () => {
  it("delivers each notice, signed, as the catalogue describes it", async () => {
    const { tenant, report } = await setUp();
    const receiver = await startReceiver();
    const { secret } = await tenant.addEndpoint({ url: receiver.url, profile: "pdfscribe" });

    const answer = await report(120);
    expect(answer).toMatchObject({ applied: true, remaining: 0, consumed_percent: 100 });
    expect(typesOf(answer)).toEqual([WARNING, WARNING, EXHAUSTED]);
    await receiver.nth(3);
    for (const [index, percent] of [50, 90, 100].entries()) {
      const { id, type } = answer.events[index];
      const request = receiver.requests.find(({ body }) => body.includes(id));
      expect(() => judges.pdfscribe(request, secret)).not.toThrow();
      expect(request.json.data).toEqual({ ...BALANCE, consumed: 120, threshold_percent: percent });
      assertMatchesCatalogue(type, request.json.data);
    }
  });

  it("causes nothing for a repeated or late report, also after a restart", async () => {
    const { service, report } = await setUp();
    const first = await report(60);
    await service.restart();
    expect(await report(60)).toEqual({ ...first, events: [] });
    expect(await report(10)).toEqual({ ...first, applied: false, events: [] });
  });

  it("starts afresh in a new cycle, which a late report of the old one leaves alone", async () => {
    const { api, tenant, report } = await setUp();
    expect((await api.refused("GET", `${tenant.path}/credits`)).code).toBe("credits_not_found");
    await report(60);
    expect(typesOf(await report(55, { cycle_id: "april" }))).toEqual([WARNING]);
    expect(typesOf(await report(70))).toEqual([]);
    expect(typesOf(await report(56, { cycle_id: "april" }))).toEqual([]);
    expect(typesOf(await report(90))).toEqual([WARNING]);

    const april = { cycle_id: "april", remaining: 44, thresholds_reached: [50] };
    expect(await api.ok("GET", `${tenant.path}/credits`)).toMatchObject(april);
    expect(await api.all(`${tenant.path}/credit-cycles?limit=1`)).toMatchObject([
      april,
      { cycle_id: "march", consumed: 90, thresholds_reached: [50, 90] },
    ]);
  });

  it("marks a silent report's notices as sent, with no event or mail", async () => {
    const smtp = await startSmtp();
    const { report, configure, rowsOf } = await setUp({ mail: smtp.settings() });
    await smtp.down();
    await configure({ recipients: ["a@example.com"] });
    expect(await report(95, {}, "?silent=true")).toMatchObject({ applied: true, events: [] });
    expect([...(await rowsOf("events")), ...(await rowsOf("mail"))]).toEqual([]);
    expect(typesOf(await report(100))).toEqual([EXHAUSTED]);
  });

  it("causes each event and mail once for 50 reporters, on three competing writers", async () => {
    const smtp = await startSmtp();
    const { service, report, configure, rowsOf } = await setUp({ mail: smtp.settings() });
    await configure({ recipients: ["a@example.com"] });
    const rivals = [new Credits(service.server.services), new Credits(service.server.services)];
    const reporter = async (_: unknown, index: number) => {
      const caused: string[] = [];
      for (const consumed of [index, index + 25, index + 51]) {
        const rival = rivals[index % 3];
        const answer = rival?.report("acme", { ...BALANCE, consumed }) ?? report(consumed);
        caused.push(...typesOf(await answer));
      }
      return caused;
    };

    const caused = (await Promise.all(Array.from({ length: 50 }, reporter))).flat();
    expect(caused.sort()).toEqual([EXHAUSTED, WARNING, WARNING]);
    expect(await rowsOf("events")).toHaveLength(3);
    expect(await rowsOf("credit_cycles")).toMatchObject([{ consumed: 100 }]);
    await eventually(async () => expect(await rowsOf("mail")).toEqual([]));
    expect(smtp.mail).toHaveLength(3);
  });

  it("refuses a malformed report, naming the field, and stores nothing", async () => {
    const { api, tenant, rowsOf } = await setUp();
    const faults = {
      granted: [-1, 1.5, "100", null, 2 ** 53, undefined],
      consumed: [-1, 1e30, undefined],
      cycle_id: ["", 7, "a\nb", "x".repeat(257), undefined],
      remaining: [1],
    };
    for (const [field, values] of Object.entries(faults)) {
      for (const value of values) {
        const body = { ...BALANCE, [field]: value };
        expect(await api.refused("PUT", `${tenant.path}/credits`, body)).toMatchObject({
          status: 422,
          message: expect.stringMatching(`^${field} `),
        });
      }
    }
    expect((await api.refused("PUT", "/tenants/nobody/credits", BALANCE)).status).toBe(404);
    expect(await rowsOf("credit_cycles")).toEqual([]);
  });
});

describe("credit settings", () => {
  it("keep what is left out, and apply from the next report", async () => {
    const { api, tenant, report, configure } = await setUp();
    const defaults = { thresholds: [50, 90], warning_emails: true, recipients: [] };
    expect(await api.ok("GET", `${tenant.path}/credit-settings`)).toMatchObject(defaults);
    await report(60);
    await configure({ recipients: [" Ann@example.com ", "ann@EXAMPLE.com"] });
    expect(await configure({ thresholds: [50, 55, 80] })).toMatchObject({
      thresholds: [50, 55, 80],
      recipients: ["Ann@example.com"],
    });
    expect(await report(61)).toMatchObject({ thresholds_reached: [50, 55], events: [{}] });
  });

  it("refuse what is out of bounds", async () => {
    const { api, tenant } = await setUp();
    const eleven = Array.from({ length: 11 }, (_, index) => `user${index}@example.com`);
    const faults = {
      thresholds: [[50], [1, 2, 3, 4, 5], [90, 50], [50, 50], [0, 50], [50, 100], [1.5, 50]],
      recipients: [eleven, ["nobody"], ["a@example.com\r\nBcc: b@example.com"], ["a@x.io,b@x.io"]],
      warning_emails: ["no"],
    };
    for (const [field, values] of Object.entries(faults)) {
      for (const value of values) {
        const refusal = api.refused("PUT", `${tenant.path}/credit-settings`, { [field]: value });
        expect(await refusal).toMatchObject({
          status: 422,
          message: expect.stringMatching(`^${field}`),
        });
      }
    }
  });

  it("say when mail would reach nobody", async () => {
    const { service, api, tenant, report, configure, rowsOf } = await setUp();
    expect((await configure({ recipients: ["a@example.com"] })).mail).toMatchObject({
      exhaustion_to: [],
      problem: { code: "smtp_not_configured" },
    });
    expect((await report(100)).events).toHaveLength(3);
    expect(await rowsOf("mail")).toEqual([]);

    await service.restart({ mail: (await startSmtp()).settings() });
    expect((await configure({ recipients: [] })).mail.problem.code).toBe("no_recipients");
    await api.ok("PUT", tenant.path, { contact_email: "owner@example.com" });
    expect((await configure({})).mail.problem.code).toBe("no_warning_recipients");
    expect((await configure({ warning_emails: false })).mail).toEqual({
      warnings_to: [],
      exhaustion_to: ["owner@example.com"],
      problem: null,
    });
  });
});

it("each role may do only its part", async () => {
  const { api, tenant, report } = await setUp();
  await report(1);
  const statusesOf = async (caller) => [
    (await caller.call("PUT", `${tenant.path}/credits`, BALANCE)).status,
    (await caller.call("PUT", `${tenant.path}/credit-settings`, {})).status,
    (await caller.call("GET", `${tenant.path}/credit-settings`)).status,
    (await caller.call("GET", `${tenant.path}/credits`)).status,
  ];
  const reporter = api.as((await api.ok("POST", "/keys", { role: "reporter" })).key);
  expect(await statusesOf(reporter)).toEqual([200, 403, 403, 403]);
  expect(await statusesOf(await tenant.newKey("admin"))).toEqual([403, 200, 200, 200]);
  expect(await statusesOf(await tenant.newKey("reader"))).toEqual([403, 403, 200, 200]);
  const stranger = await (await api.newTenant()).newKey("admin");
  expect(await statusesOf(stranger)).toEqual([404, 404, 404, 404]);
});

it("erasing a tenant takes its credits, settings and queued mail", async () => {
  const smtp = await startSmtp();
  const { api, tenant, report, configure, rowsOf } = await setUp({ mail: smtp.settings() });
  await smtp.down();
  await configure({ recipients: ["a@example.com"] });
  await report(60);
  const counts = () =>
    Promise.all(
      ["credit_cycles", "credit_settings", "mail"].map(async (it) => (await rowsOf(it)).length),
    );
  expect(await counts()).toEqual([1, 1, 1]);

  await api.ok("DELETE", tenant.path);
  await eventually(async () => expect(await counts()).toEqual([0, 0, 0]));
  await api.newTenant("acme");
  expect(typesOf(await report(60))).toEqual([WARNING]);
});
