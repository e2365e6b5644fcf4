import { isIP } from "node:net";
import type { FastifyRequest } from "fastify";
import ipaddr from "ipaddr.js";
import type { Address } from "../egress/addresses.js";

/** The peer's address, or the one that a proxy of `--trust-proxy` has forwarded for. */
export function clientAddress({ ip, socket }: FastifyRequest): Address {
  // Some proxies add the client's port.
  const forwarded = ip?.replace(/^(?:\[(.*)\]|([^:]*))(?::\d+)?$/, "$1$2");
  const known = [forwarded, socket.remoteAddress].find((text) => text && isIP(text) !== 0);
  return ipaddr.process(known?.replace(/%.*/, "") ?? "0.0.0.0");
}
