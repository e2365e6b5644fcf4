import { BUILT_IN_EVENT_TYPES } from "./built-in.js";

const TENANT = "/api/v1/tenants/{tenant}";

/** By an event's whole name, or else by its first word. */
const ROUTES: Record<string, string> = {
  task: `PUT ${TENANT}/tasks/{id}`,
  extraction: `PUT ${TENANT}/tasks/{id}`,
  document: `PUT ${TENANT}/documents/{id}`,
  "confirmation.required": `PUT ${TENANT}/documents/{id}`,
  "confirmation.received": `POST ${TENANT}/documents/{id}/confirmation`,
  "landing_page.opened": `POST ${TENANT}/links/{id}/opened`,
  "landing_page.clicked": `POST ${TENANT}/links/{id}/clicked`,
  credit: `PUT ${TENANT}/credits`,
  "endpoint.test": `POST ${TENANT}/endpoints/{id}/test`,
  "webhook.test": `POST ${TENANT}/endpoints/{id}/test`,
};

/** Why each built-in type cannot be published, and what to call instead. */
export const RESERVED_TYPES: ReadonlyMap<string, string> = new Map(
  Array.from(BUILT_IN_EVENT_TYPES.keys(), (name) => {
    const route = ROUTES[name] ?? ROUTES[name.slice(0, name.indexOf("."))];
    const remedy = route ? `Cause it with ${route}, or publish` : "Only Waybill raises it. Publish";
    return [
      name,
      `type "${name}" is built in and has one shape, so it cannot be published. ${remedy} under another name.`,
    ];
  }),
);
