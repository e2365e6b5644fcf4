import { Type } from "@sinclair/typebox";
import { LINK_TARGETS } from "../../catalogue/landing-events.js";
import { INGEST_SOURCES, TASK_ERROR_CODES, TASK_OUTCOMES } from "../../catalogue/task-events.js";
import { DOCUMENT_STATUSES } from "../../documents/rules/document.js";
import { TASK_STATUSES, WAITING_REASONS } from "../../documents/rules/task.js";
import { Label, PlatformId, TemplateGroupId, Time } from "./common.js";
import {
  CAPACITY,
  Closed,
  Flag,
  Maybe,
  NOT_HERE,
  OneOf,
  RawObject,
  Text,
  WholeNumber,
} from "./keywords.js";

const { Optional } = Type;

const Run = WholeNumber(1, "Numbers the passes through processing. The default is 1.");
const Count = WholeNumber(0);
const ShortText = Text(1024);
const LongText = Text(16_384);
const Person = Closed({ id: Label, email: Maybe(ShortText) });

export const ReportQuery = Closed({
  silent: Optional(Flag("Stores the report, and marks its events as sent.")),
});

export const PdfQuery = Closed({ run: Optional(Run), ...ReportQuery.properties });

export const DocumentInput = Closed(
  {
    status: OneOf(DOCUMENT_STATUSES),
    run: Optional(Run),
    revision: Optional(WholeNumber(0, "Numbers the corrections in a run. The default is 0.")),
    task_id: Maybe(PlatformId),
    file_name: Maybe(ShortText),
    page_start: Maybe(Count),
    page_end: Maybe(Count),
    page_count: Maybe(Count),
    template_id: Maybe(Label),
    template_group_id: Maybe(TemplateGroupId),
    extraction_data: Maybe(RawObject("Passed on exactly as it is written.")),
    value: Maybe(RawObject("Passed on exactly as it is written.")),
    customer_document_id: Maybe(ShortText),
    uploaded_by: Maybe(Person),
    confirmation_required: Optional(Flag()),
    pdf_expected: Optional(Flag()),
    reason: Maybe(LongText),
  },
  { [NOT_HERE]: { extracted_data: "Report it as extraction_data.", id: "It goes in the path." } },
);

export const TaskInput = Closed(
  {
    status: OneOf(TASK_STATUSES),
    run: Optional(Run),
    ingest_source: Maybe(OneOf(INGEST_SOURCES)),
    original_file: Optional(
      Closed({ name: Maybe(ShortText), content_type: Maybe(ShortText), page_count: Maybe(Count) }),
    ),
    created_at: Optional(Time),
    completed_at: Maybe(Time),
    outcome: Optional(OneOf(TASK_OUTCOMES)),
    error: Maybe(Closed({ code: Optional(OneOf(TASK_ERROR_CODES)), message: Maybe(LongText) })),
    waiting_for: Maybe(OneOf(WAITING_REASONS)),
    document_count: Optional(Count),
    documents: Optional(
      Type.Array(Closed({ id: PlatformId, ...DocumentInput.properties }), {
        maxItems: 5000,
        [CAPACITY]: "5,000 documents",
      }),
    ),
  },
  { [NOT_HERE]: { id: "It goes in the path." } },
);

export const ConfirmationInput = Closed({ acknowledged_by: Person, run: Optional(Run) });

const ProductInput = Closed({
  id: Label,
  title: ShortText,
  description: Optional(LongText),
  callouts: Optional(Type.Array(ShortText)),
  price_schedule: Optional(Type.Array(Closed({ label: ShortText, amount: ShortText }))),
  period_note: Maybe(ShortText),
  featured: Optional(Flag()),
});

export const LinkInput = Closed({
  target_type: OneOf(LINK_TARGETS),
  document_id: Maybe(PlatformId),
  bundle_id: Maybe(Label),
  landing_page_url: Maybe(LongText),
  add_on_products: Optional(Type.Array(ProductInput)),
});

export const OpenedInput = Closed({ user_agent: Maybe(LongText) });
export const ClickedInput = Closed({ ...OpenedInput.properties, add_on_product_id: Maybe(Label) });
