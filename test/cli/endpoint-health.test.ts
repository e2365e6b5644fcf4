import { expect, test } from "vitest";
import { failure, startCommandLine } from "../support/command-line.js";
import { startReceiver } from "../support/receiver.js";

test("limits are set and lifted, and missed events recovered", async () => {
  const { tenant, run, json } = await startCommandLine();
  const receiver = await startReceiver();
  const limits = ["--rate-limit", "2.5", "--max-in-flight", "4", "--ordered"];
  const made = await json("endpoints", "create", receiver.url, "--disabled", ...limits);
  expect(made).toMatchObject({ rate_limit: 2.5, max_in_flight: 4, ordered: true });
  const update = ["endpoints", "update", made.id];
  expect(await json(...update, "--rate-limit", "none", "--ordered", "false")).toMatchObject({
    rate_limit: null,
    max_in_flight: 4,
    ordered: false,
  });
  expect((await run(...update, "--rate-limit", "fast")).stderr).toContain("above 0, or none");
  expect(await run(...update, "--max-in-flight", "1.5")).toEqual(failure("a whole number"));

  const event = await tenant.publish();
  await json("endpoints", "enable", made.id);
  expect(await json("recover", made.id, "--since", "1h", "--include-missed")).toEqual({
    deliveries: 1,
  });
  expect((await receiver.nth(1)).json.id).toBe(event.id);
});
