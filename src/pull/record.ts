import type { Ending } from "../delivery/attempt.js";
import { stepsFor } from "../delivery/recorder.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { SendResult } from "../egress/outcome.js";
import type { PullParts } from "./parts.js";

export function noAnswer(outcome: SendResult["outcome"], errorMessage: string): SendResult {
  return { outcome, statusCode: null, errorMessage, responseBody: null, retryAfter: null };
}

/** Stores attempts as those of any endpoint are stored. Conflicts if one has ended otherwise. */
export async function recordEndings(
  { database, directory, tallies }: PullParts,
  tenantId: string,
  endpoint: Endpoint,
  endings: readonly Ending[],
): Promise<void> {
  const entries = endings.map((ending) => ({
    delivery: ending.delivery,
    attempted: { ending, endpoint },
  }));
  try {
    await database.commit(stepsFor(entries));
    tallies.add(endings);
  } finally {
    if (endings.some(({ disablesEndpoint }) => disablesEndpoint)) directory.forget(tenantId);
  }
}
