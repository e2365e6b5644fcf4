import { type Clock, MINUTE, SECOND, systemClock } from "../base/clock.js";
import type { RawShape } from "../json/parse.js";
import { queryString } from "./address.js";
import { Answer } from "./answer.js";
import { WaybillError } from "./error.js";
import { printBody } from "./raw-members.js";

export interface CallOptions {
  signal?: AbortSignal;
  /** For each try, to the answer's last byte. Default 30 seconds. */
  timeoutMs?: number;
  /** How often a call that is safe to repeat is tried again. Default 5. */
  retries?: number;
}

export interface ClientOptions extends Omit<CallOptions, "signal"> {
  /** Where the server is, such as `http://127.0.0.1:8420`. */
  url: string;
  key?: string;
  /** Sent with every request. */
  headers?: Record<string, string>;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Called before each wait for another try. */
  onRetry?: (error: WaybillError, waitMs: number) => void;
  clock?: Clock;
}

export interface ApiRequest {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under `/api/v1`. Make it with the `path` tag. */
  path: string;
  /** Whether the path is outside `/api/v1`. */
  isAtRoot?: boolean;
  query?: object;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is a `Blob`. */
  body?: unknown;
  /** Where the body may hold JSON text. */
  rawInBody?: RawShape;
  /** Which members of the answer are also given as written. */
  rawInAnswer?: RawShape;
  /** Whether a second arrival is harmless and gets as good an answer. By default, only for a GET. */
  repeatable?: boolean;
  /** On top of the timeout, for a long poll or a large file. */
  extraMs?: number;
}

const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 8 * SECOND;
const LONGEST_RETRY_AFTER_MS = 5 * MINUTE;

/** Sends requests: the key, the timeout, retries and errors. */
export class Transport {
  readonly #options: ClientOptions;
  readonly #url: string;
  readonly #clock: Clock;

  constructor(options: ClientOptions) {
    // A page may give a path on its own origin, or nothing.
    if (typeof options?.url !== "string" || !/^(https?:\/\/|\/|$)/i.test(options.url.trim())) {
      throw new TypeError('Give the server\'s url, such as "http://127.0.0.1:8420".');
    }
    // Checked here, because fetch would put the key into its own error message.
    if (/[^ -~]/.test(options.key?.trim() ?? "")) {
      throw new TypeError("The key holds a character that no key has. Copy it again.");
    }
    this.#options = options;
    this.#url = options.url.trim().replace(/(\/api\/v1)?\/*$/, "");
    this.#clock = options.clock ?? systemClock;
  }

  async json<Body>(request: ApiRequest, options?: CallOptions): Promise<Body> {
    return (await this.send(request, options)).json(request.rawInAnswer);
  }

  /** Gives a successful answer, or throws. */
  async send(request: ApiRequest, options: CallOptions = {}): Promise<Answer> {
    const { method, repeatable = method === "GET", extraMs = 0 } = request;
    const retries = options.retries ?? this.#options.retries ?? 5;
    const timeoutMs = (options.timeoutMs ?? this.#options.timeoutMs ?? 30 * SECOND) + extraMs;
    const base = request.isAtRoot ? this.#url : `${this.#url}/api/v1`;
    const url = `${base}${request.path}${queryString(request.query)}`;
    const init = this.#init(request);
    for (let retry = 0; ; retry++) {
      try {
        const answer = await this.#try(url, init, timeoutMs, options.signal);
        if (answer.response.ok) return answer;
        throw answer.toError();
      } catch (error) {
        if (!(error instanceof WaybillError && error.isTransient && retry < retries)) throw error;
        // A request that was over its rate has done nothing.
        if (!repeatable && error.code !== "rate_limited") throw error;
        const backoff = Math.min(FIRST_WAIT_MS * 2 ** retry, LONGEST_BACKOFF_MS);
        const waitMs = Math.max(backoff, error.retryAfterMs ?? 0);
        if (waitMs > LONGEST_RETRY_AFTER_MS) throw error;
        const jittered = waitMs * (1 + Math.random() / 4);
        this.#options.onRetry?.(error, jittered);
        await this.#pause(jittered, options.signal);
      }
    }
  }

  #init({ method, body, rawInBody, headers: own }: ApiRequest): RequestInit {
    const key = this.#options.key?.trim();
    const headers = new Headers({ ...this.#options.headers, ...own });
    if (key) headers.set("authorization", `Bearer ${key}`);
    const sent = body instanceof Blob ? body : printBody(body, rawInBody);
    if (typeof sent === "string") headers.set("content-type", "application/json");
    // Following a redirect would turn a POST into a GET, and its answer into a false success.
    return { method, headers, body: sent, redirect: "manual" };
  }

  async #try(
    url: string,
    init: RequestInit,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<Answer> {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = this.#clock.after(Math.min(timeoutMs, 2 ** 31 - 1), abort);
    signal?.addEventListener("abort", abort);
    try {
      const send = this.#options.fetch ?? fetch;
      const response = await send(url, { ...init, signal: controller.signal });
      const bytes = new Uint8Array(await response.arrayBuffer());
      return new Answer(this.#url, response, bytes, this.#clock.now());
    } catch (cause) {
      signal?.throwIfAborted();
      if (controller.signal.aborted) {
        const message = `Waybill at ${this.#url} did not answer within ${timeoutMs / SECOND} s.`;
        throw new WaybillError("timeout", message);
      }
      const message = `Cannot reach Waybill at ${this.#url} (${reasonOf(cause as Error)}).`;
      throw new WaybillError("connection_failed", message, { cause });
    } finally {
      timer.cancel();
      signal?.removeEventListener("abort", abort);
    }
  }

  /** Ends early on an abort, which the next try then throws. */
  #pause(waitMs: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const end = (): void => {
        timer.cancel();
        signal?.removeEventListener("abort", end);
        resolve();
      };
      const timer = this.#clock.after(waitMs, end);
      signal?.addEventListener("abort", end);
    });
  }
}

/** Node's fetch says only "fetch failed", and keeps what happened in `cause`. */
function reasonOf(error: Error): string {
  const cause = error.cause as { code?: string; message?: string } | undefined;
  return cause?.message?.trim() || cause?.code || error.message;
}
