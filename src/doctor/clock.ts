import { isoTime, MINUTE, SECOND } from "../base/clock.js";
import { createdAt } from "../base/ids.js";
import { readNewestId } from "../store/installation.js";
import { type Finding, failed, ok, type Reader, skipped, warning } from "./finding.js";
import { fetchOnce, reasonOf } from "./network.js";

/** An HTTP date is to the second, and its answer takes a while. */
const NOTICEABLE_MS = 5 * SECOND;
/** Receivers commonly refuse a signature whose time is five minutes off. */
const HARMFUL_MS = MINUTE;
const FIX = "Keep both in time with NTP, as with: timedatectl set-ntp true";

function compare(name: string, aheadMs: number): Finding {
  const gap = Math.abs(aheadMs);
  if (gap < NOTICEABLE_MS) return ok(`It agrees with ${name}.`);
  const message = `It is ${Math.round(gap / SECOND)} s ${aheadMs > 0 ? "behind" : "ahead of"} ${name}. Signatures and retries depend on it.`;
  return (gap < HARMFUL_MS ? warning : failed)(message, FIX);
}

async function compareWithSite(url: string): Promise<Finding> {
  const fix = "Give --time-url a site that this machine can reach.";
  try {
    const date = Date.parse((await fetchOnce(url)).headers.get("date") ?? "");
    return Number.isNaN(date)
      ? failed(`${url} tells no time.`, fix)
      : compare(url, date - Date.now());
  } catch (error) {
    return failed(`${url} cannot be reached: ${reasonOf(error)}.`, fix);
  }
}

async function checkHasNotGoneBack(reader: Reader): Promise<Finding[]> {
  const id = await readNewestId(reader);
  if (id === undefined || createdAt(id) < Date.now() + HARMFUL_MS) return [];
  return [
    failed(
      `The data has a record from ${isoTime(createdAt(id))}, which is in this clock's future.`,
      "Set the clock of every node with NTP. If this one is right, another was ahead.",
    ),
  ];
}

export async function checkClock(
  reader: Reader | undefined,
  postgresAheadMs: number | undefined,
  timeUrl: string | undefined,
): Promise<Finding[]> {
  const findings = [
    ...(reader ? await checkHasNotGoneBack(reader) : []),
    ...(postgresAheadMs === undefined ? [] : [compare("PostgreSQL's", postgresAheadMs)]),
    ...(timeUrl === undefined ? [] : [await compareWithSite(timeUrl)]),
  ];
  if (findings.length > 0) return findings;
  const fix = "Check that by eye, or pass --time-url with a site whose clock you trust.";
  return [skipped(`It says ${isoTime(Date.now())}, and no other clock is at hand.`, fix)];
}
