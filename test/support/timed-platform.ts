import { SECOND } from "../../src/base/clock.js";
import { ManualClock } from "./manual-clock.js";
import type { ProfileName } from "./manual-verifiers.js";
import { startPlatform } from "./platform.js";
import { hang, type Responder } from "./receiver.js";

/** A platform with one endpoint, on a clock that the test moves, and with no jitter. */
export async function startTimedPlatform(profile: ProfileName, respond?: Responder) {
  const clock = new ManualClock();
  const platform = await startPlatform({ clock, random: () => 0 });
  const { tenant, task, document } = platform;
  const inbox = await platform.listen(profile, {}, respond);
  let count = 0;

  /** Causes one event that the profile subscribes to, and gives its id. */
  async function cause(): Promise<string> {
    const id = `id${++count}`;
    const { events } =
      profile === "plainterms"
        ? await document(id, { status: "captured", pdf_expected: true })
        : await task(id, { status: "failed" });
    return events.at(profile === "suparse" ? -1 : 0).id;
  }

  /** The delivery after this many attempts, with the seconds until its next one. */
  async function afterAttempt(eventId: string, number: number) {
    const delivery = await tenant.untilDelivery(eventId, { attempt_count: number });
    const lastStart = Date.parse(delivery.attempts.at(-1).started_at);
    return { ...delivery, wait: (Date.parse(delivery.next_attempt_at) - lastStart) / SECOND };
  }

  return {
    ...platform,
    ...inbox,
    clock,
    cause,
    afterAttempt,

    /** Follows a delivery to its end, and gives the seconds between its attempts. */
    async waitsOf(eventId: string) {
      const waits: number[] = [];
      for (;;) {
        const { status, wait } = await afterAttempt(eventId, waits.length + 1);
        if (status !== "pending") return waits;
        waits.push(wait);
        clock.advance((wait + 1) * SECOND);
      }
    },

    /** What becomes of a new delivery whose first attempt gets this answer. */
    async answeredWith(status: number, headers: Record<string, string> = {}) {
      inbox.receiver.respond = ({ response }) => void response.writeHead(status, headers).end();
      return afterAttempt(await cause(), 1);
    },

    /** The first attempt of a new delivery, whose 204 comes after this long. */
    async answeredAfter(ms: number) {
      const { receiver } = inbox;
      receiver.respond = hang;
      const arrival = receiver.nth(receiver.requests.length + 1);
      const eventId = await cause();
      const { response } = await arrival;
      clock.advance(ms);
      response.writeHead(204).end();
      return (await afterAttempt(eventId, 1)).attempts[0];
    },
  };
}
