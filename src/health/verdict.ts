import { DAY, HOUR, MINUTE, SECOND } from "../base/clock.js";
import type { Condition } from "../store/endpoints.js";

export const DEFAULT_DISABLE_AFTER_DAYS = 5;
const OPENING_DELIVERIES = 20;
const OPENING_MS = MINUTE;
const RECOVERING_MS = 30 * SECOND;
const WARNING_MS = HOUR;
const MAIL_EVERY_MS = DAY;

/** An endpoint's attempts since its last success. */
export interface Evidence {
  lastSuccessAt: number | null;
  failingSince: number | null;
  lastAt: number;
  /** How many different deliveries are in the streak, counted at least as far as matters. */
  deliveries: number;
  /** Its receiver sets its own pace, so it has no circuit. */
  isPull: boolean;
}

export interface Verdict {
  condition: Condition;
  news?: "failing" | "recovered" | "disabled";
  /** Whether the tenant's contact hears the news. */
  isMailed?: boolean;
}

function opensCircuit(evidence: Evidence, failingMs: number): boolean {
  if (evidence.isPull) return false;
  return evidence.deliveries >= OPENING_DELIVERIES && failingMs >= OPENING_MS;
}

function judgeFailures(
  before: Condition,
  evidence: Evidence,
  now: number,
  disableAfterMs: number,
): Verdict | undefined {
  const { lastAt, lastSuccessAt } = evidence;
  if (evidence.failingSince === null) return undefined;
  // One node's streak may have begun before another node's success.
  const failingSince = Math.max(evidence.failingSince, lastSuccessAt ?? 0);
  const failingMs = lastAt - failingSince;
  // Two failures a week apart disable nothing: there is always time to act on the warning.
  const isWarned = before.warnedAt !== null && lastAt - before.warnedAt >= disableAfterMs / 2;
  if (isWarned && failingMs >= disableAfterMs) {
    return { condition: { ...before, circuit: "closed" }, news: "disabled", isMailed: true };
  }

  const opens = before.circuit !== "open" && opensCircuit(evidence, failingMs);
  const condition: Condition = opens ? { ...before, circuit: "open", circuitSince: now } : before;
  const isTrouble = opens || failingMs >= Math.min(WARNING_MS, disableAfterMs / 5);
  if (!isTrouble || before.warnedAt !== null) return opens ? { condition } : undefined;

  const isMailed = before.mailedAt === null || now - before.mailedAt >= MAIL_EVERY_MS;
  const mailedAt = isMailed ? now : before.mailedAt;
  const warned = { ...condition, failingSince, warnedAt: now, mailedAt };
  return { condition: warned, news: "failing", isMailed };
}

/** The next change to an enabled endpoint's condition, if one is due. */
export function judge(
  before: Condition,
  evidence: Evidence,
  now: number,
  disableAfterMs: number,
): Verdict | undefined {
  if (before.failingSince !== null && (evidence.lastSuccessAt ?? 0) > before.failingSince) {
    const circuit = before.circuit === "closed" ? "closed" : "recovering";
    const ended = { failingSince: null, warnedAt: null };
    return { condition: { ...before, ...ended, circuit, circuitSince: now }, news: "recovered" };
  }
  if (before.circuit === "recovering" && now - before.circuitSince >= RECOVERING_MS) {
    return { condition: { ...before, circuit: "closed", circuitSince: now } };
  }
  return judgeFailures(before, evidence, now, disableAfterMs);
}
