export type RejectionReason =
  | "missing_secret"
  | "invalid_secret"
  | "parsed_body"
  | "missing_signature"
  | "missing_header"
  | "invalid_timestamp"
  | "wrong_signature"
  | "stale_timestamp"
  | "invalid_payload"
  | "unknown_version"
  | "id_mismatch";

/** Why a request was not accepted. The message never holds a secret or any text of the request. */
export class VerificationError extends Error {
  override readonly name = "VerificationError";
  readonly reason: RejectionReason;
  /** The message's two halves. */
  readonly fault: string;
  readonly remedy: string;

  constructor(reason: RejectionReason, fault: string, remedy: string) {
    super(`${fault} ${remedy}`);
    this.reason = reason;
    this.fault = fault;
    this.remedy = remedy;
  }
}
