import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");
// Azure's host agent answers inside every virtual machine at an address that looks public.
const AZURE_HOST_AGENT = "168.63.129.16";

const RANGE_NAMES: Record<string, string> = {
  unspecified: "unspecified",
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  linkLocal: "link-local",
  carrierGradeNat: "carrier NAT",
  multicast: "multicast",
  broadcast: "broadcast",
  ipv4Mapped: "IPv4-mapped",
  rfc6052: "NAT64",
  "6to4": "6to4",
  teredo: "Teredo",
};

/** The name of the special-purpose range that holds an address, or undefined for a public one. */
export function specialRange(text: string): string | undefined {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return "malformed";
  if (text === AZURE_HOST_AGENT) return "cloud metadata";
  const address = ipaddr.parse(text);
  const range = address.range();
  if (range !== "unicast") return RANGE_NAMES[range] ?? "reserved";
  return address.kind() === "ipv6" && !address.match(GLOBAL_UNICAST) ? "reserved" : undefined;
}

/** An IPv4-mapped address is the IPv4 address that a socket would reach through it. */
export function inRange(text: string, range: readonly [Address, number]): boolean {
  if (isIP(text) === 0 || !ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  return address.kind() === range[0].kind() && address.match(range[0], range[1]);
}

/** The address in a parsed URL's host name, which the URL parser has put in its usual spelling. */
export function literalAddress(hostname: string): string | undefined {
  if (hostname.startsWith("[")) return hostname.slice(1, -1);
  return isIP(hostname) === 4 ? hostname : undefined;
}

export function withoutFinalDot(name: string): string {
  return name.endsWith(".") ? name.slice(0, -1) : name;
}

/** The addresses of a literal or of a localhost name (RFC 6761), which are never looked up. */
export function fixedAddresses(hostname: string): string[] | undefined {
  const literal = literalAddress(hostname);
  if (literal !== undefined) return [literal];
  const name = withoutFinalDot(hostname);
  return name === "localhost" || name.endsWith(".localhost") ? ["127.0.0.1", "::1"] : undefined;
}
