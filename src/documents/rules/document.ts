import type { RawJson } from "../../json/raw-json.js";

export const DOCUMENT_STATUSES = ["processing", "captured", "approved", "rejected"] as const;
export type DocumentStatus = (typeof DOCUMENT_STATUSES)[number];

export type DocumentEvent =
  | `document.${"captured" | "approved" | "rejected" | "updated"}`
  | `confirmation.${"required" | "received"}`;

export interface Person {
  readonly id: string;
  readonly email?: string | null;
}

/** What a report says about a document, under the report's own names. */
export interface DocumentDetails {
  readonly file_name: string | null;
  readonly page_start: number | null;
  readonly page_end: number | null;
  readonly page_count: number | null;
  readonly template_id: string | null;
  readonly template_group_id: string | null;
  readonly customer_document_id: string | null;
  readonly uploaded_by: Person | null;
  readonly reason: string | null;
}

export interface DocumentData {
  readonly extraction_data: RawJson | null;
  readonly value: RawJson | null;
}

export interface DocumentReport extends Partial<DocumentDetails>, Partial<DocumentData> {
  readonly status: DocumentStatus;
  readonly run?: number;
  readonly revision?: number;
  readonly task_id?: string | null;
  readonly confirmation_required?: boolean;
  readonly pdf_expected?: boolean;
}

export interface Pdf {
  readonly id: string;
  readonly size: number;
}

export interface DocumentState {
  readonly id: string;
  readonly taskId: string | null;
  readonly run: number;
  readonly revision: number;
  readonly status: DocumentStatus;
  readonly details: DocumentDetails;
  readonly data: DocumentData;
  /** `carried_over` from an earlier run: in force, but this run may still drop it. */
  readonly requirement: "none" | "carried_over" | "announced";
  readonly acknowledgment: { readonly at: number; readonly by: Person } | null;
  readonly pdfExpected: boolean;
  readonly pdf: Pdf | null;
}

const NO_DATA: DocumentData = { extraction_data: null, value: null };

const NO_DETAILS: DocumentDetails = {
  file_name: null,
  page_start: null,
  page_end: null,
  page_count: null,
  template_id: null,
  template_group_id: null,
  customer_document_id: null,
  uploaded_by: null,
  reason: null,
};

export function newDocument(id: string): DocumentState {
  return {
    id,
    taskId: null,
    run: 1,
    revision: 0,
    status: "processing",
    details: NO_DETAILS,
    data: NO_DATA,
    requirement: "none",
    acknowledgment: null,
    pdfExpected: false,
    pdf: null,
  };
}

/** The document at the start of a higher run, or as it is. */
export function inRun(document: DocumentState, run: number): DocumentState {
  if (run <= document.run) return document;
  return {
    ...newDocument(document.id),
    run,
    taskId: document.taskId,
    details: { ...document.details, reason: null },
    requirement: document.requirement === "none" ? "none" : "carried_over",
    pdfExpected: document.pdfExpected,
  };
}

export function templateGroupOf({ details }: DocumentState): string | null {
  return details.template_group_id ?? details.template_id;
}

export function hasResult({ status }: { readonly status: DocumentStatus }): boolean {
  return status === "captured" || status === "approved";
}

export function awaitsConfirmation(document: DocumentState): boolean {
  return document.requirement !== "none" && document.acknowledgment === null;
}

export function offersDownload(document: DocumentState): boolean {
  const hasOrExpectsPdf = document.pdf !== null || document.pdfExpected;
  return hasOrExpectsPdf && document.status !== "rejected" && !awaitsConfirmation(document);
}
