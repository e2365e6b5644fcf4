import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/documents.js";
import type * as reports from "../../api/schemas/reports.js";
import { MINUTE } from "../../base/clock.js";
import { path } from "../address.js";
import { type ReportOptions, tenantOrOwn } from "../reporting.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { JsonInput, JsonObject } from "../types.js";

export type DocumentInput = Omit<Static<typeof reports.DocumentInput>, DataMember> &
  Partial<Record<DataMember, JsonInput | null>>;
export type ConfirmationInput = Static<typeof reports.ConfirmationInput>;
export type Document = Omit<Static<typeof schemas.DocumentAnswer>, DataMember> & DocumentData;
export type ReportedDocument = Omit<Static<typeof schemas.ReportedDocument>, DataMember> &
  DocumentData;
export type PdfOptions = CallOptions & Static<typeof reports.PdfQuery>;
export type PdfDownload =
  | { pdf: Uint8Array; polling?: undefined }
  | ({ pdf?: undefined } & Static<typeof schemas.PollingAnswer>);

type DataMember = "extraction_data" | "value";

/** Each `raw_` member is the JSON text of its namesake, exactly as it was written. */
type DocumentData = Record<DataMember, JsonObject | null> & {
  raw_extraction_data: string;
  raw_value: string;
};

const DOCUMENT = { extraction_data: "raw", value: "raw" } as const;
const PDF_EXTRA_MS = 10 * MINUTE;

export class Documents extends Resource {
  async report(
    tenant: string,
    id: string,
    body: DocumentInput,
    options?: ReportOptions,
  ): Promise<ReportedDocument> {
    return this.transport.json(
      {
        method: "PUT",
        path: path`/tenants/${tenant}/documents/${id}`,
        query: { silent: options?.silent },
        body,
        repeatable: true,
        rawInBody: DOCUMENT,
        rawInAnswer: DOCUMENT,
      },
      options,
    );
  }

  async confirm(
    tenant: string,
    id: string,
    body: ConfirmationInput,
    options?: ReportOptions,
  ): Promise<ReportedDocument> {
    return this.transport.json(
      {
        method: "POST",
        path: path`/tenants/${tenant}/documents/${id}/confirmation`,
        query: { silent: options?.silent },
        body,
        repeatable: true,
        rawInAnswer: DOCUMENT,
      },
      options,
    );
  }

  async get(tenant: string | null, id: string, options?: CallOptions): Promise<Document> {
    return this.transport.json(
      { method: "GET", path: tenantOrOwn(tenant) + path`/documents/${id}`, rawInAnswer: DOCUMENT },
      options,
    );
  }

  /** Erases it, with its PDF, its links and every event that carries its data. */
  async delete(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.transport.json(
      { method: "DELETE", path: path`/tenants/${tenant}/documents/${id}` },
      options,
    );
  }

  /** A `Blob` from `fs.openAsBlob` is streamed from its file. */
  async uploadPdf(
    tenant: string,
    id: string,
    pdf: Blob | Uint8Array,
    options?: PdfOptions,
  ): Promise<void> {
    return this.transport.json(
      {
        method: "PUT",
        path: path`/tenants/${tenant}/documents/${id}/pdf`,
        query: { run: options?.run, silent: options?.silent },
        headers: { "content-type": "application/pdf" },
        body: pdf instanceof Blob ? pdf : new Blob([pdf as Uint8Array<ArrayBuffer>]),
        extraMs: PDF_EXTRA_MS,
        repeatable: true,
      },
      options,
    );
  }

  /** Gives `polling` in place of `pdf` while the PDF is still being made. */
  async downloadPdf(
    tenant: string | null,
    id: string,
    options?: CallOptions,
  ): Promise<PdfDownload> {
    const answer = await this.transport.send(
      {
        method: "GET",
        path: tenantOrOwn(tenant) + path`/documents/${id}.pdf`,
        extraMs: PDF_EXTRA_MS,
      },
      options,
    );
    return answer.response.status === 202 ? answer.json() : { pdf: answer.bytes };
  }
}
