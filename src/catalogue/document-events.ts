import { type Static, Type } from "@sinclair/typebox";
import { anyObject, type EventType, eventType, oneOf, orNull } from "./event-type.js";
import { PersonalAutoValue } from "./personal-auto.js";

export const UserIdentity = Type.Object(
  { id: Type.String(), email: orNull(Type.String()) },
  { title: "UserIdentity" },
);

export const Confirmation = Type.Object(
  {
    state: oneOf(["not_required", "required", "received"]),
    acknowledged_at: orNull(Type.String({ format: "date-time" })),
    acknowledged_by: orNull(UserIdentity),
  },
  { title: "Confirmation" },
);

export const documentMembers = {
  customer_document_id: orNull(Type.String(), "The tenant's own id for the document."),
  uploaded_by: UserIdentity,
  confirmation: Confirmation,
  extracted_data: orNull(anyObject(), "The reported `extraction_data`, as it was written."),
  value: orNull(PersonalAutoValue, "The reported `value`, as it was written."),
  download_url: Type.Optional(
    Type.String({
      description:
        "Gives the PDF to an API key. Present if the document has or expects a PDF, is not rejected, and awaits no confirmation.",
    }),
  ),
};

const DocumentData = Type.Object(
  {
    document_id: Type.String(),
    run: Type.Integer({ description: "The document's pass through processing, from 1." }),
    revision: Type.Integer({ description: "Rises with each correction in a run, from 0." }),
    reason: Type.Optional(orNull(Type.String(), "Why it was rejected. Absent unless it was.")),
    ...documentMembers,
  },
  { title: "DocumentData" },
);

const USER = { id: "user_204", email: "ana@example.com" };
const UNACKNOWLEDGED = { acknowledged_at: null, acknowledged_by: null };

export const DOCUMENT_EXAMPLE = {
  customer_document_id: "claim-7731",
  uploaded_by: USER,
  confirmation: { state: "not_required", ...UNACKNOWLEDGED },
  extracted_data: { policy_number: "PA-449120", premium: 612 },
  value: null,
} as const;

const DOWNLOAD_URL = "https://hooks.example.com/api/v1/documents/doc_51a0.pdf";

function documentEvent(
  name: string,
  description: string,
  example: Partial<Static<typeof DocumentData>>,
): EventType {
  const identity = { document_id: "doc_51a0", run: 1, revision: 0 };
  return eventType(name, description, DocumentData, {
    ...identity,
    ...DOCUMENT_EXAMPLE,
    ...example,
  });
}

export const DOCUMENT_EVENTS: readonly EventType[] = [
  documentEvent("document.captured", "A document's data was extracted.", {
    value: {
      status: "READY",
      policies: [{ policyType: "PERSONAL_AUTO", policyNumber: "PA-449120", premiumCents: 61200 }],
    },
    download_url: DOWNLOAD_URL,
  }),
  documentEvent("document.approved", "A document was approved.", { download_url: DOWNLOAD_URL }),
  documentEvent("document.rejected", "A document was rejected, which ends its run.", {
    reason: "The scan is unreadable.",
    extracted_data: null,
  }),
  documentEvent("document.updated", "A settled document was corrected.", {
    revision: 1,
    download_url: DOWNLOAD_URL,
  }),
  documentEvent(
    "confirmation.required",
    "Somebody must acknowledge a document before its PDF can be fetched.",
    { confirmation: { state: "required", ...UNACKNOWLEDGED } },
  ),
  documentEvent("confirmation.received", "A document got its first acknowledgment.", {
    confirmation: {
      state: "received",
      acknowledged_at: "2027-03-02T10:02:17.000Z",
      acknowledged_by: USER,
    },
    download_url: DOWNLOAD_URL,
  }),
];
