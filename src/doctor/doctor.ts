import type { Config } from "../config.js";
import { directDialler } from "../egress/dialler.js";
import { reachProxy } from "../egress/proxy.js";
import type { ProxySettings } from "../egress/proxy-settings.js";
import type { MailSettings } from "../mail/settings.js";
import { Smtp } from "../mail/smtp.js";
import { checkClock } from "./clock.js";
import { examineDatabase } from "./database.js";
import { type Finding, failed, ok, warning } from "./finding.js";
import { checkKeys } from "./keys.js";
import { PATIENCE_MS, reasonOf } from "./network.js";
import { checkPublicUrl } from "./public-url.js";

export type Diagnosis = Finding & { check: string };

async function checkMail(mail: MailSettings | undefined): Promise<Finding[]> {
  if (!mail)
    return [warning("No notice is mailed to any tenant.", "Set --smtp-url and --mail-from.")];
  const server = `${mail.server.host} port ${mail.server.port}`;
  const fault = await new Smtp(mail).verify();
  if (!fault)
    return [
      ok(
        `${server} takes the connection${mail.server.auth ? " and the login" : ""}. No mail was sent.`,
      ),
    ];
  return [
    fault.code === "EAUTH"
      ? failed(`${server} refuses the login.`, "Correct the user and password in --smtp-url.")
      : failed(
          `${server} cannot be used: ${fault.reason ?? `it answers ${fault.reply}`}.`,
          "Check the host and port in --smtp-url, its certificate, and whether it needs smtps://.",
        ),
  ];
}

async function checkProxy(proxy: ProxySettings | undefined): Promise<Finding[]> {
  if (!proxy) return [];
  const server = `${proxy.host} port ${proxy.port}`;
  try {
    (await reachProxy(proxy, directDialler, AbortSignal.timeout(PATIENCE_MS))).destroy();
    return [ok(`${server} takes the connection. A test delivery would also try its login.`)];
  } catch (error) {
    return [
      failed(
        `${server} cannot be reached: ${reasonOf(error)}.`,
        "Start it, or correct --proxy-url.",
      ),
    ];
  }
}

/** Checks what a server with these settings would find. It writes nothing, and sends no mail or event. */
export async function diagnose(config: Config, timeUrl?: string): Promise<Diagnosis[]> {
  const { findings, reader, clockAheadMs } = await examineDatabase(config);
  const checks = {
    database: Promise.resolve(findings),
    keys: checkKeys(reader, config),
    clock: checkClock(reader, clockAheadMs, timeUrl),
    mail: checkMail(config.mail),
    "public URL": checkPublicUrl(reader, config.publicUrl),
    "egress proxy": checkProxy(config.proxy),
  };
  const all = Object.entries(checks).map(async ([check, running]) => {
    const found = await running.catch((error: Error) => [
      failed(`The check broke off: ${error.message}`),
    ]);
    return found.map((finding) => ({ check, ...finding }));
  });
  return (await Promise.all(all).finally(() => reader?.close())).flat();
}
