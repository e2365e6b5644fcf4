import { invalid } from "../base/refusal.js";

/** Names one fetch of a delivery, so that a late acknowledgment is never taken for a later attempt's. */
export interface Receipt {
  deliveryId: string;
  attemptNumber: number;
  fetchedAt: number;
}

const FORM = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})_(\d{1,9})_(\d{1,15})$/;

export function printReceipt({ deliveryId, attemptNumber, fetchedAt }: Receipt): string {
  return `${deliveryId}_${attemptNumber}_${fetchedAt}`;
}

export function parseReceipt(text: string): Receipt {
  const [, deliveryId, attemptNumber, fetchedAt] = FORM.exec(text) ?? [];
  if (deliveryId === undefined) {
    throw invalid("receipt must be exactly as it came with the fetched request.").about("receipt");
  }
  return { deliveryId, attemptNumber: Number(attemptNumber), fetchedAt: Number(fetchedAt) };
}
