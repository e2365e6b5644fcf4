import { expect, test } from "vitest";
import { failure, startCommandLine } from "../support/command-line.js";
import { runWaybill } from "../support/executable.js";
import { startReceiver } from "../support/receiver.js";

const STEERING = "\u001b]0;title\u0007\u009b2J\u202e\rEVIL\nrow";
const CONTROL = /[^\P{Cc}\n]|\u202e/u;

test("tenants are made, changed, listed and, only with --yes, erased", async () => {
  const { run, json } = await startCommandLine();
  await json("tenants", "create", "globex", "--name", "Globex", "--contact-email", "a@example.com");
  expect(await json("tenants", "update", "globex", "--contact-email", "")).toMatchObject({
    name: "Globex",
    contact_email: null,
  });
  expect(await run("tenants", "update", "glbex", "--name", "x")).toEqual(failure("no tenant"));
  expect(await run("tenants", "delete", "globex")).toEqual(failure("--yes"));
  expect(await run("tenants", "list", "--limit", "1")).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^ID +NAME +CONTACT +CREATED\nglobex +Globex +- +\S+\n$/),
    stderr: expect.stringContaining("--all"),
  });
  await json("tenants", "delete", "globex", "--yes");
  expect(await json("tenants", "list")).toMatchObject([{ id: "acme" }]);
});

test("a tenant's key needs no --tenant, and stops working once revoked", async () => {
  const { api, run, json } = await startCommandLine();
  const key = (await run("keys", "create", "--role", "reader", "--name", "Audit")).stdout.trim();
  const asReader = (...args: string[]) => runWaybill(["--url", api.url, "--key", key, ...args]);
  expect((await asReader("tenants", "get")).stdout).toMatch(/^id +acme\n/);
  expect(await asReader("endpoints", "create", "--pull")).toEqual(failure("role reader"));
  const [{ id, name }] = await json("keys", "list");
  expect(name).toBe("Audit");
  await json("keys", "revoke", id);
  expect(await asReader("tenants", "get")).toEqual(failure("revoked"));
});

test("a platform key is made through the API or from the data, and never for --tenant", async () => {
  const { service, api, run, json } = await startCommandLine();
  expect(await run("keys", "create")).toEqual(failure("Give --role"));
  expect(await run("keys", "create", "--role", "operator", "--tenant", "acme")).toEqual(
    failure("every tenant"),
  );
  await json("keys", "create", "--role", "reporter");
  const { stdout } = await runWaybill(["keys", "create", "--data", service.config.data]);
  const variables = { WAYBILL_URL: api.url, WAYBILL_OPERATOR_KEY: stdout };
  const listed = await runWaybill(["keys", "list", "--json"], variables);
  expect(JSON.parse(listed.stdout)).toMatchObject([{ role: "operator" }, { role: "reporter" }]);
});

test("an endpoint's every setting is made and changed, and what is not named stays", async () => {
  const { run, json } = await startCommandLine();
  const receiver = await startReceiver();
  const created = await json(
    ...["endpoints", "create", receiver.url, "--id", "erp", "--profile", "plainterms"],
    ...["--event-types", "task.*, a.b", "--header", "X-A: one:1", "--header", "X-B=two"],
    ...["--ingest-sources", "email", "--retry-schedule", "0.5,5m, 1h30m", "--timeout", "5s"],
  );
  expect(created).toMatchObject({
    secret: expect.stringMatching(/^whsec_/),
    event_types: ["task.*", "a.b"],
    retry_schedule: [0.5, 300, 5400],
  });
  const changes = ["--remove-header", "x-b", "--header", "X-C: three", "--template-groups", "g1"];
  expect(
    await json("endpoints", "update", "erp", ...changes, "--timeout", "default"),
  ).toMatchObject({
    filters: { ingest_sources: ["email"], template_group_ids: ["g1"] },
    retry_schedule: [0.5, 300, 5400],
    timeout_seconds: 10,
  });
  expect(await json("endpoints", "rotate-secret", "erp")).toMatchObject({ key_version: 2 });
  await json("endpoints", "clear-secret", "erp");
  expect(await json("endpoints", "test", "erp")).toMatchObject({ status: "succeeded" });
  const { headers } = await receiver.nth(1);
  expect([headers["x-a"], headers["x-b"], headers["x-c"], headers["webhook-signature"]]).toEqual([
    "one:1",
    undefined,
    "three",
    undefined,
  ]);

  await json("endpoints", "disable", "erp");
  expect(await run("endpoints", "test", "erp")).toEqual(failure("waybill endpoints enable"));
  expect(await json("endpoints", "enable", "erp")).toMatchObject({ enabled: true });
  await json("endpoints", "delete", "erp");
  expect(await json("endpoints", "list")).toEqual([]);
});

test("a receiver's URL that is mistaken for --url never gets the key", async () => {
  const { run } = await startCommandLine();
  const receiver = await startReceiver();
  expect(await run("endpoints", "create", "--url", receiver.url)).toEqual(
    failure("receiver's URL"),
  );
  expect(await run("endpoints", "update", "a", "--name", "b", "--url", receiver.url)).toEqual(
    failure("after the id"),
  );
  expect(receiver.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("failures are found, shown, redelivered and recovered, with honest exit codes", async () => {
  const { tenant, run, json } = await startCommandLine();
  const receiver = await startReceiver(() => 500);
  const { id } = await tenant.addEndpoint({ url: receiver.url, retry_schedule: [] });
  await tenant.publishMany(120, (index) => ({ invoice: `INV-${index}.` }));
  await tenant.untilNonePending();
  expect(
    await json("deliveries", "list", "--status", "failed", "--since", "2h", "--all"),
  ).toHaveLength(120);
  expect(await json("deliveries", "list", "--until", "2h")).toEqual([]);
  const [found, ...others] = await json("deliveries", "list", "--search", "inv-7.");
  expect(others).toEqual([]);
  expect((await run("deliveries", "get", found.id, "--body")).stdout).toBe(
    (await tenant.delivery(found.id)).request_body,
  );

  expect(await run("endpoints", "test", id)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("failed, 500"),
  });
  expect((await run("redeliver", found.id, "--wait")).code).toBe(1);
  receiver.respond = () => 200;
  expect(await run("redeliver", "nope", found.id, "--wait")).toEqual({
    code: 1,
    stdout: expect.stringContaining("succeeded, 200"),
    stderr: expect.stringContaining("nope"),
  });
  expect(await json("recover", id, "--since", "2h")).toEqual({ deliveries: 119 });
  expect(await json("recover", id, "--since", "2020-01-01")).toEqual({ deliveries: 0 });
});

test("other people's text cannot steer the terminal, and reaches a script unchanged", async () => {
  const { api, tenant, run, json } = await startCommandLine();
  const receiver = await startReceiver(({ response }) => void response.end(STEERING));
  await api.ok("PUT", tenant.path, { name: STEERING });
  await tenant.addEndpoint({ url: receiver.url, name: STEERING });
  const event = await tenant.publish({ text: STEERING });
  const delivery = await tenant.untilDelivery(event.id, { status: "succeeded" });
  for (const args of [
    ["tenants", "list"],
    ["tenants", "get"],
    ["endpoints", "list"],
    ["events", "list"],
    ["events", "get", event.id],
    ["deliveries", "get", delivery.id],
  ]) {
    const { stdout } = await run(...args);
    expect(stdout).toContain("EVIL");
    expect(stdout).not.toMatch(CONTROL);
    expect(stdout).not.toMatch(/^row/m);
  }
  expect(await json("tenants", "get")).toMatchObject({ name: STEERING });
});

test("it says what is missing: the key, the tenant or the server", async () => {
  const { service, variables, run } = await startCommandLine();
  const without = (name: string) => runWaybill(["endpoints", "list"], { ...variables, [name]: "" });
  expect(await without("WAYBILL_KEY")).toEqual(failure("WAYBILL_KEY"));
  expect(await without("WAYBILL_TENANT")).toEqual(failure("--tenant"));
  await service.stop();
  expect(await run("tenants", "list")).toEqual(
    failure(/Cannot reach Waybill at http.*\n.*waybill serve/, 75),
  );
});

test("a reader that closes the pipe ends the command quietly", async () => {
  const { start } = await startCommandLine();
  const program = start("tenants", "list");
  program.child.stdout.destroy();
  expect(await program.closed).toBe(0);
  expect(program.output()).toBe("");
});
