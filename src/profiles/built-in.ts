import { checkProfile } from "./check/check-profile.js";
import { DAY, DEFAULTS, EVERY_FAILURE, HOUR, MINUTE } from "./defaults.js";
import { perProfile } from "./per-profile.js";
import type { Profile } from "./profile.js";

const PASSING_FAILURES = ["408", "409", "425", "429", "5xx"];

const standard: Profile = {
  ...DEFAULTS,
  name: "standard",
  secret: { prefix: "whsec_", encoding: "base64", key: "decoded", minLength: 24, maxLength: 64 },
  signedText: "{event_id}.{timestamp}.{body}",
  signature: { header: "webhook-signature", separator: " ", prefix: "v1,", encoding: "base64" },
  headers: { "webhook-id": "{event_id}", "webhook-timestamp": "{timestamp}" },
  headerFamilies: ["Webhook-"],
  envelope: {
    members: {
      id: "{event_id}",
      type: "{event_type}",
      timestamp: "{created_at}",
      tenant_id: "{tenant_id}",
      resource_id: "{resource_id}",
      data: "{data}",
    },
  },
  statuses: { retry: EVERY_FAILURE, disable: ["410"] },
  defaultOverlapSeconds: DAY,
};

const suparse: Profile = {
  name: "suparse",
  secret: {
    prefix: "whsec_",
    encoding: "base64url-unpadded",
    key: "decoded",
    minLength: 32,
    maxLength: 32,
  },
  signedText: "{timestamp}.{delivery_id}.{body}",
  signature: { header: "X-Suparse-Signature", separator: ",", prefix: "v1=", encoding: "hex" },
  headers: { "X-Suparse-Timestamp": "{timestamp}", "X-Suparse-Delivery-Id": "{delivery_id}" },
  headerFamilies: ["X-Suparse-"],
  envelope: {
    members: {
      webhook_version: "1",
      id: "{event_id}",
      type: "{event_type}",
      created_at: "{created_at}",
      team_id: "{tenant_id}",
      data: "{data}",
    },
    versionMember: "webhook_version",
  },
  defaultEventTypes: ["task.completed", "task.failed"],
  testEvent: {
    type: "endpoint.test",
    data: {
      test: true,
      task: { id: "00000000-0000-4000-8000-000000000001", status: "completed" },
      result_mode: "inline",
      documents: [
        {
          id: "00000000-0000-4000-8000-000000000002",
          file_name: "sample-invoice.pdf",
          page_start: 1,
          page_end: 1,
          page_count: 1,
          template_id: "00000000-0000-4000-8000-000000000003",
          extraction_data: { invoice_number: "SAMPLE-100", total: 42.5 },
        },
      ],
    },
  },
  timeoutSeconds: 30,
  retrySchedule: [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 2 * DAY],
  statuses: { retry: PASSING_FAILURES, disable: [] },
  defaultOverlapSeconds: null,
  editCancelsPending: true,
  allowsUnsigned: false,
  urlRules: {},
};

const pdfscribe: Profile = {
  name: "pdfscribe",
  secret: { prefix: "", encoding: "base64-unpadded", key: "decoded", minLength: 24, maxLength: 64 },
  signedText: "{event_id}.{timestamp}.{body}",
  signature: {
    header: "PDFScribe-Signature",
    separator: ",",
    timestampPrefix: "t=",
    prefix: "v1=",
    encoding: "hex",
  },
  headers: { "PDFScribe-Event-ID": "{event_id}", "PDFScribe-Key-Version": "{key_version}" },
  headerFamilies: ["PDFScribe-"],
  envelope: {
    members: {
      id: "{event_id}",
      type: "{event_type}",
      version: 1,
      resource_id: "{resource_id}",
      created_at: "{created_at}",
      data: "{data}",
    },
    versionMember: "version",
    idMatchesHeader: true,
  },
  defaultEventTypes: [
    "extraction.queued",
    "extraction.processing",
    "extraction.succeeded",
    "extraction.partially_succeeded",
    "extraction.failed",
    "extraction.cancelled",
    "credit.threshold_reached",
    "credit.exhausted",
  ],
  testEvent: { type: "webhook.test", data: { test: true } },
  timeoutSeconds: 15,
  retrySchedule: [10, MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 6 * HOUR, 12 * HOUR],
  statuses: { retry: PASSING_FAILURES, disable: [] },
  defaultOverlapSeconds: null,
  editCancelsPending: false,
  allowsUnsigned: false,
  urlRules: { port: 443, noIpLiteral: true, noQuery: true },
};

const plainterms: Profile = {
  name: "plainterms",
  secret: { prefix: "whsec_", encoding: "hex", key: "text", minLength: 16, maxLength: 512 },
  signedText: "{timestamp}.{body}",
  signature: {
    header: "Webhook-Signature",
    separator: ",",
    timestampPrefix: "t=",
    prefix: "v1=",
    encoding: "hex",
  },
  headers: { "Webhook-Id": "{event_id}", "Webhook-Timestamp": "{timestamp}" },
  headerFamilies: ["Webhook-"],
  envelope: {
    members: {
      event: "{event_type}",
      event_id: "{event_id}",
      timestamp: "{created_at}",
      organization_id: "{tenant_id}",
      data: "{data}",
    },
    flattensBuiltInEvents: true,
  },
  defaultEventTypes: [
    "document.captured",
    "document.approved",
    "confirmation.required",
    "confirmation.received",
    "document.rejected",
    "landing_page.opened",
    "landing_page.clicked",
  ],
  testEvent: { type: "endpoint.test", data: { test: true } },
  timeoutSeconds: 10,
  retrySchedule: [5, 30, 5 * MINUTE, 30 * MINUTE, 2 * HOUR],
  statuses: { retry: EVERY_FAILURE, disable: [] },
  defaultOverlapSeconds: null,
  editCancelsPending: false,
  allowsUnsigned: true,
  urlRules: {},
};

export const BUILT_IN_PROFILES: ReadonlyMap<string, Profile> = new Map(
  [standard, suparse, pdfscribe, plainterms].map((profile) => [profile.name, profile]),
);

const checked = perProfile(checkProfile);

/** The profile that a caller means: a built-in name, or a profile, which is checked on first use. */
export function resolveProfile(profile: string | Profile): Profile {
  if (typeof profile === "object" && profile !== null) {
    return BUILT_IN_PROFILES.get(profile.name) === profile ? profile : checked(profile);
  }
  const found = BUILT_IN_PROFILES.get(profile);
  if (found) return found;
  const names = [...BUILT_IN_PROFILES.keys()].join(", ");
  throw new TypeError(
    `There is no profile ${JSON.stringify(profile)}. Use one of ${names}. For a platform's own, pass readProfile(FILE).`,
  );
}
