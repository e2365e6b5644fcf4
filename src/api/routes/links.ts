import type { Static } from "@sinclair/typebox";
import type { Visit } from "../../documents/emit/landing-events.js";
import { linkChange, visitChange } from "../../documents/reports/changes.js";
import type { Reported } from "../../documents/reports/reports.js";
import type { LinkState } from "../../documents/rules/link.js";
import { type Answer, REPORTERS, type Route, route } from "../route.js";
import { ReportedLink } from "../schemas/documents.js";
import { ClickedInput, LinkInput, OpenedInput, ReportQuery } from "../schemas/reports.js";

const ONE = "/tenants/{tenant}/links/{id}";

function answerOf({ result, events }: Reported<LinkState>): Answer {
  return { status: 200, body: { ...result, applied: true, events } };
}

function visitRoute(name: string, action: Visit["action"], body: typeof OpenedInput): Route {
  return route({
    name,
    method: "POST",
    path: `${ONE}/${action}`,
    summary: `Report that a visitor ${action} a landing page`,
    description: `Every call causes \`landing_page.${action}\`, unless it repeats an idempotency key.`,
    roles: REPORTERS,
    query: ReportQuery,
    body,
    takesIdempotencyKey: true,
    answers: { 200: ReportedLink },
    async handle({ params, query, body: given, idempotencyKey }, { reports }) {
      const { user_agent = null, add_on_product_id = null }: Static<typeof ClickedInput> = given;
      const visit = { action, userAgent: user_agent, productId: add_on_product_id, idempotencyKey };
      const change = visitChange(params.id, visit);
      return answerOf(await reports.submit(params.tenant, change, query.silent));
    },
  });
}

export const linkRoutes: Route[] = [
  route({
    name: "reportLink",
    method: "PUT",
    path: ONE,
    summary: "Report a landing link",
    roles: REPORTERS,
    query: ReportQuery,
    body: LinkInput,
    answers: { 200: ReportedLink },
    async handle({ params, body }, { reports }) {
      return answerOf(await reports.submit(params.tenant, linkChange(params.id, body)));
    },
  }),
  visitRoute("reportLinkOpened", "opened", OpenedInput),
  visitRoute("reportLinkClicked", "clicked", ClickedInput),
];
