import type { Static } from "@sinclair/typebox";
import { isoTime } from "../../base/clock.js";
import { createdAt } from "../../base/ids.js";
import { Refusal } from "../../base/refusal.js";
import type { EndpointSettings } from "../../directory/endpoint.js";
import { counted, findingsOfCatalogue, NO_ENDPOINTS } from "../../explain/findings.js";
import { readDocumentStory, readTaskStory, type Story } from "../../explain/story.js";
import { type JudgedEvent, judgeEvents, type Verdict } from "../../explain/verdicts.js";
import type { Database } from "../../store/database.js";
import type { DeliveryRow } from "../../store/deliveries.js";
import {
  type EventFacts,
  listCausedEvents,
  readEventFacts,
} from "../../store/documents/caused-events.js";
import type { RecordKey } from "../../store/documents/records.js";
import type { TrailEntry } from "../../store/documents/trail.js";
import { Pager } from "../paging.js";
import { READERS, type Route, route } from "../route.js";
import { Uuid } from "../schemas/common.js";
import {
  type EndpointVerdict,
  type ExplainedEvent,
  ExplanationAnswer,
  ExplanationQuery,
  type TimelineEntry,
} from "../schemas/explanations.js";
import { isValid } from "../validation.js";
import { showDelivery } from "./deliveries.js";

type Match = Story | { kind: "event"; event: EventFacts };

/** All that the id names, in the order in which one is chosen. */
async function matchesOf(database: Database, key: RecordKey): Promise<Match[]> {
  const [task, document, event] = await Promise.all([
    readTaskStory(database, key),
    readDocumentStory(database, key),
    isValid(Uuid, key.id) && readEventFacts(database, { ...key, id: key.id.toLowerCase() }),
  ]);
  const matches = [task, document, event ? ({ kind: "event", event } as const) : undefined];
  return matches.filter((match) => match !== undefined);
}

function nothingKnown(id: string, kind = "task, document or event"): Refusal {
  const message = `There is no ${kind} with the id "${id}". Either it was never reported or published for this tenant, or it has been erased or has expired.`;
  return new Refusal(404, "not_found", message);
}

function describeDelivery({ status, attemptCount }: DeliveryRow): string {
  const attempts = counted(attemptCount, "attempt");
  if (status === "succeeded") return `Delivered after ${attempts}.`;
  if (status === "failed") return `Given up after ${attempts}. It can be redelivered.`;
  if (status === "cancelled")
    return "Cancelled when the endpoint was changed, disabled or deleted.";
  return attemptCount === 0 ? "Not answered yet." : `To be tried again, after ${attempts}.`;
}

function showVerdict(verdict: Verdict): Static<typeof EndpointVerdict> {
  const { name, url }: EndpointSettings = JSON.parse(verdict.endpoint.settings);
  const endpoint = { endpoint_id: verdict.endpoint.id, endpoint_name: name, endpoint_url: url };
  if ("absence" in verdict) return { ...endpoint, delivery: null, ...verdict.absence };
  const { delivery } = verdict;
  const message = describeDelivery(delivery);
  return { ...endpoint, delivery: showDelivery(delivery), reason: null, message };
}

function showEvent({ id, type, verdicts }: JudgedEvent): Static<typeof ExplainedEvent> {
  return { id, type, created_at: isoTime(createdAt(id)), endpoints: verdicts.map(showVerdict) };
}

function showReports(entry: TrailEntry): Static<typeof TimelineEntry> {
  const { place, outcome, status, run, reports, events } = entry;
  const messages = {
    reported: `Reported as ${status}, which caused ${counted(events, "event")} about it.`,
    repeated_report: `A repeated or late report left it ${status}, and caused no event about it.`,
    imported_silently: `Imported silently as ${status}, with no events.`,
  };
  const at = isoTime(createdAt(place));
  return { at, kind: outcome, status, run, count: reports, message: messages[outcome] };
}

function showOrigin({ id, type }: EventFacts): Static<typeof TimelineEntry> {
  const [at, message] = [isoTime(createdAt(id)), `The event ${type} was accepted.`];
  return { at, kind: "published", status: null, run: null, count: 1, message };
}

export const explanationRoutes: Route[] = [
  route({
    name: "explain",
    method: "GET",
    path: "/tenants/{tenant}/explanations/{id}",
    summary: "Explain what was sent for a task, document or event, and what was not",
    description: "Each endpoint is judged by the settings that it had when the event was matched.",
    roles: READERS,
    query: ExplanationQuery,
    answers: { 200: ExplanationAnswer },
    async handle({ params, query }, { directory, database, catalogue }) {
      const tenant = await directory.require(params.tenant);
      const key = { tenantRef: tenant.ref, id: params.id };
      const matches = await matchesOf(database, key);
      const match = matches.find(({ kind }) => kind === (query.kind ?? kind));
      if (!match) throw nothingKnown(key.id, query.kind);

      const pager = new Pager(`explanation ${tenant.ref} ${key.id}`, query, Uuid);
      const isEvent = match.kind === "event";
      const rows = isEvent
        ? [match.event]
        : await listCausedEvents(
            database,
            { ...key, kind: match.kind },
            pager.position,
            pager.rowsToRead,
          );
      const page = pager.page(
        rows,
        ({ id }) => id,
        (row) => row,
      );
      const body: Static<typeof ExplanationAnswer> = {
        id: key.id,
        kind: match.kind,
        other_kinds: matches.filter((other) => other !== match).map(({ kind }) => kind),
        status: isEvent ? null : match.status,
        findings: [
          ...(tenant.endpoints.length === 0 ? [NO_ENDPOINTS] : []),
          ...(isEvent ? [] : match.findings),
          ...(isEvent ? [] : findingsOfCatalogue(match.kind, await catalogue.current())),
        ],
        timeline: isEvent ? [showOrigin(match.event)] : match.trail.map(showReports),
        events: (await judgeEvents(database, tenant.ref, page.data)).map(showEvent),
        next_cursor: page.next_cursor,
      };
      return { status: 200, body };
    },
  }),
];
