export const OUTCOMES = [
  "succeeded",
  "http_error",
  "redirect",
  "timeout",
  "dns_failed",
  "connection_failed",
  "tls_failed",
  "destination_refused",
] as const;

export type Outcome = (typeof OUTCOMES)[number];

export interface SendResult {
  outcome: Outcome;
  statusCode: number | null;
  /** Why no status arrived. It holds no path, query or header value. */
  errorMessage: string | null;
  /** The start of the answer's body, not yet redacted. Null when no status arrived. */
  responseBody: Buffer | null;
  retryAfter: string | null;
}

export function noAnswer(outcome: Outcome, errorMessage: string): SendResult {
  return { outcome, statusCode: null, errorMessage, responseBody: null, retryAfter: null };
}

export function outcomeOfStatus(statusCode: number): Outcome {
  if (statusCode < 300) return "succeeded";
  return statusCode < 400 ? "redirect" : "http_error";
}
