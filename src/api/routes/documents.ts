import { requireDocument } from "../../documents/reading.js";
import { erase } from "../../documents/removal/remove.js";
import { confirmationChange, documentChange } from "../../documents/reports/changes.js";
import type { Reported } from "../../documents/reports/reports.js";
import { type DocumentState, templateGroupOf } from "../../documents/rules/document.js";
import type { DocumentTransition } from "../../documents/rules/document-rules.js";
import { confirmationView, resultView, uploaderView } from "../../documents/views.js";
import { checkedDocument, MAX_DOCUMENT_BYTES } from "../checked-reports.js";
import { type Answer, OPERATOR, REPORTERS, RESULT_READERS, type Route, route } from "../route.js";
import { DocumentAnswer, ReportedDocument } from "../schemas/documents.js";
import { ConfirmationInput, DocumentInput, ReportQuery } from "../schemas/reports.js";
import { withOwnTenant } from "./own-tenant.js";

const ONE = "/tenants/{tenant}/documents/{id}";

/** Assigns, since spreading an object and then adding members is many times slower. */
function showDocument(document: DocumentState): object {
  const { status, run, revision, details, data } = document;
  return Object.assign(resultView(document), {
    status,
    run,
    revision,
    task_id: document.taskId,
    template_group_id: templateGroupOf(document),
    customer_document_id: details.customer_document_id,
    uploaded_by: uploaderView(document),
    confirmation: confirmationView(document),
    reason: details.reason,
    pdf_expected: document.pdfExpected,
    has_pdf: document.pdf !== null,
    extraction_data: data.extraction_data,
    value: data.value,
  });
}

function answerOf({ result, events }: Reported<DocumentTransition>): Answer {
  const body = Object.assign(showDocument(result.state), { applied: result.applied, events });
  return { status: 200, body };
}

export const documentRoutes: Route[] = [
  route({
    name: "reportDocument",
    method: "PUT",
    path: ONE,
    summary: "Report a document's state",
    description: "A document needs no task, and may be reported before its task is.",
    roles: REPORTERS,
    query: ReportQuery,
    body: DocumentInput,
    maxBodyBytes: MAX_DOCUMENT_BYTES,
    answers: { 200: ReportedDocument },
    async handle({ params, query, body }, { reports }) {
      const change = documentChange(params.id, checkedDocument(body));
      return answerOf(await reports.submit(params.tenant, change, query.silent));
    },
  }),
  route({
    name: "confirmDocument",
    method: "POST",
    path: `${ONE}/confirmation`,
    summary: "Report that somebody acknowledged a document",
    roles: REPORTERS,
    query: ReportQuery,
    body: ConfirmationInput,
    answers: { 200: ReportedDocument },
    async handle({ params, query, body }, { reports }) {
      const change = confirmationChange(params.id, body.run ?? 1, body.acknowledged_by);
      return answerOf(await reports.submit(params.tenant, change, query.silent));
    },
  }),
  route({
    name: "eraseDocument",
    method: "DELETE",
    path: ONE,
    summary: "Erase a document",
    description: "Its PDF and links go too, and every event with its data. Later reports get 410.",
    roles: OPERATOR,
    answers: { 204: null },
    async handle({ params }, services) {
      await erase(services, params.tenant, { kind: "document", id: params.id });
      return { status: 204 };
    },
  }),
  ...withOwnTenant(
    route({
      name: "getDocument",
      method: "GET",
      path: ONE,
      summary: "Get a document's current state",
      roles: RESULT_READERS,
      answers: { 200: DocumentAnswer },
      async handle({ params }, { directory, database }) {
        const key = { tenantRef: (await directory.require(params.tenant)).ref, id: params.id };
        const document = await requireDocument(database, key, { withData: true });
        return { status: 200, body: showDocument(document) };
      },
    }),
  ),
];
