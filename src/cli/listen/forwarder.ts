import { SECOND, systemClock } from "../../base/clock.js";
import { SetupError } from "../../base/setup-error.js";
import type { Acknowledgment, PulledRequest } from "../../client/index.js";
import { type Destination, Egress, type SendResult } from "../../egress/egress.js";
import { Guard } from "../../egress/guard.js";
import { parseTrustedDestination } from "../../egress/trust.js";
import type { Header } from "../flags.js";

const NO_TENANT = "";

/** Sends by the server's own path, so the receiver sees just what it would see in production. */
export class Forwarder {
  readonly #egress: Egress;
  readonly #destination: Destination;

  constructor(
    url: string,
    private readonly headers: readonly Header[],
  ) {
    const guard = new Guard([parseTrustedDestination(new URL(url).hostname)]);
    const refusal = guard.checkUrl(url, NO_TENANT, {});
    if (refusal) throw new SetupError(`--forward-to cannot be used. ${refusal.message}`);
    this.#egress = new Egress({ guard, clock: systemClock });
    this.#destination = this.#egress.destination(url, NO_TENANT, {});
  }

  send({ headers, body, timeout_seconds: timeoutSeconds }: PulledRequest): Promise<SendResult> {
    const request = {
      destination: this.#destination,
      headers: [...Object.entries(headers), ...this.headers].flat(),
      body: Buffer.from(body),
      timeoutMs: timeoutSeconds * SECOND,
    };
    return new Promise((resolve) => this.#egress.send(request, resolve));
  }
}

export function acknowledgmentOf(receipt: string, result: SendResult): Acknowledgment {
  const { outcome, statusCode, errorMessage } = result;
  if (statusCode !== null) {
    return {
      receipt,
      status_code: statusCode,
      response_body: result.responseBody?.toString(),
      retry_after: result.retryAfter?.slice(0, 256),
    };
  }
  const isNamed = outcome === "timeout" || outcome === "dns_failed" || outcome === "tls_failed";
  return {
    receipt,
    failure: isNamed ? outcome : "connection_failed",
    error_message: errorMessage?.replace(/[^ -~]/g, " ").slice(0, 256) || undefined,
  };
}
