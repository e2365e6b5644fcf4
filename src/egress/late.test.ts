import { expect, it, onTestFinished, vi } from "vitest";
import { ManualClock } from "../../test/support/manual-clock.js";
import { startReceiver } from "../../test/support/receiver.js";
import { MINUTE, SECOND } from "../base/clock.js";
import { Egress } from "./egress.js";
import { Guard } from "./guard.js";
import type { SendResult } from "./outcome.js";
import type { Sender } from "./sender.js";
import { EgressThread } from "./thread/egress-thread.js";
import { parseTrustedDestination } from "./trust.js";

const TRUSTED = [parseTrustedDestination("127.0.0.1")];

/** `sendLate` must make it seem that the process froze for a minute straight after the call. */
async function expectOnlyTheTimely(sender: Sender, sendLate: (send: () => unknown) => unknown) {
  onTestFinished(() => sender.close());
  const receiver = await startReceiver();
  const destination = sender.destination(receiver.url, "acme", {});
  const send = (name: string) =>
    new Promise<SendResult>((resolve) => {
      const body = Buffer.from(JSON.stringify({ name }));
      sender.send({ destination, headers: [], body, timeoutMs: 20 * SECOND }, resolve);
    });

  expect(await sendLate(() => send("late"))).toMatchObject({ outcome: "timeout" });
  expect(await send("timely")).toMatchObject({ outcome: "succeeded" });
  expect(receiver.requests.map(({ json }) => json.name)).toEqual(["timely"]);
}

it("does not write a request whose time ran out on the way to the thread", () =>
  expectOnlyTheTimely(new EgressThread(TRUSTED, undefined), (send) => {
    const minuteAgo = Date.now() - MINUTE;
    const now = vi.spyOn(Date, "now").mockReturnValue(minuteAgo);
    const result = send();
    now.mockRestore();
    return result;
  }));

it("does not write a request whose time ran out before its timer could run", () => {
  const clock = new ManualClock();
  return expectOnlyTheTimely(new Egress({ guard: new Guard(TRUSTED), clock }), (send) => {
    const result = send();
    const inAMinute = clock.now() + MINUTE;
    vi.spyOn(clock, "now").mockReturnValue(inAMinute);
    return result;
  });
});
