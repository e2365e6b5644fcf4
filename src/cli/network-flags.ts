import { isIP } from "node:net";
import { InvalidArgumentError, type Option } from "commander";
import { DEFAULT_KEY_RATE_LIMIT, DEFAULT_SIGN_IN_LIMIT } from "../limits/defaults.js";
import { collectList, flag } from "./flags.js";

function parseLimit(text: string): number {
  if (/^\s*\d{1,7}\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number such as 100, or 0 for no limit.");
}

function parseNetwork(text: string): string {
  const [, address = "", prefix] = /^([^/%]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const width = isIP(address) === 4 ? 32 : 128;
  const bits = Number(prefix ?? width);
  if (isIP(address) === 0 || bits > width) {
    throw new InvalidArgumentError(
      "It must be an address or a CIDR, such as 127.0.0.1 or 10.0.0.0/8.",
    );
  }
  if (bits > 0) return `${address}/${bits}`;
  throw new InvalidArgumentError(
    "That would let every client name its own address. Give the network of your proxies.",
  );
}

export function networkFlags(): Option[] {
  return [
    // No parser here: its refusal would print the URL, with the password.
    flag("--proxy-url <url>", "send deliveries through this proxy: http://USER:PASSWORD@HOST:PORT"),
    flag(
      "--trust-proxy <cidr>",
      "a reverse proxy whose X-Forwarded-For counts; repeatable",
    ).argParser((text, earlier: string[] = []) => [
      ...earlier,
      ...collectList(text).map(parseNetwork),
    ]),
    flag("--key-rate-limit <count>", "requests a second for each tenant key; 0 for no limit")
      .default(DEFAULT_KEY_RATE_LIMIT)
      .argParser(parseLimit),
    flag("--failed-sign-in-limit <count>", "wrong keys a minute from one address; 0 for no limit")
      .default(DEFAULT_SIGN_IN_LIMIT)
      .argParser(parseLimit),
  ];
}
