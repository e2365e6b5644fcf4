import { hostname as machineName } from "node:os";
import addressparser from "nodemailer/lib/addressparser";
import { SetupError } from "../base/setup-error.js";
import { fixedAddresses, literalAddress, specialRange } from "../egress/addresses.js";

/**
 * `implicit` is TLS from the first byte. `required` and `offered` are STARTTLS. `local` is
 * `offered` with any certificate, for a server whose traffic never leaves this machine.
 */
export type SmtpTls = "implicit" | "required" | "offered" | "local" | "off";

export interface SmtpServer {
  readonly host: string;
  readonly port: number;
  readonly tls: SmtpTls;
  readonly auth: { readonly user: string; readonly pass: string } | undefined;
}

export interface MailSettings {
  readonly server: SmtpServer;
  readonly from: { readonly name: string; readonly address: string };
}

const DEFAULT_PORTS: Readonly<Record<string, number>> = { "smtp:": 587, "smtps:": 465 };

/** It never repeats any part of the URL: in a mistyped one, any part may be the password. */
function wrongUrl(problem: string): SetupError {
  return new SetupError(
    `--smtp-url ${problem}. Write it as smtp://HOST:PORT or smtps://USER:PASSWORD@HOST, and percent-encode any / ? # or % in the user and password.`,
  );
}

function authOf({ username, password }: URL): SmtpServer["auth"] {
  if (!username && !password) return undefined;
  if (!username || !password) throw wrongUrl("needs both a user and a password, or neither");
  try {
    return { user: decodeURIComponent(username), pass: decodeURIComponent(password) };
  } catch {
    throw wrongUrl("has a stray % in its user or password");
  }
}

function tlsOf({ protocol, search, hostname, password }: URL): SmtpTls {
  if (protocol === "smtp:" && search === "?tls=required") return "required";
  if (protocol === "smtp:" && search === "?tls=off") return "off";
  if (search) throw wrongUrl("takes no query but ?tls=required or ?tls=off, after smtp://");
  if (protocol === "smtps:") return "implicit";
  const [address] = fixedAddresses(hostname.toLowerCase()) ?? [];
  if (address && specialRange(address) === "loopback") return "local";
  return password ? "required" : "offered";
}

function parseServer(text: string): SmtpServer {
  const url = URL.parse(text.trim());
  const defaultPort = url && DEFAULT_PORTS[url.protocol];
  if (!url?.hostname || !defaultPort || url.port === "0") throw wrongUrl("is not an SMTP URL");
  if (url.pathname.length > 1 || url.hash) throw wrongUrl("must have no path or fragment");
  return {
    host: literalAddress(url.hostname) ?? url.hostname,
    port: Number(url.port || defaultPort),
    tls: tlsOf(url),
    auth: authOf(url),
  };
}

function parseSender(text: string): MailSettings["from"] {
  const [sender, ...others] = addressparser(text);
  if (sender?.address && others.length === 0 && /^[^\s@]+@[^\s@]+$/.test(sender.address)) {
    return { name: sender.name, address: sender.address };
  }
  throw new SetupError(
    `--mail-from must be one address, such as notices@example.com or '"Example, Inc." <notices@example.com>'.`,
  );
}

function defaultSender(publicUrl: string | undefined): MailSettings["from"] {
  const host = publicUrl && new URL(publicUrl).hostname;
  const domain = host && !literalAddress(host) ? host : machineName();
  return { name: "Waybill", address: `waybill@${domain}` };
}

/** Nothing without a URL: the server then sends no mail. */
export function parseMailSettings(
  smtpUrl?: string,
  mailFrom?: string,
  publicUrl?: string,
): MailSettings | undefined {
  const from = mailFrom === undefined ? defaultSender(publicUrl) : parseSender(mailFrom);
  return smtpUrl === undefined ? undefined : { server: parseServer(smtpUrl), from };
}
