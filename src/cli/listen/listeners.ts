import { hash } from "node:crypto";
import { homedir, hostname } from "node:os";
import type { Endpoint, Waybill } from "../../client/index.js";

/** A listener's endpoint is named after its machine, user and process. */
const LISTENER_ID = /^listen-([0-9a-f]{8})-([1-9]\d*)$/;
const HERE = hash("sha256", `${hostname()} ${homedir()}`).slice(0, 8);

export const OWN_LISTENER = {
  id: `listen-${HERE}-${process.pid}`,
  name: `waybill listen on ${hostname()}`,
};

export interface Listeners {
  here: Endpoint[];
  elsewhere: Endpoint[];
  /** Left behind by a process on this machine that was killed. */
  abandoned: Endpoint[];
}

function isAnotherRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function findListeners(waybill: Waybill, tenant: string): Promise<Listeners> {
  const found: Listeners = { here: [], elsewhere: [], abandoned: [] };
  for await (const endpoint of waybill.endpoints.list(tenant, { limit: 100 })) {
    const [, machine, pid] = LISTENER_ID.exec(endpoint.id) ?? [];
    if (machine === undefined || endpoint.url !== null) continue;
    if (machine !== HERE) found.elsewhere.push(endpoint);
    else found[isAnotherRunning(Number(pid)) ? "here" : "abandoned"].push(endpoint);
  }
  return found;
}
