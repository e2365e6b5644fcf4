import type { FastifyInstance } from "fastify";
import { handlerFor, send } from "./handler.js";
import { openApiDocument } from "./openapi.js";
import { BodyBudget } from "./request-body.js";
import { API_PREFIX, type Route } from "./route.js";
import { auditRoutes } from "./routes/audit.js";
import { consoleRoutes } from "./routes/console.js";
import { creditRoutes } from "./routes/credits.js";
import { deliveryRoutes } from "./routes/deliveries.js";
import { documentRoutes } from "./routes/documents.js";
import { endpointRoutes } from "./routes/endpoints.js";
import { eventTypeRoutes } from "./routes/event-types.js";
import { eventRoutes } from "./routes/events.js";
import { explanationRoutes } from "./routes/explanations.js";
import { keyRoutes } from "./routes/keys.js";
import { linkRoutes } from "./routes/links.js";
import { masterKeyRoutes } from "./routes/master-key.js";
import { pdfRoutes } from "./routes/pdfs.js";
import { profileRoutes } from "./routes/profiles.js";
import { pullRoutes } from "./routes/pull.js";
import { rejectedEventRoutes } from "./routes/rejected-events.js";
import { statsRoutes } from "./routes/stats.js";
import { taskRoutes } from "./routes/tasks.js";
import { tenantRoutes } from "./routes/tenants.js";
import type { Services } from "./services.js";
export const ROUTE_GROUPS: Readonly<Record<string, readonly Route[]>> = {
  Tenants: tenantRoutes,
  Keys: [...keyRoutes, ...masterKeyRoutes],
  "Audit log": auditRoutes,
  Endpoints: [...endpointRoutes, ...profileRoutes],
  Events: [...eventRoutes, ...rejectedEventRoutes, ...eventTypeRoutes],
  "Pull endpoints": pullRoutes,
  Deliveries: deliveryRoutes,
  Tasks: taskRoutes,
  Documents: [...documentRoutes, ...pdfRoutes],
  Links: linkRoutes,
  Explanations: explanationRoutes,
  Statistics: statsRoutes,
  Console: consoleRoutes,
  Credits: creditRoutes,
};

export function addApiRoutes(app: FastifyInstance, services: Services): void {
  const budget = new BodyBudget();
  for (const route of Object.values(ROUTE_GROUPS).flat()) {
    app.route({
      method: route.method,
      url: API_PREFIX + route.path.replace(/\{(\w+)\}/g, ":$1"),
      handler: handlerFor(route, services, budget),
    });
  }
  app.get(`${API_PREFIX}/openapi.json`, (_request, reply) => {
    send(reply, { status: 200, body: openApiDocument(ROUTE_GROUPS) });
  });
}
