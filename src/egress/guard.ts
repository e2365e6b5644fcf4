import {
  fixedAddresses,
  inRange,
  literalAddress,
  specialRange,
  withoutFinalDot,
} from "./addresses.js";
import { portOf, type TrustedDestination, trustFlagFor } from "./trust.js";

export const MAX_URL_LENGTH = 2048;

/** What a wire profile demands beyond the rules for every URL. */
export interface UrlRules {
  port?: number;
  noIpLiteral?: boolean;
  /** Bars a fragment too, and a bare `?` or `#`. */
  noQuery?: boolean;
}

export type RefusalReason =
  | "url_too_long"
  | "malformed_url"
  | "credentials_in_url"
  | "query_not_allowed"
  | "private_address"
  | "https_required"
  | "ip_literal_not_allowed"
  | "port_not_allowed";

export interface UrlRefusal {
  reason: RefusalReason;
  message: string;
}

/** Decides which URLs and addresses a tenant's deliveries may reach. It touches no network. */
export class Guard {
  readonly #trusted: readonly TrustedDestination[];

  constructor(trusted: readonly TrustedDestination[]) {
    this.#trusted = trusted;
  }

  /** What is wrong with a URL on its face. Its name is judged later, by `checkAddresses`. */
  checkUrl(text: string, tenantId: string, rules: UrlRules): UrlRefusal | undefined {
    const url = parseUrl(text);
    if (!(url instanceof URL)) return url;
    return (
      checkParts(url, rules) ?? (this.#trusts(url, tenantId) ? undefined : checkPlace(url, rules))
    );
  }

  /** Whether the URL is trusted on its face. A name that only resolves into a trusted range is not. */
  isTrusted(text: string, tenantId: string): boolean {
    const url = parseUrl(text);
    return url instanceof URL && this.#trusts(url, tenantId);
  }

  /** Of all the addresses that a URL's host has, those which may be dialled. */
  checkAddresses(url: URL, tenantId: string, addresses: string[]): string[] | UrlRefusal {
    const entries = this.#entriesFor(url, tenantId);
    if (entries.some((entry) => namesHost(entry, url))) return addresses;
    const trusted = addresses.filter((address) => entries.some((entry) => holds(entry, address)));
    if (trusted.length > 0) return trusted;
    return checkPublic(url, addresses) ?? addresses;
  }

  /** Tenants with the same scope get the same verdicts on a URL, so they may share connections. */
  scopeOf(url: URL, tenantId: string): string {
    const hasOwnTrust = this.#entriesFor(url, tenantId).some((entry) => entry.tenantId);
    return hasOwnTrust ? tenantId : "";
  }

  #trusts(url: URL, tenantId: string): boolean {
    const addresses = fixedAddresses(url.hostname) ?? [];
    return this.#entriesFor(url, tenantId).some(
      (entry) => namesHost(entry, url) || addresses.some((address) => holds(entry, address)),
    );
  }

  #entriesFor(url: URL, tenantId: string): TrustedDestination[] {
    const port = portOf(url);
    return this.#trusted.filter(
      (entry) => (entry.tenantId ?? tenantId) === tenantId && (entry.port ?? port) === port,
    );
  }
}

function namesHost({ host }: TrustedDestination, url: URL): boolean {
  return host === withoutFinalDot(url.hostname);
}

function holds({ host }: TrustedDestination, address: string): boolean {
  return typeof host !== "string" && inRange(address, host);
}

function parseUrl(pasted: string): URL | UrlRefusal {
  const text = pasted.trim();
  if (text.length > MAX_URL_LENGTH) {
    const message = `The URL is longer than ${MAX_URL_LENGTH} characters. Use a shorter one.`;
    return { reason: "url_too_long", message };
  }
  // The URL parser would drop or reread these silently, and send somewhere other than it seems.
  if (/[\p{Cc}\p{Cs}\\]/u.test(text)) {
    const message = "The URL holds a control character or backslash. Remove or percent-encode it.";
    return { reason: "malformed_url", message };
  }
  const url = /^https?:\/\/[^/]/i.test(text) ? URL.parse(text) : null;
  if (url === null || url.port === "0" || /^\.|\.\./.test(url.hostname)) {
    const message = "The URL is not a valid https URL. Write it like https://example.com/webhooks.";
    return { reason: "malformed_url", message };
  }
  return url;
}

/** The rules that trust does not lift. */
function checkParts(url: URL, rules: UrlRules): UrlRefusal | undefined {
  if (url.username !== "" || url.password !== "") {
    const message =
      "The URL holds a user name or password. Put credentials in the endpoint's headers instead.";
    return { reason: "credentials_in_url", message };
  }
  if (rules.noQuery && /[?#]/.test(url.href)) {
    const message = "This profile allows no query or fragment. Remove the ? or # and what follows.";
    return { reason: "query_not_allowed", message };
  }
  return undefined;
}

/** The rules that trust lifts. */
function checkPlace(url: URL, rules: UrlRules): UrlRefusal | undefined {
  const notPublic = checkPublic(url, fixedAddresses(url.hostname) ?? []);
  if (notPublic) return notPublic;
  if (url.protocol !== "https:") return untrusted(url, "https_required", "The URL must use https");
  if (rules.noIpLiteral && literalAddress(url.hostname) !== undefined) {
    const fault = "This profile needs a host name, not an IP address";
    return untrusted(url, "ip_literal_not_allowed", fault);
  }
  if (rules.port !== undefined && portOf(url) !== rules.port) {
    return untrusted(url, "port_not_allowed", `This profile allows only port ${rules.port}`);
  }
  return undefined;
}

/** The address goes unnamed: tenants read this, and must not learn what internal names resolve to. */
function checkPublic(url: URL, addresses: string[]): UrlRefusal | undefined {
  const range = addresses.map(specialRange).find((name) => name !== undefined);
  if (range === undefined) return undefined;
  const fault = `The URL must lead to a public address, but ${url.hostname} is in the ${range} range`;
  return untrusted(url, "private_address", fault);
}

function untrusted(url: URL, reason: RefusalReason, fault: string): UrlRefusal {
  return { reason, message: `${fault}. To allow it, start Waybill with ${trustFlagFor(url)}` };
}
