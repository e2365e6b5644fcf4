import { Type } from "@sinclair/typebox";
import {
  Confirmation,
  DOCUMENT_EXAMPLE,
  documentMembers,
  UserIdentity,
} from "./document-events.js";
import { type EventType, eventType, oneOf, orNull } from "./event-type.js";

export const LINK_TARGETS = ["document", "bundle"] as const;

const Price = Type.Object({ label: Type.String(), amount: Type.String() }, { title: "Price" });

export const AddOnProduct = Type.Object(
  {
    id: Type.String(),
    title: Type.String(),
    description: Type.String(),
    callouts: Type.Array(Type.String()),
    price_schedule: Type.Array(Price),
    period_note: orNull(Type.String()),
    featured: Type.Boolean(),
  },
  { title: "AddOnProduct" },
);

const visit = {
  magic_link_id: Type.String({ description: "The link's id." }),
  target_type: oneOf(LINK_TARGETS),
  document_id: orNull(Type.String()),
  bundle_id: orNull(Type.String()),
  landing_page_url: orNull(Type.String()),
  user_agent: orNull(Type.String()),
};

const LandingClick = Type.Object(
  {
    ...visit,
    add_on_product_selected: Type.Boolean(),
    selected_add_on_product: orNull(AddOnProduct),
    ...documentMembers,
    customer_document_id: Type.Optional(documentMembers.customer_document_id),
    uploaded_by: Type.Optional(UserIdentity),
    confirmation: Type.Optional(Confirmation),
  },
  { title: "LandingClick" },
);

const VISIT = {
  magic_link_id: "link_93be",
  target_type: "document",
  document_id: "doc_51a0",
  bundle_id: null,
  landing_page_url: "https://app.example.com/l/93be",
  user_agent: "Mozilla/5.0",
} as const;

export const LANDING_EVENTS: readonly EventType[] = [
  eventType(
    "landing_page.opened",
    "A visitor opened a link's landing page.",
    Type.Object(visit, { title: "LandingVisit" }),
    VISIT,
  ),
  eventType(
    "landing_page.clicked",
    "A visitor took the action on a landing page. A document's link adds that document's members.",
    LandingClick,
    {
      ...VISIT,
      add_on_product_selected: true,
      selected_add_on_product: {
        id: "roadside",
        title: "Roadside help",
        description: "Towing and jump starts, day and night.",
        callouts: ["No excess"],
        price_schedule: [{ label: "Monthly", amount: "$4.50" }],
        period_note: null,
        featured: true,
      },
      ...DOCUMENT_EXAMPLE,
    },
  ),
];
