import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { Api } from "./api.js";

export const EXECUTABLE = resolve(JSON.parse(readFileSync("package.json", "utf8")).bin.waybill);
export const OPERATOR_KEY = randomBytes(24).toString("hex");

type Variables = Record<string, string | undefined>;

/** This process's variables, without any that would configure Waybill. */
function environment(variables: Variables = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("WAYBILL_"));
  return { ...Object.fromEntries(inherited), ...variables };
}

/** Runs the built command to its end. */
export function runWaybill(args: string[], variables: Variables = {}, cwd?: string) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
    const options = { env: environment(variables), cwd };
    execFile(process.execPath, [EXECUTABLE, ...args], options, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Starts a program that runs until it is ended, at the latest when the running test ends. */
export function startProgram(
  command: string,
  args: string[],
  variables: Variables = {},
  cwd?: string,
) {
  const child = spawn(command, args, { env: environment(variables), cwd, detached: true });
  let isOpen = true;
  const closed = once(child, "close").then(([code]) => {
    isOpen = false;
    return code;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      child.emit("output");
    });
  }
  const end = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return closed;
  };
  // It leads a process group of its own, so that what it starts in turn ends with it.
  onTestFinished(async () => {
    try {
      if (isOpen && child.pid) process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
    await closed;
  });
  return {
    child,
    closed,
    /** Gives the exit code. */
    end,
    output: () => output,
    async untilOutput(pattern: RegExp) {
      let hasEnded = false;
      while (!pattern.test(output) && !hasEnded) {
        const more = once(child, "output").then(() => false);
        hasEnded = await Promise.race([more, closed.then(() => true)]);
      }
      const match = pattern.exec(output);
      if (!match) throw new Error(`It ended without printing ${pattern}:\n${output}`);
      return match;
    },
  };
}

/** `waybill serve` as a process of its own, on a free port, trusting 127.0.0.1. */
export async function serve(args: string[], variables: Variables = {}) {
  const flags = ["--port", "0", "--trust-destination", "127.0.0.1", ...args];
  const all = { WAYBILL_OPERATOR_KEY: OPERATOR_KEY, ...variables };
  const program = startProgram(process.execPath, [EXECUTABLE, "serve", ...flags], all);
  const [, url = ""] = await program.untilOutput(/listening on (\S+)\n/);
  return { ...program, url, api: new Api(url, OPERATOR_KEY) };
}
