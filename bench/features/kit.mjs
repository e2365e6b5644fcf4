import { randomBytes } from "node:crypto";
import { join } from "node:path";
import Database from "better-sqlite3";
import pg from "pg";
import { fetchHandler, openInbox, signedFixture, taskDocuments, verify } from "waybill/receiver";
import { defer, makeFolder } from "../rig/processes.mjs";
import { range, waitUntil } from "../rig/timing.mjs";
import { DATA } from "./workbench.mjs";

const SIGNING = { profile: "standard", secret: `whsec_${randomBytes(32).toString("base64")}` };

const requestsOf = ({ n }) => ({
  requests: range(n).map(() => signedFixture({ ...SIGNING, type: "invoice.paid", data: DATA })),
});

async function receiveAll({ requests, times }, onEvent) {
  const handler = fetchHandler({ ...SIGNING, onEvent });
  return times(
    async (index) => (await handler(new Request("http://127.0.0.1/", requests[index]))).ok,
  );
}

/** Of the same kind as the server's. */
function openDatabase({ cluster }) {
  const database = cluster
    ? new pg.Pool({ connectionString: cluster.url, max: 4 })
    : new Database(join(makeFolder(), "inbox.db"));
  if (!cluster) database.pragma("journal_mode = WAL");
  defer(() => (cluster ? database.end() : database.close()));
  return database;
}

export const KIT_FEATURES = [
  {
    name: "handle requests",
    size: 100,
    isRead: true,
    prepare: requestsOf,
    via: { "receiver kit": (w) => receiveAll(w, () => {}) },
  },
  {
    name: "verify and read a task",
    size: 300,
    isRead: true,
    prepare: ({ n }) => ({
      request: signedFixture({
        ...SIGNING,
        documents: range(n).map(() => ({ extraction_data: DATA })),
      }),
    }),
    via: {
      async "receiver kit"({ request }) {
        let count = 0;
        const event = verify({ ...SIGNING, headers: request.headers, body: request.body });
        for await (const _ of taskDocuments(event, request.access)) count++;
        return count;
      },
    },
  },
  {
    name: "pass through the inbox",
    size: 20,
    prepare: (w) => ({ ...requestsOf(w), database: openDatabase(w.node.installation) }),
    via: {
      async "receiver kit"(w) {
        const handled = new Set();
        const handle = ({ id }) => handled.add(id);
        const inbox = await openInbox({ database: w.database, endpoint: w.tenant, handle });
        await receiveAll(w, inbox.accept);
        await waitUntil("the inbox", () => handled.size === w.n, { everyMs: 1 });
        await inbox.close();
        return handled.size;
      },
    },
  },
];
