import type { FastifyInstance } from "fastify";
import type { Intake } from "../events/intake.js";
import type { Database } from "../store/database.js";
import { probeReading, probeWriting } from "../store/installation.js";

export function addHealthRoutes(app: FastifyInstance, database: Database, intake: Intake): void {
  app.get("/healthz", async () => ({ status: "ok" }));
  app.get("/readyz", async () => {
    // A full disk can still be read, so once a commit has failed, only a write shows that it is back.
    if (intake.hasLostStorage) await intake.submit({ events: [], steps: probeWriting() });
    else await probeReading(database);
    return { status: "ready" };
  });
}
