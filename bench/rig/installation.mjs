import { randomBytes } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { startNode } from "./node.mjs";
import { defer, makeFolder } from "./processes.mjs";
import { query, startCluster } from "./test-support.mjs";

const POSTGRES_SETTINGS = {
  fsync: "on",
  synchronous_commit: "on",
  shared_buffers: "512MB",
  wal_buffers: "64MB",
  max_wal_size: "4GB",
  jit: "off",
};

/** An empty data folder, or an empty PostgreSQL cluster of its own, on which nodes can start. */
export async function createInstallation({ store, receiver }) {
  const data = join(makeFolder(), "data");
  const cluster = store === "postgres" ? await startCluster(POSTGRES_SETTINGS) : undefined;
  if (cluster) defer(cluster.remove);

  const installation = {
    data,
    cluster,
    env: {
      PATH: process.env.PATH,
      WAYBILL_OPERATOR_KEY: randomBytes(24).toString("hex"),
      WAYBILL_MASTER_KEY: randomBytes(32).toString("base64"),
      NODE_EXTRA_CA_CERTS: receiver.certificate,
    },
    start: (options) => startNode(installation, options),
    sql: (text, values) => query(cluster.url, text, values),

    /** PostgreSQL's write-ahead log is left out, since its settings alone decide its size. */
    async diskBytes() {
      if (!cluster) {
        return readdirSync(data).reduce((sum, file) => sum + statSync(join(data, file)).size, 0);
      }
      const [{ bytes }] = await installation.sql("SELECT pg_database_size('postgres') AS bytes");
      return Number(bytes);
    },
  };
  return installation;
}

/** One node on a new installation. */
export async function startFresh(context, options) {
  return (await createInstallation(context)).start(options);
}
