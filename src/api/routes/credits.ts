import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import { MAIL_PROBLEMS, mailProblemOf } from "../../credits/notices.js";
import { percentConsumed } from "../../credits/rules.js";
import { type Account, changeSettings, readAccount, recipientsOf } from "../../credits/settings.js";
import { type CycleRow, listCycles } from "../../store/credits.js";
import { actorOf } from "../actor.js";
import { Pager } from "../paging.js";
import { ADMINS, READERS, REPORTERS, type Route, route } from "../route.js";
import { Page, PageQuery, Uuid } from "../schemas/common.js";
import {
  CreditSettingsAnswer,
  CreditSettingsInput,
  CreditsAnswer,
  CreditsInput,
  ReportedCredits,
} from "../schemas/credits.js";
import { ReportQuery } from "../schemas/reports.js";

const CREDITS = "/tenants/{tenant}/credits";
const SETTINGS = "/tenants/{tenant}/credit-settings";

function showCycle(cycle: CycleRow): Static<typeof CreditsAnswer> {
  const { cycle_id, granted, consumed } = cycle;
  return {
    cycle_id,
    granted,
    consumed,
    remaining: Math.max(granted - consumed, 0),
    consumed_percent: percentConsumed(cycle),
    thresholds_reached: [...cycle.notified],
    created_at: isoTime(createdAt(cycle.place)),
    updated_at: isoTime(cycle.updatedAt),
  };
}

function showSettings(account: Account, canSend: boolean): Static<typeof CreditSettingsAnswer> {
  const code = mailProblemOf(account, canSend);
  return {
    ...account.settings,
    mail: {
      warnings_to: canSend ? recipientsOf(account, "credit.threshold_reached") : [],
      exhaustion_to: canSend ? recipientsOf(account, "credit.exhausted") : [],
      problem: code ? { code, message: MAIL_PROBLEMS[code] } : null,
    },
  };
}

export const creditRoutes: Route[] = [
  route({
    name: "reportCredits",
    method: "PUT",
    path: CREDITS,
    summary: "Report a cycle's credits",
    description: "Within a cycle, the highest `granted` and the highest `consumed` are kept.",
    roles: REPORTERS,
    query: ReportQuery,
    body: CreditsInput,
    answers: { 200: ReportedCredits },
    async handle({ params, query, body }, { credits }) {
      const { cycle, applied, events } = await credits.report(params.tenant, body, query.silent);
      return { status: 200, body: { ...showCycle(cycle), applied, events } };
    },
  }),
  route({
    name: "getCredits",
    method: "GET",
    path: CREDITS,
    summary: "Get the credits of the cycle that began last",
    roles: READERS,
    answers: { 200: CreditsAnswer },
    async handle({ params }, { database, directory }) {
      const { ref } = await directory.require(params.tenant);
      const [cycle] = await listCycles(database, ref, undefined, 1);
      if (cycle) return { status: 200, body: showCycle(cycle) };
      throw new Refusal(404, "credits_not_found", "No credits have been reported for this tenant.");
    },
  }),
  route({
    name: "listCreditCycles",
    method: "GET",
    path: "/tenants/{tenant}/credit-cycles",
    summary: "List credit cycles",
    roles: READERS,
    query: PageQuery,
    answers: { 200: Page(CreditsAnswer) },
    async handle({ params, query }, { database, directory }) {
      const { ref } = await directory.require(params.tenant);
      const pager = new Pager(`credit cycles of ${ref}`, query, Uuid);
      const rows = await listCycles(database, ref, pager.position, pager.rowsToRead);
      return { status: 200, body: pager.page(rows, ({ place }) => place, showCycle) };
    },
  }),
  route({
    name: "getCreditSettings",
    method: "GET",
    path: SETTINGS,
    summary: "Get the credit thresholds, and who is mailed",
    roles: READERS,
    answers: { 200: CreditSettingsAnswer },
    async handle({ params }, services) {
      const account = await readAccount(services, params.tenant);
      return { status: 200, body: showSettings(account, services.mailer.canSend) };
    },
  }),
  route({
    name: "putCreditSettings",
    method: "PUT",
    path: SETTINGS,
    summary: "Set the credit thresholds, and who is mailed",
    description: "A member that is left out keeps its value.",
    roles: ADMINS,
    body: CreditSettingsInput,
    answers: { 200: CreditSettingsAnswer },
    async handle({ params, body, ...call }, services) {
      const account = await changeSettings(services, params.tenant, body, actorOf(call));
      return { status: 200, body: showSettings(account, services.mailer.canSend) };
    },
  }),
];
