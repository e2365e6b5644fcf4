import type { Ending } from "../delivery/attempt.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { PullParts } from "./parts.js";

/** Stores attempts as those of any endpoint are stored. Conflicts if one has ended otherwise. */
export function recordEndings(
  { results }: PullParts,
  tenantId: string,
  endpoint: Endpoint,
  endings: readonly Ending[],
): Promise<void> {
  return results.commit(endings.map((ending) => ({ tenantId, endpoint, ending })));
}
