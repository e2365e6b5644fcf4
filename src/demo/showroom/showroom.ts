import { setTimeout as sleep } from "node:timers/promises";
import { DAY, HOUR, MINUTE, SECOND } from "../../base/clock.js";
import type { Server } from "../../server.js";
import { hasDueDeliveries } from "../../store/stats/queue-depth.js";
import type { Stage } from "../stage.js";
import { startCustomerServers } from "./customer-servers.js";
import { CUSTOMERS, type Customer } from "./customers.js";
import { Platform } from "./platform.js";
import type { TimeLapse } from "./time-lapse.js";

export const HISTORY_MS = 2 * DAY;
const LIVE_UPLOAD_EVERY_MS = 15 * SECOND;

/** Busiest in the early afternoon, and at a quarter of that at night. */
function uploadsIn({ uploadsPerHour }: Customer, start: number, lengthMs: number): number {
  const daylight = 1 + 0.6 * Math.cos(((new Date(start).getHours() - 14) / 12) * Math.PI);
  return Math.floor((uploadsPerHour * daylight * lengthMs) / HOUR + Math.random());
}

/** A jump while an attempt is under way would time it out. */
async function settle({ services }: Server, clock: TimeLapse, signal: AbortSignal): Promise<void> {
  while (await hasDueDeliveries(services.database, clock.now())) {
    await sleep(5, undefined, { signal });
    clock.runDueTimers();
  }
}

async function makeHistory(
  platform: Platform,
  clock: TimeLapse,
  untilSettled: () => Promise<void>,
): Promise<void> {
  const start = clock.now();
  for (let passed = 0; passed < HISTORY_MS; ) {
    // The last hour is also shown by the minute.
    const stepMs = HISTORY_MS - passed > HOUR ? HOUR : 5 * MINUTE;
    clock.jumpTo(start + passed);
    passed += stepMs;
    const reports = CUSTOMERS.flatMap((customer) => [
      ...Array.from({ length: uploadsIn(customer, clock.now(), stepMs) }, () =>
        platform.upload(customer),
      ),
      platform.reportCredits(customer, passed / HISTORY_MS),
    ]);
    await Promise.all(reports);
    await untilSettled();
  }
}

async function invite(stage: Stage): Promise<void> {
  const linkFrom = async (path: string, body: object): Promise<string> =>
    (await stage.call<{ url: string }>("POST", `${path}/console-links`, body)).url;
  stage.heading("Open the console. Each link works once.");
  stage.say(`As the operator:  ${await linkFrom("", {})}`);
  stage.say(`As a customer:    ${await linkFrom("/tenants/acme", { role: "admin" })}`);
  stage.say(`To sign in again, or to call the API, use the key ${stage.operatorKey}`);
  stage.heading(
    "Ask Acme's console why nothing arrived for task-locked, task-imported or task-repeated.",
  );
  stage.heading("Uploads keep coming. Ctrl-C stops the demo, and deletes its data.");
}

/** Really sends two days of deliveries in a few seconds, then goes on until it is interrupted. */
export async function keepShowroom(stage: Stage, server: Server, clock: TimeLapse): Promise<void> {
  const { signal } = stage;
  const servers = await startCustomerServers(clock);
  const platform = new Platform(stage);
  try {
    console.log("Making two days of history...");
    await platform.signUp(servers.url);
    await makeHistory(platform, clock, () => settle(server, clock, signal));
    clock.catchUp();
    await platform.reportPuzzles();
    await invite(stage);
    for (;;) {
      await sleep(LIVE_UPLOAD_EVERY_MS, undefined, { signal });
      // A visitor may have erased the tenant.
      await platform.upload(CUSTOMERS[0] as Customer).catch(() => {});
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    servers.close();
  }
}
