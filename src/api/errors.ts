import { randomUUID } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { FastifyError } from "fastify";
import type { Log } from "../base/log.js";
import { Refusal } from "../base/refusal.js";
import { StorageUnavailable } from "../store/database.js";
import type { Answer } from "./route.js";

const CLIENT_ERRORS: Record<string, Refusal> = {
  ERR_HTTP_REQUEST_TIMEOUT: new Refusal(408, "request_timeout", "The request came too slowly."),
  HPE_HEADER_OVERFLOW: new Refusal(431, "headers_too_large", "The URL and headers are too long."),
};
const MALFORMED = new Refusal(400, "malformed_request", "The request is not valid HTTP.");

export function refusalAnswer(refusal: Refusal): Answer {
  const { status, code, message, field, retryAfterSeconds } = refusal;
  const headers: Record<string, string | number> = {};
  if (retryAfterSeconds !== undefined) headers["retry-after"] = retryAfterSeconds;
  if (status === 401) headers["www-authenticate"] = "Bearer";
  return { status, headers, body: { error: { code, message, ...(field && { field }) } } };
}

export function toRefusal(error: unknown, requestId: string, log: Log): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof StorageUnavailable) {
    log.error({ request_id: requestId, cause: error.message }, "storage is unavailable");
    const message =
      "The database is away or its disk is full. Try again; an idempotency key makes that safe.";
    return new Refusal(503, "storage_unavailable", message, 1);
  }
  const { statusCode = 500 } = error as FastifyError;
  if (statusCode < 500) {
    return new Refusal(
      statusCode,
      "malformed_request",
      "The request's URL or framing is not valid.",
    );
  }
  log.error({ request_id: requestId, err: error }, "request failed");
  const message = `Waybill failed to handle this. Its log has the cause, under the request id ${requestId}.`;
  return new Refusal(500, "internal_error", message);
}

/** Answers, in the API's own form, a request that Node could not read. */
export function answerClientError(error: NodeJS.ErrnoException, socket: Socket, log: Log): void {
  if (error.code === "ECONNRESET" || !socket.writable) return void socket.destroy();
  const refusal = CLIENT_ERRORS[error.code ?? ""] ?? MALFORMED;
  const requestId = randomUUID();
  const body = JSON.stringify(refusalAnswer(refusal).body);
  log.info({ request_id: requestId, status: refusal.status }, "request");
  const head = [
    `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}`,
    "content-type: application/json; charset=utf-8",
    `content-length: ${body.length}`,
    `x-request-id: ${requestId}`,
    "connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}
