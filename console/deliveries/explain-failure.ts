import type { Attempt, Endpoint } from "waybill/client";

export interface Explanation {
  cause: string;
  remedy: string;
}

type Result = Pick<Attempt, "outcome" | "status_code"> & Partial<Pick<Attempt, "error_message">>;
type Words = readonly [cause: string, remedy: string];

const BY_OUTCOME: Partial<Record<Attempt["outcome"], Words>> = {
  timeout: [
    "Your receiver did not answer in time.",
    "Store the event, answer 2xx at once, and do the work afterwards. It may have got this request all the same, so drop duplicates by event id.",
  ],
  dns_failed: [
    "The host name could not be found.",
    "Check the URL for a typo, and that the name has a public DNS record.",
  ],
  connection_failed: [
    "The connection to your receiver failed.",
    "Check that it is running, that it listens on the URL's port, and that no firewall is in the way.",
  ],
  tls_failed: [
    "A secure connection could not be set up.",
    "Check that the certificate is current, matches the host name, comes from a public authority, and is served with its full chain.",
  ],
  destination_refused: [
    "The URL does not lead to a public HTTPS address.",
    "Nothing was sent. Use an address that can be reached from the internet, not a local or private one.",
  ],
  redirect: [
    "Your receiver answered with a redirect.",
    "Redirects are never followed. Enter the final URL, with its exact host and any closing slash.",
  ],
};

const NOT_PULLED: Words = [
  "The request was not fetched and acknowledged in time.",
  "Check that the program that fetches for this endpoint is running, and that its key is valid.",
];

const DEAD_LINK: Words = [
  "The event holds a link that your receiver could not reach.",
  "Nothing was sent, and nothing is wrong with your endpoint. Ask the platform's operator to set a public URL.",
];

const UNAUTHORISED: Words = [
  "Your receiver did not trust the request",
  "Check that it has the current signing secret, verifies the raw body before parsing it, and has an accurate clock. If it needs a token, check the custom headers.",
];
const NOT_UNDERSTOOD: Words = [
  "Your receiver rejected the request",
  "Its answer may say why. Check that it expects this endpoint's profile and this event type, and that it verifies the signature with the current secret.",
];
const UNAVAILABLE: Words = [
  "Your receiver is down or overloaded",
  "A proxy or load balancer probably answered for it. Check that the service behind is running.",
];

const BY_STATUS: Record<number, Words> = {
  400: NOT_UNDERSTOOD,
  401: UNAUTHORISED,
  403: UNAUTHORISED,
  404: [
    "Your server has nothing at this path",
    "Check the URL, and that the route is deployed and takes POST.",
  ],
  405: [
    "Your server does not take POST at this path",
    "Every webhook is a POST. Allow it on this route.",
  ],
  410: [
    "Your receiver says that it is gone for good",
    "If that was a mistake, fix it, and check that the endpoint is still enabled.",
  ],
  413: [
    "The body is too large for your receiver",
    "Raise the body limit in your framework, and in any proxy in front of it.",
  ],
  415: ["Your receiver does not take JSON", "Make the route accept application/json."],
  429: [
    "Your receiver asked for fewer requests",
    "Edit this endpoint to limit its requests a second, or raise your receiver's own limit for this route.",
  ],
  502: UNAVAILABLE,
  503: UNAVAILABLE,
  504: UNAVAILABLE,
};

const SERVER_ERROR: Words = [
  "Your receiver ran into an error",
  "Look in its log at the time of the attempt. Its answer may also say what went wrong.",
];

function wordsForOutcome(
  { outcome, error_message: message }: Result,
  endpoint: Endpoint | undefined,
): Words | undefined {
  if (outcome === "timeout" && endpoint?.url === null) return NOT_PULLED;
  return message?.startsWith("public_url_required") ? DEAD_LINK : BY_OUTCOME[outcome];
}

/** Why an attempt failed, in plain words, and what to do about it. */
export function explainFailure(result: Result, endpoint: Endpoint | undefined): Explanation {
  const status = result.status_code;
  const known = wordsForOutcome(result, endpoint);
  if (known) return { cause: known[0], remedy: known[1] };
  const [cause, remedy] =
    BY_STATUS[status ?? 0] ?? ((status ?? 0) >= 500 ? SERVER_ERROR : NOT_UNDERSTOOD);
  return { cause: status === null ? `${cause}.` : `${cause} (HTTP ${status}).`, remedy };
}
