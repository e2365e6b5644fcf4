import type { FastifyInstance } from "fastify";
import { BacklogGauge } from "../stats/backlog-gauge.js";
import { backlogOf } from "../stats/health.js";
import { StorageUnavailable } from "../store/database.js";
import { readDepths } from "../store/stats/queue-depth.js";
import { authenticate, authorize } from "./access.js";
import { probeStorage } from "./health.js";
import type { Services } from "./services.js";

/** Every node has this route, whatever its role. */
export function addMetricsRoute(app: FastifyInstance, services: Services): void {
  const { database, clock, meters, intake } = services;
  const gauge = new BacklogGauge(
    async () => backlogOf(await readDepths(database, clock.now())),
    clock,
  );

  app.get("/metrics", async (request, reply) => {
    authorize(await authenticate(services, request), ["operator", "metrics"]);
    const backlog = await probeStorage(database, intake)
      .then(() => gauge.read())
      .catch((error: unknown) => {
        if (error instanceof StorageUnavailable) return undefined;
        throw error;
      });
    const { expose } = await import("../metrics/exposition.js");
    const { type, text } = await expose({ meters, backlog, now: clock.now() });
    return reply.header("cache-control", "no-store").type(type).send(text);
  });
}
