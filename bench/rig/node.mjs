import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Pool } from "undici";
import { defer, launch, makeFolder } from "./processes.mjs";
import { freePort } from "./test-support.mjs";
import { waitUntil } from "./timing.mjs";

export const WAYBILL = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const MICROSECONDS_PER_TICK = 10_000;

const nodes = new Set();

/** Runs the built executable, and gives its output. Throws if it fails. */
export async function runCommand(args, env) {
  const options = { env, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(process.execPath, [WAYBILL, ...args], options)).stdout;
}

/** The built server, or another `program` with its command line. It keeps its port over restarts. */
export async function startNode(installation, options = {}) {
  const { program = [WAYBILL], flags = [], databaseUrl = installation.cluster?.url } = options;
  const { data, env } = installation;
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const pool = new Pool(origin, { headersTimeout: 60_000 });
  const log = join(makeFolder(), "output.log");
  const args = [
    ...[...program, "serve", "--port", port, "--data", data, "--trust-destination", "127.0.0.1"],
    ...(databaseUrl ? ["--database-url", databaseUrl] : []),
    ...flags,
  ];
  let server;
  const fromProc = (file) => readFileSync(`/proc/${server.pid}/${file}`, "utf8");

  async function isReady() {
    node.assertRunning();
    const answer = await pool.request({ method: "GET", path: "/readyz" }).catch(() => undefined);
    await answer?.body.dump();
    return answer?.statusCode === 200;
  }

  const node = {
    installation,
    origin,
    key: env.WAYBILL_OPERATOR_KEY,
    assertRunning: () => server.assertRunning("The server"),
    signal: (name) => server.signal(name),
    kill: () => server.kill(),

    async start() {
      server = launch(process.execPath, args, { log, env });
      await waitUntil("the server to be ready", isReady);
    },

    /** Gives undici's answer, whatever its status. */
    request(method, path, body, { headers, ...more } = {}) {
      const type = body ? { "content-type": "application/json" } : {};
      const all = { authorization: `Bearer ${node.key}`, ...type, ...headers };
      return pool.request({ method, path: `/api/v1${path}`, body, headers: all, ...more });
    },

    /** Gives the parsed answer, and throws on a refusal. A plain object is sent as JSON. */
    async api(method, path, body, more) {
      const sent = body?.constructor === Object ? JSON.stringify(body) : body;
      const answer = await node.request(method, path, sent, more);
      const text = await answer.body.text();
      if (answer.statusCode < 300) return text ? JSON.parse(text) : undefined;
      throw new Error(`${method} ${path} got ${answer.statusCode} ${text}`);
    },

    /** Gives `{ status, text }`, or nothing if the call breaks or has no answer in time. */
    tryToPublish(tenant, body, key, headersTimeout) {
      const options = { headers: { "idempotency-key": key }, headersTimeout };
      return node
        .request("POST", `/tenants/${tenant}/events`, body, options)
        .then(async (answer) => ({ status: answer.statusCode, text: await answer.body.text() }))
        .catch(() => undefined);
    },

    /** Pauses other installations until their turn, so that work they put off cannot slow this one. */
    async takeTurn() {
      for (const other of nodes) {
        other.signal(other.installation === installation ? "SIGCONT" : "SIGSTOP");
      }
      await waitUntil("the server to be ready", isReady);
    },

    residentMegabytes: () => (1024 * /VmRSS:\s*(\d+)/.exec(fromProc("status"))[1]) / 1e6,

    async peakMegabytesDuring(action) {
      let peak = node.residentMegabytes();
      const timer = setInterval(() => {
        peak = Math.max(peak, node.residentMegabytes());
      }, 20);
      await action().finally(() => clearInterval(timer));
      return peak;
    },

    cpuMicroseconds() {
      const [user, system] = fromProc("stat").split(" ").slice(13, 15).map(Number);
      return (user + system) * MICROSECONDS_PER_TICK;
    },
  };
  nodes.add(node);
  defer(() => nodes.delete(node) && pool.destroy());
  await node.start();
  return node;
}
