import type { FastifyInstance } from "fastify";
import type { Intake } from "../events/intake.js";
import type { Database } from "../store/database.js";
import { probeReading, probeWriting } from "../store/installation.js";

/** Throws `StorageUnavailable` unless the database can be read and written. */
export async function probeStorage(database: Database, intake: Intake): Promise<void> {
  // A full disk can still be read, so once a commit has failed, only a write shows that it is back.
  if (intake.hasLostStorage) await intake.submit({ events: [], steps: probeWriting() });
  else await probeReading(database);
}

export function addHealthRoutes(app: FastifyInstance, database: Database, intake: Intake): void {
  app.get("/healthz", async () => ({ status: "ok" }));
  app.get("/readyz", async () => {
    await probeStorage(database, intake);
    return { status: "ready" };
  });
}
