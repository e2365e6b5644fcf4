const LASTING = ["replay_budget_exhausted", "too_many_failed_sign_ins"];

export interface ErrorFacts {
  status?: number;
  field?: string;
  requestId?: string | null;
  retryAfterMs?: number;
  cause?: unknown;
}

/**
 * A call that failed. `code` is the API's own, or one of the client's: `connection_failed`,
 * `timeout`, `unexpected_answer`, `invalid_id` and `invalid_json`.
 */
export class WaybillError extends Error {
  override readonly name = "WaybillError";
  readonly code: string;
  /** Null if no answer came. */
  readonly status: number | null;
  /** The member of the request that is at fault, such as `headers.Host`. */
  readonly field: string | null;
  /** The id under which the server logged the request. */
  readonly requestId: string | null;
  /** The wait that the answer's `Retry-After` asked for. */
  readonly retryAfterMs: number | null;

  constructor(code: string, message: string, facts: ErrorFacts = {}) {
    super(message, "cause" in facts ? { cause: facts.cause } : undefined);
    this.code = code;
    this.status = facts.status ?? null;
    this.field = facts.field ?? null;
    this.requestId = facts.requestId ?? null;
    this.retryAfterMs = facts.retryAfterMs ?? null;
  }

  /** Whether the same call may succeed later. */
  get isTransient(): boolean {
    if (this.status === null) return this.code === "connection_failed" || this.code === "timeout";
    if (this.status === 429) return !LASTING.includes(this.code);
    return this.status === 408 || this.status >= 500;
  }
}
