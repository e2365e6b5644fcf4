import { forEach, range, waitUntil } from "./timing.mjs";

export const USUAL_TENANTS = 100;

export const tenantIds = ({ prefix = "tenant", tenants = USUAL_TENANTS } = {}) =>
  range(tenants).map((index) => `${prefix}-${index}`);

/** Makes the tenants `PREFIX-0` and up, with endpoints that lead to the receiver. */
export function addTenants(node, receiver, shape = {}) {
  const { endpoints = 1, manner = "hooks", settings } = shape;
  return forEach(
    tenantIds(shape),
    async (tenant) => {
      await node.api("PUT", `/tenants/${tenant}`, {});
      for (const index of range(endpoints)) {
        const url = `${receiver.origin}/${manner}/${tenant}/${index}`;
        await node.api("POST", `/tenants/${tenant}/endpoints`, { url, ...settings });
      }
    },
    // On PostgreSQL, each change waits until no node can remember what it replaced.
    500,
  );
}

/** Asks at most the usual number of tenants, so that the asking costs the same in every case. */
export function untilNonePending(node, shape) {
  return forEach(tenantIds(shape).slice(0, USUAL_TENANTS), (tenant) => {
    const path = `/tenants/${tenant}/deliveries?status=pending&limit=1`;
    const isDone = async () => (await node.api("GET", path)).data.length === 0;
    return waitUntil("the attempts to be recorded", isDone, { everyMs: 5 });
  });
}
