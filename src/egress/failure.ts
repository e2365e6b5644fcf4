import { noAnswer, type Outcome, type SendResult } from "./outcome.js";

/** Why a request got no status. */
export class Failure extends Error {
  constructor(
    readonly outcome: Outcome,
    message: string,
  ) {
    super(message);
  }
}

export const TIMED_OUT = new Failure("timeout", "Request timed out");
export const CLOSED = new Failure("connection_failed", "Waybill stopped before the answer arrived");

// Messages are made from codes alone: a library's text may quote the request or the answer.
const CAUSES: Record<string, string> = {
  ENOTFOUND: "the name does not exist",
  ENODATA: "the name has no address",
  ESERVFAIL: "the name server failed",
  ETIMEOUT: "the name server did not answer",
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the receiver reset the connection",
  EPIPE: "the receiver closed the connection",
  ETIMEDOUT: "the host did not answer",
  EHOSTUNREACH: "there is no route to the host",
  ENETUNREACH: "there is no route to the network",
  EMFILE: "Waybill has reached its limit of open files",
  UND_ERR_SOCKET: "the receiver closed the connection",
  UND_ERR_HEADERS_OVERFLOW: "the answer's headers are too large",
  UND_ERR_INVALID_ARG: "a header cannot be carried by HTTP",
  CERT_HAS_EXPIRED: "the certificate has expired",
  CERT_NOT_YET_VALID: "the certificate is not valid yet",
  DEPTH_ZERO_SELF_SIGNED_CERT: "the certificate is self-signed",
  SELF_SIGNED_CERT_IN_CHAIN: "the certificate comes from an unknown authority",
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: "the certificate comes from an unknown authority",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE:
    "the certificate comes from an unknown authority, or its chain is incomplete",
  ERR_TLS_CERT_ALTNAME_INVALID: "the certificate is for another name",
  ERR_SSL_WRONG_VERSION_NUMBER: "the port does not speak TLS",
  ERR_SSL_PACKET_LENGTH_TOO_LONG: "the port does not speak TLS",
  ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION: "the receiver does not offer TLS 1.2 or later",
  ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED: "the receiver requires a client certificate",
};

export function errorCode(error: unknown): string {
  const code = error instanceof Error && "code" in error ? error.code : undefined;
  return typeof code === "string" ? code : "UNKNOWN";
}

export function failureFrom(outcome: Outcome, step: string, error: unknown): Failure {
  const code = errorCode(error);
  const cause = CAUSES[code];
  return new Failure(outcome, cause ? `${step}: ${cause} (${code})` : `${step} (${code})`);
}

export function resultOf({ outcome, message }: Failure): SendResult {
  return noAnswer(outcome, message);
}
