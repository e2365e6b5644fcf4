import { DAY, isoTime } from "../base/clock.js";
import type { Endpoint } from "../directory/endpoint.js";
import { detailsOf, type Tenant } from "../directory/tenant.js";
import { type Notice, oneLine } from "../mail/message.js";

export interface Trouble {
  readonly tenant: Tenant;
  readonly endpoint: Endpoint;
  readonly since: number;
  readonly outcome: string;
  readonly statusCode: number | null;
}

/** A URL's path or query may hold a secret, so only its host is given. */
function noticeOf(trouble: Trouble, news: string, advice: string[]): Notice {
  const { tenant, endpoint, since, outcome, statusCode } = trouble;
  const { name, contactEmail } = detailsOf(tenant);
  const { url, name: endpointName } = endpoint.settings;
  const subject = `A webhook endpoint of ${oneLine(name ?? "") || tenant.id} ${news}`;
  const lines = [
    `${subject}.`,
    "",
    `Endpoint: ${endpoint.row.id}${endpointName ? ` (${oneLine(endpointName)})` : ""}`,
    ...(url === null ? [] : [`Host: ${new URL(url).host}`]),
    `Failing since: ${isoTime(since)}`,
    `Last attempt: ${statusCode === null ? outcome.replaceAll("_", " ") : `HTTP ${statusCode}`}`,
    "",
    ...advice,
  ];
  return { recipients: contactEmail ? [contactEmail] : [], subject, text: `${lines.join("\n")}\n` };
}

export function failingNotice(trouble: Trouble, disableAfterMs: number): Notice {
  const days = (disableAfterMs / DAY).toLocaleString("en", { maximumSignificantDigits: 3 });
  const period = `${days} ${days === "1" ? "day" : "days"}`;
  return noticeOf(trouble, "is failing", [
    "Waiting deliveries go out by themselves once the receiver answers again. Recover the endpoint",
    "to send those that have run out of attempts.",
    ...(Number.isFinite(disableAfterMs)
      ? ["", `After ${period} of failures with no success, the endpoint is disabled.`]
      : []),
  ]);
}

export function disabledNotice(trouble: Trouble): Notice {
  return noticeOf(trouble, "has been disabled", [
    "It gets no more events, and its waiting deliveries are cancelled. Once the receiver works,",
    "enable the endpoint, then recover it from the time above with missed events included.",
    "That sends every event which is still retained.",
  ]);
}
