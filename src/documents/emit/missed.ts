import type { Endpoint } from "../../directory/endpoint.js";
import { requestBody } from "../../events/body.js";
import { parseJson, type RawShape } from "../../json/parse.js";
import { printJson, type RawJson } from "../../json/raw-json.js";
import type { Database } from "../../store/database.js";
import { type Member, membersQuery } from "../../store/documents/documents.js";
import { readSubjects, type Subject } from "../../store/documents/subjects.js";
import type { EventRow } from "../../store/events.js";
import { passes, templateGroupsOf, wantsSource } from "./filters.js";
import { MAX_BODY_BYTES } from "./results.js";
import type { PayloadUrls } from "./urls.js";

const AS_WRITTEN: RawShape = {
  task: "raw",
  documents: ["raw"],
  extracted_data: "raw",
  value: "raw",
};

/** The members of a stored event's data that decide what an endpoint gets of it. */
interface Content {
  task?: RawJson;
  result_mode?: "inline" | "reference";
  documents?: RawJson[];
  run?: number;
  download_url?: string;
}

export interface Audience {
  database: Database;
  urls: PayloadUrls;
  tenantId: string;
  endpoint: Endpoint;
}

/** The task's documents that are in the endpoint's groups today, as `results_url` would give them. */
function readChosen(
  { database, endpoint }: Audience,
  event: EventRow,
  filter: { fromRun?: number; limit: number },
): Promise<Member[]> {
  const task = { tenantRef: event.tenantRef, id: event.resourceId ?? "" };
  const templateGroups = templateGroupsOf(endpoint);
  return database.scan(membersQuery(task, { ...filter, templateGroups }));
}

function referenceTo(audience: Audience, event: EventRow, content: Content, count: number): Buffer {
  const { urls, tenantId, endpoint } = audience;
  urls.refuseDeadLink("results", tenantId, endpoint);
  return printJson({
    task: content.task,
    result_mode: "reference",
    document_count: count,
    results_url: urls.results(tenantId, event.resourceId ?? "", templateGroupsOf(endpoint)),
    run: content.run,
  });
}

function selectInline(
  audience: Audience,
  event: EventRow,
  content: Content,
  subjects: readonly Subject[],
): Buffer | undefined {
  const { endpoint, tenantId } = audience;
  const groups = templateGroupsOf(endpoint);
  const chosen = subjects.filter(
    ({ kind, facet }) => kind === "document" && passes(groups, facet ?? null),
  );
  const ids = new Set(chosen.map(({ id }) => id));
  const { documents: all = [] } = content;
  const documents = all.filter(({ bytes }) => ids.has(JSON.parse(bytes.toString()).id));
  if (groups.length > 0 && documents.length === 0) return undefined;
  const data = documents.length === all.length ? event.data : printJson({ ...content, documents });
  const body = requestBody(endpoint.profile, tenantId, { ...event, data, variant: 0 });
  if (body.length <= MAX_BODY_BYTES) return data;
  return referenceTo(audience, event, content, documents.length);
}

async function selectReference(
  audience: Audience,
  event: EventRow,
  content: Content,
): Promise<Buffer | undefined> {
  const { urls, tenantId, endpoint } = audience;
  if (templateGroupsOf(endpoint).length === 0) {
    urls.refuseDeadLink("results", tenantId, endpoint);
    return event.data;
  }
  const filter = { fromRun: content.run ?? 1, limit: Number.MAX_SAFE_INTEGER };
  const { length } = await readChosen(audience, event, filter);
  return length > 0 ? referenceTo(audience, event, content, length) : undefined;
}

/**
 * What the endpoint's filters give it of an event that it did not get, or nothing. The event's own
 * Buffer comes back if that is all of it.
 */
export async function missedData(audience: Audience, event: EventRow): Promise<Buffer | undefined> {
  const { database, urls, tenantId, endpoint } = audience;
  const subjects = await readSubjects(database, event.tenantRef, event.id);
  const facetOf = (kind: Subject["kind"]): string | null =>
    subjects.find((subject) => subject.kind === kind)?.facet ?? null;
  if (!wantsSource(endpoint, facetOf("task"))) return undefined;

  const content = parseJson(event.data, AS_WRITTEN) as Content;
  if (content.result_mode === "inline") return selectInline(audience, event, content, subjects);
  if (content.result_mode === "reference") return selectReference(audience, event, content);

  const groups = templateGroupsOf(endpoint);
  if (/^(task|extraction)\./.test(event.type)) {
    const isChosen = groups.length === 0 || (await readChosen(audience, event, { limit: 1 }))[0];
    return isChosen ? event.data : undefined;
  }
  if (!passes(groups, facetOf("document"))) return undefined;
  if (content.download_url) urls.refuseDeadLink("download", tenantId, endpoint);
  return event.data;
}
