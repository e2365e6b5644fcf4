import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { freePort } from "../../test/support/daemon.js";

const KEYS = {
  WAYBILL_OPERATOR_KEY: randomBytes(24).toString("hex"),
  WAYBILL_MASTER_KEY: randomBytes(32).toString("base64"),
};
const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export type Node = Awaited<ReturnType<typeof startNode>>;

/** The built server as a process of its own. It keeps its port when it is started again. */
export async function startNode(databaseUrl: string, role = "all") {
  const port = await freePort();
  const pool = new Pool(`http://127.0.0.1:${port}`);
  const flags = ["--port", `${port}`, "--database-url", databaseUrl, "--role", role];
  const args = ["dist/cli/main.js", "serve", ...flags, "--trust-destination", "127.0.0.1"];
  let child: ChildProcess;
  let isKilled = false;

  const node = {
    async call(
      method: string,
      path: string,
      body?: string,
      moreHeaders = {},
      headersTimeout = 60_000,
    ) {
      const headers = {
        authorization: `Bearer ${KEYS.WAYBILL_OPERATOR_KEY}`,
        "content-type": "application/json",
        ...moreHeaders,
      };
      const answer = await pool.request({ method, path, headers, body, headersTimeout });
      return { status: answer.statusCode, text: await answer.body.text() };
    },
    async start() {
      isKilled = false;
      child = spawn(process.execPath, args, { env: KEYS, stdio: ["ignore", "ignore", "inherit"] });
      running.add(child);
      child.on("exit", (code) => {
        running.delete(child);
        if (!isKilled) throw new Error(`A node ended by itself, with the code ${code}.`);
      });
      while ((await node.call("GET", "/readyz").catch(() => undefined))?.status !== 200)
        await sleep(50);
    },
    signal: (signal: "SIGSTOP" | "SIGCONT") => child.kill(signal),
    async kill() {
      isKilled = true;
      child.kill("SIGKILL");
      await once(child, "exit");
    },
  };
  await node.start();
  return node;
}
