import { checkNumber } from "./check-number.js";
import { type Clock, realClock } from "./clock.js";
import { DownloadError, explainAnswer } from "./download-error.js";

export interface ApiAccess {
  /** The only origin that is sent the key, such as `https://api.example.com`. */
  origin: string | undefined;
  apiKey: string | undefined;
  /** How long to go on asking while the answer is 202, 429 or 503. Defaults to 300. */
  maxWaitSeconds?: number;
  signal?: AbortSignal;
  fetch?(url: URL, init: RequestInit): Promise<Response>;
  clock?: Clock;
}

const WAIT_STATUSES = [202, 429, 503];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
const MIN_WAIT_MS = 1000;

/** Parses a URL from an event, and refuses it unless it lies on the configured origin. */
export function trustedUrl(text: string, access: ApiAccess | undefined): URL {
  const origin = webUrl(access?.origin?.trim())?.origin;
  if (!origin) {
    throw new TypeError(
      'origin must say where the platform\'s API is, such as "https://api.example.com".',
    );
  }
  const url = webUrl(text);
  if (url?.origin === origin) return url;
  throw new DownloadError(
    "untrusted_origin",
    `The event links to ${url?.origin ?? "no web address"}, and the API key goes only to ${origin}. Change origin if the platform's API has moved.`,
  );
}

/** GETs a trusted URL, waits as long as the platform asks, and gives only a 200. */
export async function getWhenReady(
  url: URL,
  access: ApiAccess,
  keyHeaders: (apiKey: string) => Record<string, string>,
): Promise<Response> {
  const { clock = realClock, signal } = access;
  const maxWait = checkNumber("maxWaitSeconds", access.maxWaitSeconds ?? 300, 0, 86_400);
  const deadline = clock.now() + maxWait * 1000;
  const headers = keyHeaders(readApiKey(access));
  for (;;) {
    const response = await follow(url, headers, access);
    if (response.status === 200) return response;
    if (!WAIT_STATUSES.includes(response.status)) throw await explainAnswer(response);
    await response.body?.cancel();
    const wait = waitMs(response, clock.now());
    if (clock.now() + wait > deadline) {
      throw new DownloadError(
        "not_ready",
        `The platform answers ${response.status}, and asks for a wait that would pass ${maxWait} s. Try again later, or raise maxWaitSeconds.`,
        response.status,
      );
    }
    await pause(wait, clock, signal);
  }
}

// Redirects are followed here because fetch would hand X-API-Key to any origin.
async function follow(
  start: URL,
  keyHeaders: Record<string, string>,
  access: ApiAccess,
): Promise<Response> {
  const { fetch: send = fetch, signal } = access;
  let url = start;
  let headers = keyHeaders;
  for (let redirects = 0; ; redirects += 1) {
    const response = await send(url, { headers, redirect: "manual", signal });
    const location =
      REDIRECT_STATUSES.includes(response.status) && response.headers.get("location");
    const next = location ? webUrl(location, url) : undefined;
    const downgrades = next?.protocol === "http:" && url.protocol === "https:";
    if (!next || downgrades || redirects === MAX_REDIRECTS) return response;
    await response.body?.cancel();
    if (next.origin !== start.origin) headers = {};
    url = next;
  }
}

function webUrl(text = "", base?: URL): URL | undefined {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  return url?.protocol === "https:" || url?.protocol === "http:" ? url : undefined;
}

function readApiKey({ apiKey }: ApiAccess): string {
  // Checked here because fetch's own complaint would repeat the key.
  const key = apiKey?.trim() ?? "";
  if (/^[ -~]+$/.test(key)) return key;
  throw new TypeError(
    "apiKey must be the tenant's API key, on one line. Check that its variable is set.",
  );
}

function waitMs(response: Response, now: number): number {
  const asked = response.headers.get("retry-after") ?? "";
  const wait = /^\d+$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - now;
  return Math.max(wait || 0, MIN_WAIT_MS);
}

function pause(ms: number, clock: Clock, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      timer.cancel();
      reject(signal?.reason);
    };
    signal?.addEventListener("abort", abort, { once: true });
    const timer = clock.after(ms, () => {
      signal?.removeEventListener("abort", abort);
      resolve();
    });
  });
}
