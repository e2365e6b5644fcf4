import { expect, test } from "vitest";
import { verify } from "../../src/receiver/index.js";
import { failure, startCommandLine } from "../support/command-line.js";
import { temporaryFile } from "../support/folders.js";
import { hang, startReceiver } from "../support/receiver.js";

test("it forwards signed events, shows the answers, and removes its endpoint", async () => {
  const { tenant, start, json } = await startCommandLine();
  const receiver = await startReceiver(({ response }) => void response.end("thanks"));
  const listener = start("listen", "--forward-to", receiver.url, "--header", "X-Local: yes");
  const [, secret = ""] = await listener.untilOutput(/secret is (\S+)\n.*Ready/s);
  const event = await tenant.publish({ payer: "Müller" });

  const request = await receiver.nth(1);
  expect(verify({ profile: "standard", secret, ...request }).id).toBe(event.id);
  expect(request).toMatchObject({ url: "/hooks", headers: { "x-local": "yes" } });
  await listener.untilOutput(new RegExp(`<-- invoice.paid ${event.id} 200 in \\d+ ms: thanks`));
  expect((await tenant.untilDelivery(event.id, { status: "succeeded" })).attempts).toMatchObject([
    { status_code: 200, response_body: "thanks" },
  ]);

  receiver.respond = hang;
  await tenant.publish();
  await receiver.nth(2);
  expect(await listener.end("SIGINT")).toBe(0);
  expect(await json("endpoints", "list")).toEqual([]);
});

test("trigger sends an example to the listener alone, in its profile, and tells its answer", async () => {
  const { tenant, start, run } = await startCommandLine();
  const [receiver, production] = [await startReceiver(), await startReceiver()];
  await tenant.addEndpoint({ url: production.url });
  expect(await run("trigger", "document.approved")).toEqual(failure("waybill listen"));

  const secret = "a secret of sixteen or more";
  const listener = start(
    "listen",
    "--forward-to",
    `127.0.0.1:${receiver.port}`,
    "--profile",
    "plainterms",
    "--secret",
    secret,
  );
  await listener.untilOutput(/Ready/);
  expect((await run("trigger", "document.approved")).code).toBe(0);
  expect(
    verify({ profile: "plainterms", secret, ...(await receiver.nth(1)) }).payload,
  ).toMatchObject({
    event: "document.approved",
    test: true,
    document_id: expect.any(String),
  });
  receiver.respond = () => 500;
  expect(await run("trigger", "task.failed")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("failed, 500"),
  });
  expect(await run("trigger", "task.done")).toEqual(failure("task.completed"));
  expect(listener.output()).toMatch(/--> document.approved \S+ \(test\)/);
  expect(listener.output()).not.toContain(secret);
  expect(production.requests).toEqual([]);
});

test("it serves a lasting endpoint through a broken receiver and a server's restart", async () => {
  const { service, api, tenant, start, json } = await startCommandLine();
  const receiver = await startReceiver(({ response }, count) =>
    count === 1 ? void response.destroy() : 200,
  );
  const { id } = await json("endpoints", "create", "--pull", "--retry-schedule", "0.1,1h");
  const waiting = await tenant.publish();
  const listener = start("listen", "--endpoint", id, "--forward-to", receiver.url);
  expect((await tenant.untilDelivery(waiting.id, { status: "succeeded" })).attempts).toMatchObject([
    { outcome: "connection_failed" },
    { outcome: "succeeded" },
  ]);

  await service.stop();
  await listener.untilOutput(/Trying again/);
  await service.restart({ port: Number(new URL(api.url).port) });
  await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
  expect(await listener.end("SIGTERM")).toBe(0);
  expect(await json("endpoints", "list")).toMatchObject([{ id }]);
});

test("the next listener removes the endpoint of one that was killed, and of no other", async () => {
  const { start, json } = await startCommandLine();
  async function listen() {
    const listener = start("listen");
    const [, id] = await listener.untilOutput(/as the endpoint (\S+)/);
    return { ...listener, id };
  }
  const [living, killed] = [await listen(), await listen()];
  await killed.end("SIGKILL");
  const next = await listen();
  expect(await json("endpoints", "list")).toMatchObject([{ id: next.id }, { id: living.id }]);
});

test("a 410 ends it with an error, and its endpoint is still removed", async () => {
  const { tenant, start, json } = await startCommandLine();
  const receiver = await startReceiver(() => 410);
  const listener = start("listen", "--forward-to", receiver.url);
  await listener.untilOutput(/Ready/);
  await tenant.publish();
  expect(await listener.closed).toBe(1);
  expect(await json("endpoints", "list")).toEqual([]);
});

test("verify reads what listen --json prints", async () => {
  const { tenant, start, run } = await startCommandLine();
  const listener = start("listen", "--json", "--profile", "suparse");
  const [ready] = await listener.untilOutput(/^.*\n/);
  await tenant.publish({ total: 1 });
  await listener.untilOutput(/"succeeded"}\n/);
  const file = temporaryFile(listener.output(), "requests.jsonl");
  expect(await run("verify", file, "--secret", JSON.parse(ready).secret)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("in the suparse profile. It is invoice.paid"),
  });
});
