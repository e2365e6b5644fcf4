import type { Ending } from "../delivery/attempt.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { SendResult } from "../egress/outcome.js";
import type { PullParts } from "./parts.js";

export function noAnswer(outcome: SendResult["outcome"], errorMessage: string): SendResult {
  return { outcome, statusCode: null, errorMessage, responseBody: null, retryAfter: null };
}

/** Stores attempts as those of any endpoint are stored. Conflicts if one has ended otherwise. */
export function recordEndings(
  { results }: PullParts,
  tenantId: string,
  endpoint: Endpoint,
  endings: readonly Ending[],
): Promise<void> {
  return results.commit(endings.map((ending) => ({ tenantId, endpoint, ending })));
}
