import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../base/clock.js";
import { type Delivery, type PulledRequest, WaybillError } from "../../client/index.js";
import type { SendResult } from "../../egress/outcome.js";
import { type AttemptFacts, describeAttempt } from "../shared/outcome.js";
import type { Session } from "../shared/session.js";
import { acknowledgmentOf } from "./forwarder.js";

const MOST_IN_FLIGHT = 16;

export interface RelayParts {
  session: Session;
  tenant: string;
  endpointId: string;
  showsBody: boolean;
  forward(request: PulledRequest): Promise<SendResult>;
}

const clockTime = (time: Date): string => time.toTimeString().slice(0, 8);

function describeNext(delivery: Delivery | undefined): string {
  if (!delivery || delivery.status === "succeeded") return "";
  const next = delivery.next_attempt_at;
  return next ? ` (retry at ${clockTime(new Date(next))})` : ` (${delivery.status})`;
}

/** Fetches an endpoint's requests, forwards them, and reports their answers. */
export class Relay {
  readonly #inFlight = new Set<Promise<void>>();

  constructor(private readonly parts: RelayParts) {}

  /** Runs until `stop` aborts, or until an error that waiting cannot mend. */
  async run(stop: AbortSignal): Promise<void> {
    const ending = new AbortController();
    const { signal } = ending;
    const end = (): void => ending.abort();
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    if (stop.aborted) end();
    stop.addEventListener("abort", end);
    while (!signal.aborted) {
      for (const request of await this.#fetch(signal)) {
        const handling = this.#handle(request)
          .catch((error: unknown) => ending.abort(error))
          .finally(() => this.#inFlight.delete(handling));
        this.#inFlight.add(handling);
      }
      if (this.#inFlight.size >= MOST_IN_FLIGHT) await Promise.race([...this.#inFlight, ended]);
    }
    if (!stop.aborted) throw signal.reason;
  }

  get inFlight(): number {
    return this.#inFlight.size;
  }

  async idle(): Promise<void> {
    await Promise.all(this.#inFlight);
  }

  /** Waits out a server that is away, for however long. */
  async #fetch(signal: AbortSignal): Promise<PulledRequest[]> {
    const { session, tenant, endpointId } = this.parts;
    const limit = MOST_IN_FLIGHT - this.#inFlight.size;
    for (let isLost = false; ; isLost = true) {
      try {
        const poll = { limit, wait_seconds: isLost ? 0 : 20 };
        const requests = await session.waybill.pull.fetch(tenant, endpointId, poll, { signal });
        if (isLost) session.output.note("Connected again.");
        return requests;
      } catch (error) {
        if (signal.aborted) return [];
        if (!(error instanceof WaybillError && error.isTransient)) throw error;
        if (!isLost) session.output.note(`${error.message} Trying again until it is back.`);
        await sleep(SECOND);
      }
    }
  }

  async #handle(request: PulledRequest): Promise<void> {
    const { session, showsBody, forward } = this.parts;
    const { output } = session;
    const receivedAt = new Date();
    const subject = `${request.event_type} ${request.event_id}`;
    if (!output.isJson) {
      const marks =
        (request.test ? " (test)" : "") +
        (request.attempt > 1 ? ` (attempt ${request.attempt})` : "");
      await output.text(
        `${clockTime(receivedAt)} --> ${subject}${marks}${showsBody ? `\n${request.body}` : ""}`,
      );
    }
    const result = await forward(request);
    const answer: AttemptFacts = {
      outcome: result.outcome,
      status_code: result.statusCode,
      error_message: result.errorMessage,
      response_body: result.responseBody?.toString() ?? null,
      duration_ms: Date.now() - receivedAt.getTime(),
    };
    const delivery = await this.#acknowledge(request, result);
    const { receipt: _receipt, ...shown } = request;
    await output.result(
      { ...shown, received_at: receivedAt, answer, status: delivery?.status ?? null },
      `${clockTime(new Date())} <-- ${subject} ${describeAttempt(answer)}${describeNext(delivery)}`,
    );
  }

  /** If this fails, the server times the attempt out, and so nothing is lost. */
  async #acknowledge(request: PulledRequest, result: SendResult): Promise<Delivery | undefined> {
    const { session, tenant, endpointId } = this.parts;
    const acknowledgment = acknowledgmentOf(request.receipt, result);
    try {
      return await session.waybill.pull.acknowledge(tenant, endpointId, acknowledgment, {
        retries: 5,
      });
    } catch (error) {
      if (!(error instanceof WaybillError)) throw error;
      session.output.note(`The answer to ${request.event_id} was not recorded. ${error.message}`);
      return undefined;
    }
  }
}
