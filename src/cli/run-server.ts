import { resolve } from "node:path";
import { tuneHeaps } from "../base/garbage.js";
import { SetupError } from "../base/setup-error.js";
import { VERSION } from "../base/version.js";
import type { Config } from "../config.js";
import { parseProxyUrl } from "../egress/proxy-settings.js";
import { parseTrustedDestination } from "../egress/trust.js";
import { readProfileFiles } from "../endpoints/profile-files.js";
import { parseMailSettings } from "../mail/settings.js";
import { masterKeysFromVariables } from "../secrets/master-key.js";
import { type Server, startServer } from "../server.js";
import { isUsableKey, MIN_PLATFORM_KEY_LENGTH } from "../tenants/keys.js";
import { consoleUrl, LINK_MINUTES, OPERATOR_SCOPE } from "../tenants/sessions.js";

export type ServeFlags = Omit<Config, "trustDestination"> & {
  trustDestination?: string[];
  profile?: string[];
  proxyUrl?: string;
  smtpUrl?: string;
  mailFrom?: string;
};

export function toConfig({
  proxyUrl,
  smtpUrl,
  mailFrom,
  profile = [],
  ...flags
}: ServeFlags): Config {
  const operatorKey = process.env.WAYBILL_OPERATOR_KEY?.trim();
  if (operatorKey !== undefined && !isUsableKey(operatorKey, MIN_PLATFORM_KEY_LENGTH)) {
    throw new SetupError(
      `WAYBILL_OPERATOR_KEY must be ${MIN_PLATFORM_KEY_LENGTH} or more ASCII characters, with no spaces. Make one with: openssl rand -hex 32`,
    );
  }
  return {
    ...flags,
    data: resolve(flags.data),
    trustDestination: (flags.trustDestination ?? []).map(parseTrustedDestination),
    profiles: readProfileFiles(profile),
    proxy: proxyUrl === undefined ? undefined : parseProxyUrl(proxyUrl),
    mail: parseMailSettings(smtpUrl, mailFrom, flags.publicUrl),
    operatorKey,
    ...masterKeysFromVariables(),
  };
}

function welcome(
  { url, firstKey }: Server,
  { data, databaseUrl, role, operatorKey }: Config,
): string {
  const listening = `Waybill ${VERSION} is listening on ${url}`;
  if (role === "worker") return `${listening}\nIt is a worker: it delivers, and serves no API.\n`;
  const where = databaseUrl ? "--database-url URL" : "--data DIR";
  const keyVariable = operatorKey ? "WAYBILL_OPERATOR_KEY" : "WAYBILL_KEY";
  const keyLines = firstKey
    ? ["This is your operator key. It is shown only this once:", `  export WAYBILL_KEY=${firstKey}`]
    : [
        `If you have lost the operator key, \`waybill keys create --role operator ${where}\` makes another.`,
      ];
  return [
    listening,
    `Its data is in ${databaseUrl ? "PostgreSQL" : data}`,
    "",
    ...(operatorKey ? [] : [...keyLines, ""]),
    "Next, make a tenant:",
    `  curl -X PUT -H "Authorization: Bearer $${keyVariable}" ${url}/api/v1/tenants/acme`,
    "",
  ].join("\n");
}

async function consoleWelcome({ services: { sessions, publicUrl } }: Server): Promise<string> {
  // Anything but a terminal may be a log, which must not hold a way in.
  if (!process.stdout.isTTY) {
    return `The console is at ${publicUrl()}/console/. \`waybill console-link\` makes a link that signs in.\n`;
  }
  const link = consoleUrl(publicUrl(), await sessions.issue("link", OPERATOR_SCOPE));
  return `Open the console. This link works once, within ${LINK_MINUTES} minutes:\n  ${link}\n`;
}

/** A terminal's Ctrl-C arrives twice under `npm start`, so a repeated signal changes nothing. */
function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });
}

export async function runServer(flags: ServeFlags): Promise<void> {
  const config = toConfig(flags);
  const signalled = stopSignal();
  const server = await startServer(config);
  // Not sooner: once a flag has changed, V8 compiles Node's own modules afresh.
  tuneHeaps();
  console.log(welcome(server, config));
  if (config.role !== "worker") console.log(await consoleWelcome(server));
  server.services.log.info({ signal: await signalled }, "stopping once attempts in flight end");
  await server.stop();
}
