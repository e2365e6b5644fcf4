import { type Bucket, FULL, refilled, wholeTokens } from "../delivery/gates/pace.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { Database, Step } from "../store/database.js";
import { countFetch, type Fetching, readFetching } from "../store/pull.js";

export interface Allowance {
  readonly count: number;
  /** Conflict if another poll has used the allowance since. */
  spend(count: number): Step[];
}

const UNLIMITED: Allowance = { count: Number.POSITIVE_INFINITY, spend: () => [] };
const MILLI = 1000;

function bucketOf({ fetchedAt, milliTokens }: Fetching): Bucket {
  return milliTokens === null ? FULL : { tokens: milliTokens / MILLI, at: fetchedAt };
}

/** How many requests a poll may be given now. Any node serves polls, so the state is stored. */
export async function readAllowance(
  database: Database,
  endpoint: Endpoint,
  now: number,
): Promise<Allowance> {
  if (!endpoint.isLimited) return UNLIMITED;
  const { maxInFlight, rateLimit: rate } = endpoint.settings;
  const fetching = await readFetching(database, endpoint.row);
  const bucket = rate === null ? null : refilled(bucketOf(fetching), rate, Math.max(rate, 1), now);
  const slots = (maxInFlight ?? Number.POSITIVE_INFINITY) - fetching.open;
  return {
    count: bucket ? Math.min(slots, wholeTokens(bucket)) : slots,
    spend(count) {
      const milliTokens = bucket && Math.floor((bucket.tokens - count) * MILLI);
      return [countFetch(endpoint.row, { ...fetching, fetchedAt: bucket?.at ?? now, milliTokens })];
    },
  };
}
