import type { TestProject } from "vitest/node";
import { findPostgres, startCluster } from "./postgres-cluster.js";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string | undefined;
    servicesOnPostgres: boolean | undefined;
  }
}

/** One cluster serves the whole run. Nothing crashes it, so it need not flush. */
export default async function setup(project: TestProject) {
  if (!findPostgres()) return undefined;
  const cluster = await startCluster({
    fsync: "off",
    full_page_writes: "off",
    max_connections: 500,
  });
  project.provide("postgresUrl", cluster.url);
  return cluster.remove;
}
