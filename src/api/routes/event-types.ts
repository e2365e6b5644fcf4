import { type Static, Type } from "@sinclair/typebox";
import { BUILT_IN_EVENT_TYPES } from "../../catalogue/built-in.js";
import { OPERATIONAL_EVENTS } from "../../catalogue/operational-events.js";
import { unknownEventType } from "../../catalogue/own/catalogue.js";
import type { OwnType, OwnTypes } from "../../catalogue/own/own-type.js";
import { OPERATOR_TENANT } from "../../directory/tenant.js";
import { RawJson } from "../../json/raw-json.js";
import type { Caller } from "../../tenants/roles.js";
import { actorOf } from "../actor.js";
import { firstThatFit, Pager } from "../paging.js";
import { OPERATOR, READERS, type Route, route } from "../route.js";
import { Page, PageQuery } from "../schemas/common.js";
import { EventType, EventTypeAnswer, EventTypeInput } from "../schemas/events.js";

const ONE = "/event-types/{id}";
const Name = Type.String();

type Shown = Static<typeof EventTypeAnswer>;

function showOwn({ row: { name, description, schema, example } }: OwnType): Shown {
  return {
    name,
    built_in: false,
    description: JSON.parse(description),
    schema: schema && new RawJson(schema),
    example: new RawJson(example),
  };
}

/** By name. A type of the platform's own hides the built-in one whose name it has taken. */
function entriesFor(caller: Caller, own: OwnTypes): { shown: Shown; size: number }[] {
  const isOperators = (caller.tenantId ?? OPERATOR_TENANT) === OPERATOR_TENANT;
  const builtIn = [...BUILT_IN_EVENT_TYPES.values()]
    .filter((type) => !own.has(type.name) && (isOperators || !OPERATIONAL_EVENTS.includes(type)))
    .map((type) => ({ shown: { ...type, built_in: true } as Shown, size: 0 }));
  const added = Array.from(own.values(), (type) => ({
    shown: showOwn(type),
    size: type.row.example.length + (type.row.schema?.length ?? 0),
  }));
  return [...builtIn, ...added].sort((a, b) => (a.shown.name < b.shown.name ? -1 : 1));
}

export const eventTypeRoutes: Route[] = [
  route({
    name: "listEventTypes",
    method: "GET",
    path: "/event-types",
    summary: "List the catalogue of event types",
    description:
      "The built-in ones and the platform's own, by name. A type needs no entry here to be published. A tenant's key is not shown the operational events.",
    roles: READERS,
    query: PageQuery,
    answers: { 200: Page(EventTypeAnswer) },
    async handle({ query, caller }, { catalogue }) {
      const pager = new Pager("event types", query, Name);
      const rest = entriesFor(caller, await catalogue.current()).filter(
        ({ shown }) => shown.name > (pager.position ?? ""),
      );
      const { length } = firstThatFit(rest.slice(0, pager.limit));
      return {
        status: 200,
        body: pager.page(
          rest,
          ({ shown }) => shown.name,
          ({ shown }) => shown,
          length,
        ),
      };
    },
  }),
  route({
    name: "getEventType",
    method: "GET",
    path: ONE,
    summary: "Get an event type",
    roles: READERS,
    id: EventType,
    answers: { 200: EventTypeAnswer },
    async handle({ params, caller }, { catalogue }) {
      const entry = entriesFor(caller, await catalogue.current()).find(
        ({ shown }) => shown.name === params.id,
      );
      if (!entry) throw unknownEventType(params.id);
      return { status: 200, body: entry.shown };
    },
  }),
  route({
    name: "putEventType",
    method: "PUT",
    path: ONE,
    summary: "Add or replace an event type of the platform's own",
    description:
      "It holds on every node once it is answered. If it takes a built-in name, that can be published, and the built-in event is no longer caused.",
    roles: OPERATOR,
    id: EventType,
    body: EventTypeInput,
    maxBodyBytes: 256 * 1024,
    answers: { 200: EventTypeAnswer, 201: EventTypeAnswer },
    async handle({ params, body, ...call }, { catalogue }) {
      const { type, isNew } = await catalogue.put(params.id, body, actorOf(call));
      return { status: isNew ? 201 : 200, body: showOwn(type) };
    },
  }),
  route({
    name: "deleteEventType",
    method: "DELETE",
    path: ONE,
    summary: "Delete an event type of the platform's own",
    description:
      "Its events stay. A built-in name that it had taken is the built-in event's again.",
    roles: OPERATOR,
    id: EventType,
    answers: { 204: null },
    async handle({ params, ...call }, { catalogue }) {
      await catalogue.delete(params.id, actorOf(call));
      return { status: 204 };
    },
  }),
];
