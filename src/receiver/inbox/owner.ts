import { readlinkSync } from "node:fs";
import { hostname } from "node:os";

/** Within it, a process id names one process. Containers can share a host name and yet not their ids. */
function processSpace(): string | null {
  if (process.platform !== "linux") return hostname();
  try {
    return `${hostname()} ${readlinkSync("/proc/self/ns/pid")}`;
  } catch {
    return null;
  }
}

/** This process's name in a claim, or null if no other could tell whether it still runs. */
export function thisOwner(): string | null {
  const space = processSpace();
  return space && `${process.pid} ${space}`;
}

/** True only for a process of this machine that is certainly gone. */
export function hasEnded(owner: string): boolean {
  const pid = Number.parseInt(owner, 10);
  if (owner !== `${pid} ${processSpace()}`) return false;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
