export { InvalidProfile } from "../profiles/check/invalid-profile.js";
export type { Profile } from "../profiles/profile.js";
export { readProfile } from "../profiles/profile-file.js";
export { type RejectionReason, VerificationError } from "../profiles/rejection.js";
export type { RequestHeaders } from "../profiles/request-headers.js";
export type { RawBody, Secrets, VerifyOptions } from "../profiles/verify.js";
export type { Clock } from "./clock.js";
export { type Diagnosis, diagnose, type Finding, type SavedRequest } from "./diagnose.js";
export { DownloadError, type DownloadReason } from "./download-error.js";
export { downloadPdf } from "./download-pdf.js";
export type * from "./event-payloads.js";
export { type Fixture, type FixtureOptions, signedFixture } from "./fixture.js";
export {
  fastifyPlugin,
  fetchHandler,
  nodeHandler,
  nodeHandler as expressHandler,
} from "./handlers.js";
export type { Attempt } from "./inbox/attempt.js";
export type { PostgresDatabase, SqliteDatabase } from "./inbox/connection.js";
export { type Inbox, type InboxOptions, openInbox } from "./inbox/inbox.js";
export type { FailedEvent } from "./inbox/table.js";
export type { ApiAccess } from "./platform-api.js";
export type { HandlerOptions } from "./receive.js";
export type { Payloads, ReceivedEvent } from "./received-event.js";
export { taskDocuments } from "./task-documents.js";
export { verify } from "./verify.js";
