import { eventually, type TenantApi } from "./api.js";
import type { ManualClock } from "./manual-clock.js";
import type { Received } from "./receiver.js";

/** Publishes one batch. Each event's data is its name, and its resource is the name's first letter. */
export async function publishNamed({ api, id }: TenantApi, ...names: string[]) {
  const events = names.map((name) => ({
    tenant: id,
    type: "invoice.paid",
    resource_id: name.startsWith("-") ? null : name[0],
    data: { name },
  }));
  const { data } = await api.ok("POST", "/events/batch", { events });
  return data.map((event: { id: string }) => event.id) as string[];
}

export const nameOf = (request: Pick<Received, "json">): string => request.json.data.name;

export const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

/** Moves the clock on in steps until the check passes. */
export function advanceUntil<Result>(clock: ManualClock, stepMs: number, check: () => Result) {
  return eventually(() => {
    clock.advance(stepMs);
    return check();
  });
}
