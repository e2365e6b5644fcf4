import { DAY, HOUR } from "../../dist/base/clock.js";
import { createInstallation } from "./installation.mjs";
import { startBlackHole } from "./receiver.mjs";
import { asFinished, asPending, endpointsOf, seed, withDatabase } from "./seed.mjs";
import { addTenants } from "./tenants.mjs";

export const MILLION = 1_000_000;
/** Just inside the default retention. */
export const HISTORY_MS = 29 * DAY;
export const TIMED = { prefix: "timed", manner: "timed" };

/** The installation that the large cases share: a million events, over the tenants that take the load. */
export async function fillHistory(context) {
  const { receiver, scaled } = context;
  const installation = await createInstallation(context);
  const blackHole = await startBlackHole();
  const node = await installation.start();
  await addTenants(node, receiver);
  await addTenants(node, receiver, TIMED);
  await addTenants(node, receiver, {
    prefix: "stuck",
    tenants: 1,
    settings: { url: blackHole.url },
  });
  await node.kill();
  await withDatabase(installation, async (database) => {
    const endpoints = await endpointsOf(database, "tenant-%");
    const period = { from: Date.now() - HISTORY_MS, to: Date.now() - HOUR };
    await seed(database, { endpoints, count: scaled(MILLION), ...period, as: asFinished });
  });
  return { installation, blackHole };
}

/** Adds a million deliveries that are due, for one endpoint that hangs. */
export function fillBacklog({ filled, scaled }) {
  return withDatabase(filled.installation, async (database) => {
    const endpoints = await endpointsOf(database, "stuck-%");
    const from = Date.now() - HOUR;
    await seed(database, { endpoints, count: scaled(MILLION), from, as: asPending });
  });
}
