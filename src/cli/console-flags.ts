import { InvalidArgumentError, type Option } from "commander";
import { collectList, flag, parseText } from "./flags.js";

/** Gives it as `#rrggbb`. The `#` may be left out, since a shell takes it for a comment. */
export function parseColor(text: string): string {
  const [, digits] = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/.exec(text.trim().toLowerCase()) ?? [];
  if (digits) return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
  throw new InvalidArgumentError("It must be a hexadecimal colour, such as 0b6bcb.");
}

/** It goes into a header, so nothing but a scheme, a host and a port may pass. */
function parseOrigin(text: string): string {
  const url = URL.parse(text);
  const isOrigin = url && url.href === `${url.origin}/`;
  if (isOrigin && /^https?:\/\/(\*\.)?[a-z0-9.-]+(:\d+)?$/.test(url.origin)) return url.origin;
  throw new InvalidArgumentError(
    "It must be an origin such as https://app.example.com or https://*.example.com, with no path.",
  );
}

export function collectOrigins(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...collectList(text).map(parseOrigin)];
}

export function consoleFlags(): Option[] {
  return [
    flag("--brand-name <name>", "the name that the console shows").argParser(parseText),
    flag("--brand-logo <file>", "the console's logo: SVG, PNG, JPEG or WebP").argParser(parseText),
    flag("--brand-color <hex>", "the console's accent colour").argParser(parseColor),
    flag("--frame-origin <origin>", "a site that may embed the console; repeatable").argParser(
      collectOrigins,
    ),
  ];
}
