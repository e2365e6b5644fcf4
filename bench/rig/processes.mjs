import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findOrInstall } from "./test-support.mjs";

const cleanUps = [];

/** Runs `action` when the innermost `scoped` ends, or the run is interrupted. */
export function defer(action) {
  cleanUps.push(action);
}

async function unwindTo(depth) {
  while (cleanUps.length > depth) await cleanUps.pop()();
}

export const cleanUp = () => unwindTo(0);

export async function scoped(action) {
  const depth = cleanUps.length;
  try {
    return await action();
  } finally {
    await unwindTo(depth);
  }
}

let isEnding = false;
export const isInterrupted = () => isEnding;

async function abort(reason) {
  if (isEnding) return;
  isEnding = true;
  console.error(reason);
  await cleanUp().finally(() => process.exit(2));
}
for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "uncaughtException"]) process.on(event, abort);

export function makeFolder() {
  const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
  defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function findProgram(command, options) {
  const path = findOrInstall({ command, debian: command, ...options });
  if (!path) throw new Error(`${command} is missing. Install it, and run this again.`);
  return path;
}

/** Starts a program that cannot outlive this one: the kernel ends it even if we are killed. */
export function launch(command, args, { log, env } = {}) {
  const output = log && openSync(log, "w");
  const child = spawn("setpriv", ["--pdeathsig", "SIGKILL", command, ...args], {
    stdio: ["ignore", output ?? "pipe", output ?? "inherit"],
    env,
  });
  if (log) closeSync(output);
  const exited = once(child, "exit");

  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  defer(kill);

  return {
    pid: child.pid,
    stdout: child.stdout,
    signal: (name) => child.kill(name),
    kill,
    assertRunning(name) {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${name} exited:\n${readFileSync(log, "utf8").slice(-2000)}`);
    },
  };
}
