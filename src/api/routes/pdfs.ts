import { MIB } from "../../base/sizes.js";
import { downloadOf, type PollingState, streamPdf } from "../../documents/pdf/download.js";
import { storePdf } from "../../documents/pdf/upload.js";
import { requireDocument } from "../../documents/reading.js";
import type { DocumentState } from "../../documents/rules/document.js";
import { type Answer, REPORTERS, RESULT_READERS, type Route, route } from "../route.js";
import { PdfBytes, PollingAnswer } from "../schemas/documents.js";
import { PdfQuery } from "../schemas/reports.js";
import { streamedBody } from "../streamed-body.js";
import { withOwnTenant } from "./own-tenant.js";

const MAX_PDF_BYTES = 100 * MIB;
const RETRY_AFTER_SECONDS = 2;
/** A cache must not keep a 410, which a new run can undo, or a PDF that is later erased. */
const NO_STORE = { "cache-control": "no-store" };

function notReady(state: PollingState, { details }: DocumentState): Answer {
  const refuse = (status: number, code: string, message: string): Answer => {
    return { status, headers: NO_STORE, body: { error: { code, message }, polling: { state } } };
  };
  if (state === "rejected") {
    return refuse(410, "document_rejected", details.reason || "The document was rejected.");
  }
  if (state === "confirmation_required") {
    return refuse(409, state, "Somebody must acknowledge the document before its PDF can be had.");
  }
  if (state === "unavailable") {
    return refuse(409, "pdf_unavailable", "The document has no PDF, and none is expected.");
  }
  return {
    status: 202,
    headers: { ...NO_STORE, "retry-after": RETRY_AFTER_SECONDS },
    body: { polling: { state, retry_after_seconds: RETRY_AFTER_SECONDS } },
  };
}

export const pdfRoutes: Route[] = [
  route({
    name: "uploadPdf",
    method: "PUT",
    path: "/tenants/{tenant}/documents/{id}/pdf",
    summary: "Store a document's PDF, of at most 100 MiB",
    description: "The old PDF stays in place until the new one is whole.",
    roles: REPORTERS,
    query: PdfQuery,
    streamedBody: PdfBytes,
    answers: { 204: null },
    async handle({ params, query: { run = 1 }, request }, services) {
      const body = streamedBody(request.raw, MAX_PDF_BYTES);
      await storePdf(services, { tenantId: params.tenant, documentId: params.id, run, body });
      return { status: 204 };
    },
  }),
  ...withOwnTenant(
    route({
      name: "downloadPdf",
      method: "GET",
      path: "/tenants/{tenant}/documents/{id}.pdf",
      summary: "Get a document's PDF",
      description:
        "An answer of 202, 409 or 410 has `polling.state`, which says why there is none.",
      roles: RESULT_READERS,
      answers: { 200: PdfBytes, 202: PollingAnswer },
      async handle({ params }, { directory, database }) {
        const key = { tenantRef: (await directory.require(params.tenant)).ref, id: params.id };
        const document = await requireDocument(database, key, { withData: false });
        const pdf = downloadOf(document);
        if (typeof pdf === "string") return notReady(pdf, document);
        const headers = {
          ...NO_STORE,
          "content-type": "application/pdf",
          "content-length": pdf.size,
          "content-disposition": `attachment; filename="${document.id}.pdf"`,
          "x-content-type-options": "nosniff",
        };
        return { status: 200, headers, body: streamPdf(database, key.tenantRef, pdf) };
      },
    }),
  ),
];
