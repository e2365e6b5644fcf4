import { isIP } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";
import { SetupError } from "../base/setup-error.js";
import { type Address, withoutFinalDot } from "./addresses.js";

export interface TrustedDestination {
  /** Undefined for every tenant. */
  tenantId: string | undefined;
  /** A name, or a network and the length of its prefix. */
  host: string | readonly [Address, number];
  /** Undefined for every port. */
  port: number | undefined;
}

const FORM =
  "Write [TENANT@]HOST[:PORT], such as localhost:3000, 10.0.0.0/8 or acme@[fd00::1]:443.";
const HOST_AND_PORT = /^(\[[^\]]*\](?:\/\d+)?|[^/]*\/\d+|[^:]*)(?::([^:]*))?$/;
const NETWORK = /^(?:\[([^\]/]*)\]|([^/]*))(?:\/(\d+))?$/;
const NAME = /^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$/;
const MAPPED_PREFIX_BITS = 96;

export function portOf(url: URL): number {
  if (url.port !== "") return Number(url.port);
  return url.protocol === "https:" ? 443 : 80;
}

/** The narrowest flag that lets every tenant reach a URL. */
export function trustFlagFor(url: URL): string {
  return `--trust-destination ${withoutFinalDot(url.hostname)}:${portOf(url)}`;
}

export function parseTrustedDestination(text: string): TrustedDestination {
  const entry = text.trim();
  if (entry.includes("://")) throw wholeUrl(entry);
  const at = entry.lastIndexOf("@");
  const tenantId = at === -1 ? undefined : entry.slice(0, at);
  if (tenantId !== undefined && !/^@?[^\s@]+$/.test(tenantId)) {
    throw invalid(entry, "has no tenant id before its @");
  }
  const place = entry.slice(at + 1);
  // A bare IPv6 address cannot take a port, which would read as its last group.
  const parts = isIP(place) === 6 ? undefined : HOST_AND_PORT.exec(place);
  return {
    tenantId,
    host: parseHost(entry, parts?.[1] ?? place),
    port: parsePort(entry, parts?.[2]),
  };
}

function parseHost(entry: string, host: string): TrustedDestination["host"] {
  const [, bracketed, bare, prefix] = NETWORK.exec(host.replace(/^\[(.*\/\d+)\]$/, "$1")) ?? [];
  const address = bracketed ?? bare ?? "";
  if (isIP(address) !== 0 && !address.includes("%")) return parseNetwork(entry, address, prefix);
  if (host.includes("*")) throw invalid(entry, "has a wildcard; name each host, or give a CIDR");
  const name = /[/?#\\\s]/.test(host) ? "" : withoutFinalDot(domainToASCII(host));
  // Short and numeric forms such as 10.1 are more often a slip than the address they spell.
  if (!NAME.test(name) || isIP(name) !== 0) throw invalid(entry, "is not a name, address or CIDR");
  return name;
}

function parseNetwork(entry: string, text: string, prefix: string | undefined): [Address, number] {
  const width = isIP(text) === 4 ? 32 : 128;
  const bits = prefix === undefined ? width : Number(prefix);
  if (bits > width) throw invalid(entry, `has a prefix longer than ${width} bits`);
  const address = ipaddr.parse(text);
  return address.range() === "ipv4Mapped" && bits >= MAPPED_PREFIX_BITS
    ? [ipaddr.process(text), bits - MAPPED_PREFIX_BITS]
    : [address, bits];
}

function parsePort(entry: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const port = /^\d+$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65535) throw invalid(entry, "needs a port from 1 to 65535");
  return port;
}

function invalid(entry: string, fault: string): SetupError {
  return new SetupError(`--trust-destination "${entry}" ${fault}. ${FORM}`);
}

/** The URL is not repeated, since it may hold credentials. */
function wholeUrl(entry: string): SetupError {
  const [, tenant = "", text = ""] = /^([^@/]+@)?(.*)$/s.exec(entry) ?? [];
  const url = URL.parse(text);
  const remedy = url?.hostname
    ? `Pass ${trustFlagFor(url).replace(" ", () => ` ${tenant}`)} instead.`
    : FORM;
  return new SetupError(`--trust-destination takes a host, not a URL. ${remedy}`);
}
