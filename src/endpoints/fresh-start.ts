import type { Step } from "../store/database.js";
import { type EndpointRow, setCondition } from "../store/endpoints.js";
import { forgetStreak } from "../store/stats/health.js";
import type { Draft } from "./draft.js";

/**
 * Earlier failures do not count against an endpoint that is enabled again or gets a new URL. Trouble
 * that was announced still ends only with a success.
 */
export function freshStart(row: EndpointRow, before: Draft, after: Draft, now: number): Step[] {
  const isSwitched = (before.disabledReason === null) !== (after.disabledReason === null);
  if (!isSwitched && before.settings.url === after.settings.url) return [];
  const circuit = isSwitched || row.circuit === "closed" ? "closed" : "recovering";
  const fresh = { circuitSince: now, warnedAt: null, mailedAt: null };
  return [setCondition(row, { ...row, ...fresh, circuit }), forgetStreak(row)];
}
