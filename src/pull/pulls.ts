import { Refusal } from "../base/refusal.js";
import { requireEnabled, type Tenant } from "../directory/tenant.js";
import type { SendResult } from "../egress/outcome.js";
import { type DeliveryRow, readAttempts, readDelivery } from "../store/deliveries.js";
import { claimOfFetch, readPending } from "../store/pull.js";
import { untilNoConflict } from "../store/sql.js";
import { type Fetched, fetchDue } from "./fetch.js";
import { type PullParts, requirePullEndpoint } from "./parts.js";
import { parseReceipt, type Receipt } from "./receipt.js";
import { recordEndings } from "./record.js";
import type { WaitingPolls } from "./waiting-polls.js";

export interface Poll {
  limit: number;
  waitMs: number;
  /** Aborts when the caller has gone, so that nothing is fetched for nobody. */
  signal: AbortSignal;
  /** Throws if the caller has lost its right while it waited. */
  checkCaller(): Promise<unknown>;
}

/** Attempts whose requests somebody else carries. All their state is in the database. */
export class Pulls {
  constructor(private readonly parts: PullParts & { waitingPolls: WaitingPolls }) {}

  async poll(tenantId: string, endpointId: string, poll: Poll): Promise<Fetched[]> {
    const { directory, clock, waitingPolls } = this.parts;
    const endsAt = clock.now() + poll.waitMs;
    const isOver = (): boolean => poll.signal.aborted || waitingPolls.isStopping;
    while (!isOver()) {
      const { endpoint, fetched } = await untilNoConflict(async () => {
        const tenant = await directory.require(tenantId);
        const endpoint = requireEnabled(requirePullEndpoint(tenant, endpointId));
        return { endpoint, fetched: await fetchDue(this.parts, tenant, endpoint, poll.limit) };
      });
      if (fetched.length > 0 || clock.now() >= endsAt || isOver()) return fetched;
      await waitingPolls.wait(endpoint, endsAt - clock.now(), poll.signal);
      await poll.checkCaller();
    }
    return [];
  }

  /** Ends the attempt, and gives its delivery. Repeating it changes nothing. */
  acknowledge(
    tenantId: string,
    endpointId: string,
    receiptText: string,
    result: SendResult,
  ): Promise<DeliveryRow> {
    const { database, directory, attempts } = this.parts;
    const receipt = parseReceipt(receiptText);
    return untilNoConflict(async () => {
      const tenant = await directory.require(tenantId);
      const endpoint = requirePullEndpoint(tenant, endpointId);
      const pending = await readPending(database, tenant.ref, receipt.deliveryId);
      const isOpen =
        pending?.endpointRef === endpoint.row.ref &&
        pending.claim < 0 &&
        pending.claim === claimOfFetch(receipt.fetchedAt) &&
        pending.attemptCount + 1 === receipt.attemptNumber;
      if (isOpen) {
        const attempt = { endpoint, delivery: pending, startedAt: receipt.fetchedAt };
        await recordEndings(this.parts, tenantId, endpoint, [attempts.conclude(attempt, result)]);
      }
      return this.#recordedAs(tenant, endpoint.row.ref, receipt, result);
    });
  }

  async #recordedAs(
    tenant: Tenant,
    endpointRef: number,
    receipt: Receipt,
    result: SendResult,
  ): Promise<DeliveryRow> {
    const { database } = this.parts;
    const delivery = await readDelivery(database, tenant.ref, { id: receipt.deliveryId });
    if (delivery?.endpointRef === endpointRef) {
      const isRecorded = (await readAttempts(database, [delivery])).some(
        ({ number, startedAt, outcome, statusCode }) =>
          number === receipt.attemptNumber &&
          startedAt === receipt.fetchedAt &&
          outcome === result.outcome &&
          statusCode === result.statusCode,
      );
      if (isRecorded) return delivery;
    }
    const message =
      "The receipt names no open attempt of this endpoint: it has timed out, or was acknowledged otherwise. Acknowledge within timeout_seconds; a retry comes with a new receipt.";
    throw new Refusal(409, "receipt_expired", message);
  }
}
