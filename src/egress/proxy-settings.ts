import { SetupError } from "../base/setup-error.js";
import { literalAddress } from "./addresses.js";
import { portOf } from "./trust.js";

export interface ProxySettings {
  readonly host: string;
  readonly port: number;
  readonly usesTls: boolean;
  /** The value of `Proxy-Authorization`. */
  readonly authorization: string | undefined;
}

/** It never repeats any part of the URL: in a mistyped one, any part may be the password. */
function wrongUrl(problem: string): SetupError {
  return new SetupError(
    `--proxy-url ${problem}. Write it as http://HOST:PORT or https://USER:PASSWORD@HOST:PORT, and percent-encode any / ? # or % in the user and password.`,
  );
}

function authorizationOf({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  try {
    return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`;
  } catch {
    throw wrongUrl("has a stray % in its user or password");
  }
}

export function parseProxyUrl(text: string): ProxySettings {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol) || url.port === "0") {
    throw wrongUrl("is not the URL of an HTTP proxy");
  }
  if (url.pathname !== "/" || url.search || url.hash) {
    throw wrongUrl("must have no path, query or fragment");
  }
  return {
    host: literalAddress(url.hostname) ?? url.hostname,
    port: portOf(url),
    usesTls: url.protocol === "https:",
    authorization: authorizationOf(url),
  };
}
