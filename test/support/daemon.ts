import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, closeSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A probe for `startDaemon`: it rejects until the loopback port takes a connection. */
export async function isListening(port: number) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.destroy();
}

/** A new folder, as options for `spawn`. Servers that refuse to run as root get `nobody`. */
export function unprivilegedFolder(): { cwd: string; uid?: number; gid?: number } {
  const cwd = mkdtempSync(join(tmpdir(), "waybill-test-"));
  if (process.getuid?.() !== 0) return { cwd };
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  const [uid, gid] = [id("-u"), id("-g")];
  chownSync(cwd, uid, gid);
  return { cwd, uid, gid };
}

/** Starts a server, and waits until `probe` succeeds. The result ends it with a signal. */
export async function startDaemon(
  [command, ...args]: [string, ...string[]],
  options: ReturnType<typeof unprivilegedFolder>,
  probe: () => Promise<unknown>,
) {
  const logFile = join(options.cwd, "output.log");
  const log = openSync(logFile, "a");
  const child: ChildProcess = spawn(command, args, { ...options, stdio: ["ignore", log, log] });
  closeSync(log);
  const exited = once(child, "exit");
  const endWithUs = () => child.kill("SIGQUIT");
  process.on("exit", endWithUs);

  const isUp = () =>
    probe().then(
      () => true,
      () => false,
    );
  while (!(await isUp())) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new Error(`${command} did not start:\n${readFileSync(logFile, "utf8")}`);
    }
    await setTimeout(25);
  }
  return async (signal: NodeJS.Signals) => {
    process.off("exit", endWithUs);
    child.kill(signal);
    await exited;
  };
}
