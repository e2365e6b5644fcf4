import { retryAfterMs } from "../base/retry-after.js";
import type { RawShape } from "../json/parse.js";
import { type ErrorFacts, WaybillError } from "./error.js";
import { parseAnswer } from "./raw-members.js";

/** An answer that has been read to its end. */
export class Answer {
  constructor(
    private readonly url: string,
    readonly response: Response,
    readonly bytes: Uint8Array<ArrayBuffer>,
    private readonly receivedAt: number,
  ) {}

  get retryAfterMs(): number | undefined {
    return retryAfterMs(this.response.headers.get("retry-after") ?? "", this.receivedAt);
  }

  json<Body>(shape?: RawShape): Body {
    if (this.response.status === 204) return undefined as Body;
    try {
      return parseAnswer(this.bytes, shape) as Body;
    } catch {
      throw this.#unexpected();
    }
  }

  /** Refuses any other type, such as the sign-in page of a proxy. */
  plainText(): string {
    if (!this.response.headers.get("content-type")?.startsWith("text/plain")) {
      throw this.#unexpected();
    }
    return new TextDecoder().decode(this.bytes);
  }

  /** The error that an unsuccessful answer stands for. */
  toError(): WaybillError {
    const { code, message, field } = this.json<{ error?: Record<string, unknown> }>()?.error ?? {};
    if (typeof code !== "string" || typeof message !== "string") return this.#unexpected();
    return new WaybillError(code, message, {
      ...this.#facts(),
      field: field as string | undefined,
    });
  }

  #unexpected(): WaybillError {
    const { status, headers } = this.response;
    const location = headers.get("location");
    const what = location ? `a redirect to ${location}` : `status ${status}`;
    const message = `${this.url} answered with ${what}, and not as Waybill does. Check the URL, and any proxy in front of it.`;
    return new WaybillError("unexpected_answer", message, this.#facts());
  }

  #facts(): ErrorFacts {
    const { status, headers } = this.response;
    return { status, requestId: headers.get("x-request-id"), retryAfterMs: this.retryAfterMs };
  }
}
