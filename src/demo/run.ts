import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MINUTE } from "../base/clock.js";
import { parseTrustedDestination } from "../egress/trust.js";
import { startServer } from "../server.js";
import { confirmationScene } from "./confirmation-scene.js";
import { creditScene } from "./credit-scene.js";
import { invoiceScene } from "./invoice-scene.js";
import { HISTORY_MS, keepShowroom } from "./showroom/showroom.js";
import { TimeLapse } from "./showroom/time-lapse.js";
import { splitScene } from "./split-scene.js";
import { Stage } from "./stage.js";

const SCENES: ((stage: Stage) => Promise<void>)[] = [
  invoiceScene,
  splitScene,
  confirmationScene,
  creditScene,
];

/** Aborts on Ctrl-C, so that the demo still cleans up, or when something never happens. */
function endingSignal(isTimed: boolean): AbortSignal {
  const ending = new AbortController();
  const interrupt = (): void => ending.abort(new Error("It was interrupted."));
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  if (isTimed) setTimeout(() => ending.abort(new Error("It ran out of time.")), MINUTE).unref();
  return ending.signal;
}

async function play(data: string, signal: AbortSignal, isOpen: boolean): Promise<void> {
  const clock = isOpen ? new TimeLapse(HISTORY_MS) : undefined;
  const operatorKey = randomBytes(24).toString("hex");
  const server = await startServer(
    {
      host: "127.0.0.1",
      port: 0,
      data,
      trustDestination: [parseTrustedDestination("127.0.0.1")],
      retentionDays: 30,
      logLevel: "error",
      operatorKey,
    },
    { clock },
  );
  const stage = new Stage(server.url, operatorKey, signal);
  try {
    console.log(`A throwaway Waybill is running at ${server.url}`);
    if (clock) await keepShowroom(stage, server, clock);
    else for (const scene of SCENES) await scene(stage);
  } finally {
    stage.close();
    clock?.catchUp();
    await server.stop();
  }
}

export async function runDemo({ open = false }: { open?: boolean }): Promise<void> {
  const signal = endingSignal(!open);
  const data = mkdtempSync(join(tmpdir(), "waybill-demo-"));
  try {
    await play(data, signal, open);
    console.log("\nAll done, and nothing is left behind. `waybill serve` starts a real server.");
  } catch (error) {
    console.error(`\nThe demo failed. ${(signal.reason ?? error).message}`);
    process.exitCode = 1;
  } finally {
    rmSync(data, { recursive: true, force: true });
  }
}
