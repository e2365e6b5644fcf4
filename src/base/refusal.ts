/**
 * A request that Waybill declines. `code` is stable and snake_case; `message` names the field and
 * the remedy, and never holds a secret.
 */
export class Refusal extends Error {
  /** The member of the request that caused it, such as `headers.Host`, for a form to point at. */
  field?: string;

  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }

  about(field: string): this {
    this.field = field;
    return this;
  }
}

export function invalid(message: string): Refusal {
  return new Refusal(422, "invalid_request", message);
}

export function notFound(kind: string, id: string): Refusal {
  return new Refusal(404, `${kind}_not_found`, `There is no ${kind} with the id "${id}".`);
}

export function tooLarge(message: string): Refusal {
  return new Refusal(413, "payload_too_large", message);
}
