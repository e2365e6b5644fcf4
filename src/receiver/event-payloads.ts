// Generated from src/catalogue/ by `npm run generate`. Do not edit.

/** The data of each built-in event, by its name. */
export interface EventData {
  /** A task succeeded, wholly or in part. Its results are inline, or behind a URL where the request would pass 1 MiB. */
  "task.completed": InlineResults | ReferencedResults;
  /** A task failed. */
  "task.failed": TaskFailure;
  /** A task that had been decided ran again, and succeeded or failed. */
  "task.reprocessed": ReprocessedInlineResults | ReprocessedReferencedResults | ReprocessedFailure;
  /** A task is waiting for its turn. */
  "extraction.queued": ExtractionData;
  /** Work on a task began. */
  "extraction.processing": ExtractionData;
  /** A task succeeded. */
  "extraction.succeeded": ExtractionData;
  /** A task ended with only some of its documents extracted. */
  "extraction.partially_succeeded": ExtractionData;
  /** A task failed. */
  "extraction.failed": ExtractionData;
  /** A task was cancelled. */
  "extraction.cancelled": ExtractionData;
  /** A document's data was extracted. */
  "document.captured": DocumentData;
  /** A document was approved. */
  "document.approved": DocumentData;
  /** A document was rejected, which ends its run. */
  "document.rejected": DocumentData;
  /** A settled document was corrected. */
  "document.updated": DocumentData;
  /** Somebody must acknowledge a document before its PDF can be fetched. */
  "confirmation.required": DocumentData;
  /** A document got its first acknowledgment. */
  "confirmation.received": DocumentData;
  /** A visitor opened a link's landing page. */
  "landing_page.opened": LandingVisit;
  /** A visitor took the action on a landing page. A document's link adds that document's members. */
  "landing_page.clicked": LandingClick;
  /** The credits consumed reached a warning threshold. Sent once for each cycle and threshold. */
  "credit.threshold_reached": CreditData;
  /** A cycle's credits ran out. Sent once a cycle. */
  "credit.exhausted": CreditData;
  /** Somebody asked for a test of the endpoint. In the `suparse` profile it holds a sample task. */
  "endpoint.test": EndpointTest;
  /** Somebody asked for a test of an endpoint that has the `pdfscribe` profile. */
  "webhook.test": WebhookTest;
  /** For the operator: an endpoint's deliveries keep failing. */
  "waybill.endpoint.failing": EndpointFailing;
  /** For the operator: an endpoint that was failing has acknowledged a request. */
  "waybill.endpoint.recovered": EndpointRecovered;
  /** For the operator: Waybill disabled an endpoint. */
  "waybill.endpoint.disabled": EndpointDisabled;
  /** For the operator: a delivery, other than a test, has failed and gets no more attempts. */
  "waybill.delivery.failed": DeliveryFailed;
  /** For the operator: an event from `waybill.publish` was refused after its commit, and is kept as rejected. */
  "waybill.outbox.rejected": OutboxRejected;
}

export interface InlineResults {
  task: CompletedTask;
  result_mode: "inline";
  /** By `page_start`, then by `id`. */
  documents: TaskResult[];
}

export interface CompletedTask {
  id: string;
  /** Also for a partial success. */
  status: "completed";
  outcome: "extracted" | "no_matching_documents";
  ingest_source: "upload" | "email" | null;
  created_at: string;
  completed_at: string;
  original_file: OriginalFile;
}

export interface OriginalFile {
  /** The task's id, if no name was reported. */
  name: string;
  content_type: string | null;
  page_count: number | null;
}

export interface TaskResult {
  id: string;
  /** The document's id, if no name was reported. */
  file_name: string;
  page_start: number | null;
  page_end: number | null;
  page_count: number | null;
  template_id: string | null;
  /** As the platform wrote it, or else `{}`. */
  extraction_data: Record<string, unknown>;
}

export interface ReferencedResults {
  task: CompletedTask;
  result_mode: "reference";
  /** How many results pass the endpoint's filter. */
  document_count: number;
  /** Gives the results in pages, to an API key. */
  results_url: string;
}

export interface TaskFailure {
  task: FailedTask;
  error: TaskError;
}

export interface FailedTask {
  id: string;
  status: "failed";
  ingest_source: "upload" | "email" | null;
  created_at: string;
  completed_at: string;
  original_file: OriginalFile;
}

export interface TaskError {
  code: "processing_failed" | "insufficient_credits";
  message: string;
}

export interface ReprocessedInlineResults {
  task: CompletedTask;
  result_mode: "inline";
  /** By `page_start`, then by `id`. */
  documents: TaskResult[];
  /** The pass through processing that was decided. */
  run: number;
}

export interface ReprocessedReferencedResults {
  task: CompletedTask;
  result_mode: "reference";
  /** How many results pass the endpoint's filter. */
  document_count: number;
  /** Gives the results in pages, to an API key. */
  results_url: string;
  /** The pass through processing that was decided. */
  run: number;
}

export interface ReprocessedFailure {
  task: FailedTask;
  error: TaskError;
  /** The pass through processing that was decided. */
  run: number;
}

export interface ExtractionData {
  task_id: string;
  status: "queued" | "processing" | "succeeded" | "partially_succeeded" | "failed" | "cancelled";
  /** The task's documents, rejected ones included. Null until the count is known. */
  document_count: number | null;
  /** Null unless the task failed. */
  error: TaskError | null;
}

export interface DocumentData {
  document_id: string;
  /** The document's pass through processing, from 1. */
  run: number;
  /** Rises with each correction in a run, from 0. */
  revision: number;
  /** Why it was rejected. Absent unless it was. */
  reason?: string | null;
  /** The tenant's own id for the document. */
  customer_document_id: string | null;
  uploaded_by: UserIdentity;
  confirmation: Confirmation;
  /** The reported `extraction_data`, as it was written. */
  extracted_data: Record<string, unknown> | null;
  /** The reported `value`, as it was written. */
  value: PersonalAutoValue | null;
  /** Gives the PDF to an API key. Present if the document has or expects a PDF, is not rejected, and awaits no confirmation. */
  download_url?: string;
}

export interface UserIdentity {
  id: string;
  email: string | null;
}

export interface Confirmation {
  state: "not_required" | "required" | "received";
  acknowledged_at: string | null;
  acknowledged_by: UserIdentity | null;
}

export interface PersonalAutoValue {
  status: "READY";
  issuerId?: string;
  issuerName?: string;
  policies: AutoPolicy[];
}

export interface AutoPolicy {
  policyType: "PERSONAL_AUTO";
  id?: string;
  issuer?: string;
  policyNumber?: string;
  issueDate?: string;
  renewalDate?: string;
  effectiveDate?: string;
  expirationDate?: string;
  policyTermMonths?: number;
  paymentScheduleMonths?: number;
  numberOfPayments?: number;
  premiumCents?: number;
  policyHolder?: PolicyHolder;
  operators?: AutoOperator[];
  vehicles?: AutoVehicle[];
  discounts?: AutoDiscount[];
}

export interface PolicyHolder {
  name?: PersonName;
  address?: PostalAddress;
}

export interface PersonName {
  firstName?: string;
  middleName?: string;
  lastName?: string;
}

export interface PostalAddress {
  number?: string;
  prefix?: string;
  street?: string;
  type?: string;
  suffix?: string;
  sec_unit_type?: string;
  sec_unit_num?: string;
  city?: string;
  state?: string;
  zip?: string;
  plus4?: string;
}

export interface AutoOperator {
  name?: PersonName;
  gender?: string;
  maritalStatus?: string;
  relationship?: string;
  birthday?: string;
  addressRaw?: string;
  address?: PostalAddress;
  isPrimary?: boolean;
}

export interface AutoVehicle {
  year?: string;
  vin?: string;
  make?: string;
  model?: string;
  use?: string;
  garagingLocationRaw?: string;
  premiumCents?: number;
  discountTotalCents?: number;
  type?: string | null;
  driver?: PersonName;
  garagingLocation?: PostalAddress;
  discounts?: AutoDiscount[];
  coverages?: AutoCoverage[];
}

export interface AutoDiscount {
  name?: string;
  rawName?: string;
  discountCents?: number;
}

export interface AutoCoverage {
  name?: string;
  isDeclined?: boolean;
  premiumCents?: number;
  deductibleCents?: number;
  glassDeductibleCents?: number;
  perPersonLimitCents?: number;
  perAccidentLimitCents?: number;
  perDayLimitCents?: number;
  perWeekLimitCents?: number;
  perMonthLimitCents?: number;
}

export interface LandingVisit {
  /** The link's id. */
  magic_link_id: string;
  target_type: "document" | "bundle";
  document_id: string | null;
  bundle_id: string | null;
  landing_page_url: string | null;
  user_agent: string | null;
}

export interface LandingClick {
  /** The link's id. */
  magic_link_id: string;
  target_type: "document" | "bundle";
  document_id: string | null;
  bundle_id: string | null;
  landing_page_url: string | null;
  user_agent: string | null;
  add_on_product_selected: boolean;
  selected_add_on_product: AddOnProduct | null;
  /** The tenant's own id for the document. */
  customer_document_id?: string | null;
  uploaded_by?: UserIdentity;
  confirmation?: Confirmation;
  /** The reported `extraction_data`, as it was written. */
  extracted_data: Record<string, unknown> | null;
  /** The reported `value`, as it was written. */
  value: PersonalAutoValue | null;
  /** Gives the PDF to an API key. Present if the document has or expects a PDF, is not rejected, and awaits no confirmation. */
  download_url?: string;
}

export interface AddOnProduct {
  id: string;
  title: string;
  description: string;
  callouts: string[];
  price_schedule: Price[];
  period_note: string | null;
  featured: boolean;
}

export interface Price {
  label: string;
  amount: string;
}

export interface CreditData {
  cycle_id: string;
  granted: number;
  consumed: number;
  /** The threshold reached; 100 for exhaustion. */
  threshold_percent: number;
}

export interface EndpointTest {
  test: true;
  task?: SampleTask;
  result_mode?: "inline";
  documents?: TaskResult[];
}

export interface SampleTask {
  id: string;
  status: "completed";
}

export interface WebhookTest {
  test: true;
}

export interface EndpointFailing {
  tenant_id: string;
  endpoint_id: string;
  /** The first failure since the last success. */
  failing_since: string;
  /** Of the last attempt, such as `timeout`. */
  outcome: string;
  status_code: number | null;
}

export interface EndpointRecovered {
  tenant_id: string;
  endpoint_id: string;
  /** The first failure since the last success. */
  failing_since: string;
}

export interface EndpointDisabled {
  tenant_id: string;
  endpoint_id: string;
  /** It failed for too long, or it answered 410. */
  reason: "failing" | "gone";
}

export interface DeliveryFailed {
  tenant_id: string;
  endpoint_id: string;
  delivery_id: string;
  failed_event_id: string;
  failed_event_type: string;
  attempt_count: number;
  /** Of the last attempt, such as `timeout`. */
  outcome: string;
  status_code: number | null;
}

export interface OutboxRejected {
  tenant_id: string;
  rejected_event_id: string;
  rejected_event_type: string;
  /** The error's code, such as `schema_violation`. */
  code: string;
}
