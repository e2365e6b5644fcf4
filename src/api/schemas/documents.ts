import { Type } from "@sinclair/typebox";
import { Confirmation, UserIdentity } from "../../catalogue/document-events.js";
import { AddOnProduct, LINK_TARGETS } from "../../catalogue/landing-events.js";
import {
  INGEST_SOURCES,
  OriginalFile,
  TASK_OUTCOMES,
  TaskError,
  TaskResult,
} from "../../catalogue/task-events.js";
import { POLLING_STATES } from "../../documents/pdf/download.js";
import { DOCUMENT_STATUSES } from "../../documents/rules/document.js";
import { TASK_STATUSES, WAITING_REASONS } from "../../documents/rules/task.js";
import { PAGE_QUERY, PlatformId, TemplateGroups, Time, Uuid } from "./common.js";
import { Closed, EXPECTED, Nullable, OneOf, RawObject } from "./keywords.js";

const TextOrNull = Nullable(Type.String());
const CountOrNull = Nullable(Type.Integer());
const DataOrNull = Nullable(RawObject("Exactly as it was written."));

export const TaskAnswer = Closed(
  {
    id: PlatformId,
    status: OneOf(TASK_STATUSES, { description: "Only a report's answer says `split`." }),
    run: Type.Integer(),
    waiting_for: Nullable(OneOf(WAITING_REASONS)),
    outcome: Nullable(OneOf(TASK_OUTCOMES)),
    error: Nullable(TaskError),
    document_count: CountOrNull,
    ingest_source: Nullable(OneOf(INGEST_SOURCES)),
    created_at: Time,
    completed_at: Nullable(Time),
    original_file: OriginalFile,
  },
  { title: "Task" },
);

export const DocumentAnswer = Closed(
  {
    ...TaskResult.properties,
    status: OneOf(DOCUMENT_STATUSES),
    run: Type.Integer(),
    revision: Type.Integer(),
    task_id: Nullable(PlatformId),
    template_group_id: TextOrNull,
    customer_document_id: TextOrNull,
    uploaded_by: UserIdentity,
    confirmation: Confirmation,
    reason: TextOrNull,
    pdf_expected: Type.Boolean(),
    has_pdf: Type.Boolean(),
    extraction_data: DataOrNull,
    value: DataOrNull,
  },
  { title: "Document" },
);

const LinkAnswer = Closed(
  {
    id: PlatformId,
    target_type: OneOf(LINK_TARGETS),
    document_id: Nullable(PlatformId),
    bundle_id: TextOrNull,
    landing_page_url: TextOrNull,
    add_on_products: Type.Array(AddOnProduct),
  },
  { title: "Link" },
);

export const REPORTED = {
  applied: Type.Boolean({ description: "False if the report was behind." }),
  events: Type.Array(Closed({ id: Uuid, type: Type.String() }), {
    description: "The events that this report caused.",
  }),
};

export const ReportedTask = Closed(
  { ...TaskAnswer.properties, ...REPORTED },
  { title: "ReportedTask" },
);
export const ReportedDocument = Closed(
  { ...DocumentAnswer.properties, ...REPORTED },
  { title: "ReportedDocument" },
);
export const ReportedLink = Closed(
  { ...LinkAnswer.properties, ...REPORTED },
  { title: "ReportedLink" },
);

export const ResultsQuery = Closed({
  template_group_ids: Type.Optional(
    Type.String({
      description: "Separated by commas.",
      [EXPECTED]: "given once, with commas between the groups",
    }),
  ),
  ...PAGE_QUERY,
});

export const ResultFilter = Closed({ template_group_ids: TemplateGroups });
export const ResultPosition = Type.Tuple([Type.Integer(), PlatformId]);
export const ResultsAnswer = Closed({ documents: Type.Array(TaskResult), next_cursor: TextOrNull });

export const PdfBytes = Type.String({ contentMediaType: "application/pdf" });

export const PollingAnswer = Closed({
  polling: Closed({ state: OneOf(POLLING_STATES), retry_after_seconds: Type.Integer() }),
});
