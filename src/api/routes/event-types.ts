import { Type } from "@sinclair/typebox";
import { BUILT_IN_EVENT_TYPES } from "../../catalogue/built-in.js";
import { OPERATIONAL_EVENTS } from "../../catalogue/operational-events.js";
import { OPERATOR_TENANT } from "../../directory/tenant.js";
import { Pager } from "../paging.js";
import { READERS, type Route, route } from "../route.js";
import { Page, PageQuery } from "../schemas/common.js";
import { EventTypeAnswer } from "../schemas/events.js";

const Name = Type.String();

export const eventTypeRoutes: Route[] = [
  route({
    name: "listEventTypes",
    method: "GET",
    path: "/event-types",
    summary: "List the catalogue of event types",
    description:
      "By name. A type needs no entry here to be published. A tenant's key is not shown the operational events.",
    roles: READERS,
    query: PageQuery,
    answers: { 200: Page(EventTypeAnswer) },
    async handle({ query, caller }) {
      const isOperators = (caller.tenantId ?? OPERATOR_TENANT) === OPERATOR_TENANT;
      const pager = new Pager("event types", query, Name);
      const rest = [...BUILT_IN_EVENT_TYPES.values()]
        .filter((type) => isOperators || !OPERATIONAL_EVENTS.includes(type))
        .filter(({ name }) => name > (pager.position ?? ""))
        .sort((a, b) => (a.name < b.name ? -1 : 1));
      return {
        status: 200,
        body: pager.page(
          rest,
          ({ name }) => name,
          (type) => type,
        ),
      };
    },
  }),
];
