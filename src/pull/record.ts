import type { Ending } from "../delivery/attempt.js";
import { commitEntries } from "../delivery/recorder.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { SendResult } from "../egress/outcome.js";
import type { PullParts } from "./parts.js";

export function noAnswer(outcome: SendResult["outcome"], errorMessage: string): SendResult {
  return { outcome, statusCode: null, errorMessage, responseBody: null, retryAfter: null };
}

/** Stores attempts as those of any endpoint are stored. Conflicts if one has ended otherwise. */
export function recordEndings(
  parts: PullParts,
  tenantId: string,
  endpoint: Endpoint,
  endings: readonly Ending[],
): Promise<void> {
  const entries = endings.map((ending) => ({
    lane: { tenantId },
    delivery: ending.delivery,
    attempted: { ending, endpoint },
  }));
  return commitEntries(parts, entries);
}
