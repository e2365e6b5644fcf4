import { expect, test } from "vitest";
import { readProfile } from "../../src/receiver/index.js";
import { failure, startCommandLine } from "../support/command-line.js";
import { runWaybill } from "../support/executable.js";
import { temporaryFile } from "../support/folders.js";
import { INVOICE_PAID } from "../support/own-types.js";
import { GITHUB_FILE, profileFile, STRIPE_FILE, stripeWith } from "../support/profile-files.js";
import { startReceiver } from "../support/receiver.js";

test("listen, trigger and verify speak the platform's own profile and type", async () => {
  const { run, start, json } = await startCommandLine({ profiles: [readProfile(GITHUB_FILE)] });
  const receiver = await startReceiver();
  const secret = ["--secret", "a customer's phrase"];
  await json("event-types", "put", "issues", "--description", "Ours.", "--example", '{"n": 1.10}');
  const listener = start(
    "listen",
    "--forward-to",
    receiver.url,
    "--profile",
    GITHUB_FILE,
    ...secret,
  );
  await listener.untilOutput(/github profile.*Ready/s);
  expect((await run("trigger", "issues")).code).toBe(0);

  const { headers, body } = await receiver.nth(1);
  expect(`${body}`).toBe('{"test":true,"n": 1.10}');
  const saved = temporaryFile(JSON.stringify({ headers, body: `${body}` }));
  expect(await runWaybill(["verify", saved, "--profile", GITHUB_FILE, ...secret])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/github profile\. It is issues .*not signed: id, type/),
  });
});

test("profiles are checked, fetched and deleted, and listen insists on the server's", async () => {
  const { run } = await startCommandLine({ profiles: [readProfile(STRIPE_FILE)] });
  const fetched = profileFile((await run("profiles", "get", "stripe")).stdout);
  expect((await runWaybill(["profiles", "check", fetched])).stdout).toMatch(
    /is valid.*stripe-signature: t=/s,
  );
  const wrong = profileFile(stripeWith({ "headers.Host": "a" }));
  expect(await runWaybill(["profiles", "check", wrong])).toEqual(
    failure("headers.Host is a header"),
  );

  const edited = profileFile(stripeWith({ timeoutSeconds: 5 }));
  expect(await run("listen", "--profile", edited)).toEqual(failure("differs .* in timeoutSeconds"));
  expect((await run("profiles", "delete", "stripe")).code).toBe(0);
  expect(await run("listen", "--profile", fetched)).toEqual(failure("waybill serve --profile"));
});

test("publish knows a taken name, and checks a whole file against its schema first", async () => {
  const { run, json } = await startCommandLine();
  const schema = `@${temporaryFile(JSON.stringify(INVOICE_PAID.schema))}`;
  await json(
    "event-types",
    "put",
    "task.failed",
    "--description",
    "Ours.",
    "--example",
    '{"total":1}',
    "--schema",
    schema,
  );
  expect((await json("event-types", "get", "task.failed")).schema).toEqual(INVOICE_PAID.schema);

  const file = temporaryFile('{"total": 1}\n{"total": "2"}\n');
  expect(await run("publish", "task.failed", "--file", file)).toEqual(
    failure("line 2: data.total must be number"),
  );
  await json("publish", "task.failed", "--data", '{"total": 3}');
  expect(await json("events", "list")).toMatchObject([{ data: { total: 3 } }]);
  expect(await json("events", "rejected")).toEqual([]);
  await json("event-types", "delete", "task.failed");
  expect(await run("publish", "task.failed", "--data", "{}")).toEqual(failure("built in"));
});
