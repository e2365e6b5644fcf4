import type { Ending } from "../delivery/attempt.js";
import type { Endpoint } from "../directory/endpoint.js";
import type { PullParts } from "./parts.js";

/** Stores attempts as those of any endpoint are stored. Conflicts if one has ended otherwise. */
export async function recordEndings(
  { results, attempts }: PullParts,
  tenantId: string,
  endpoint: Endpoint,
  endings: readonly Ending[],
): Promise<void> {
  await results.commit(endings.map((ending) => ({ tenantId, endpoint, ending })));
  // Not sooner, since another node may end the same attempts.
  for (const ending of endings) attempts.report(tenantId, endpoint, ending);
}
