import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";

const LINES = 5000;

/** Logs more than a pipe holds, and says so on standard error. It then has nothing left to do. */
function startLogging(output: "pipe" | number, afterwards = "") {
  const script = `
    import { createLog } from "./dist/base/log.js";
    console.log("Listening");
    const log = createLog("info");
    for (let line = 0; line < ${LINES}; line++) log.info({ line }, "x".repeat(200));
    setTimeout(() => { console.error("Logged"); ${afterwards} }, 200);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    stdio: ["pipe", output, "pipe"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

it("lets the process end though nothing reads its output", async () => {
  expect(await once(startLogging("pipe"), "exit")).toEqual([0, null]);
});

it("lets the process crash though nothing reads its output", async () => {
  expect(await once(startLogging("pipe", "throw new Error()"), "exit")).toEqual([1, null]);
});

it.runIf(existsSync("/dev/full"))("lets the process end though its disk is full", async () => {
  const full = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(full));
  expect(await once(startLogging(full), "exit")).toEqual([0, null]);
});

it("loses no line to a reader that has paused", async () => {
  const { stdin, stdout, stderr } = startLogging("pipe", "process.stdin.resume()");
  if (!stdin || !stdout || !stderr) throw new Error("It has no pipes.");
  await once(stderr, "data");
  const numbers: number[] = [];
  for await (const line of createInterface(stdout)) {
    if (line !== "Listening" && numbers.push(JSON.parse(line).line) === LINES) stdin.end();
  }
  expect(numbers).toEqual([...Array(LINES).keys()]);
});
