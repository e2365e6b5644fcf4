import { setTimeout as sleep } from "node:timers/promises";
import type { Sender } from "./sender.js";

/** Enough to keep the sender busy through a commit. */
const ENOUGH_WAITING = 1000;
const MAX_WAIT_MS = 100;

/** Resolves once the sender has CPU to spare. What is accepted before that goes round by the disk. */
export async function catchUp(sender: Sender): Promise<void> {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (sender.waitingForCpu > ENOUGH_WAITING && performance.now() < deadline) await sleep(1);
}
