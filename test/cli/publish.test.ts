import { join } from "node:path";
import { expect, test } from "vitest";
import { Waybill } from "../../src/client/index.js";
import { failure, startCommandLine } from "../support/command-line.js";
import { temporaryFile, temporaryFolder } from "../support/folders.js";

const RAW = '{"total": 12345678901234567890.10, "b":"M\\u00fcller ü", "a":1e2}';
const line = (data: string, more = "") => `{"type":"invoice.paid","data":${data}${more}}`;

async function start() {
  const commandLine = await startCommandLine();
  const { url, key } = commandLine.api;
  const waybill = new Waybill({ url, key });
  return {
    ...commandLine,
    /** The data of the tenant's events, oldest first. */
    async stored(tenant = "acme") {
      const events = await waybill.events.list(tenant, { limit: 100 }).toArray();
      return events.map((event) => event.raw_data).reverse();
    },
  };
}

test("one event's data is published, and shown again, as it was written", async () => {
  const { run, json, stored } = await start();
  const args = ["publish", "invoice.paid", "--idempotency-key", "k", "--data"];
  const { id } = await json(...args, RAW);
  expect(await json(...args, `@${temporaryFile(`\ufeff${RAW}\r\n`)}`)).toMatchObject({ id });
  expect((await run(...args, RAW)).stdout).toContain(`before, as ${id}, and was not repeated`);
  expect(await run(...args, "{}")).toEqual(failure("idempotency key"));
  expect(await run(...args, "{total: 1}")).toEqual(failure("column 2"));
  expect(await run("publish", "task.failed", "--data", "{}")).toEqual(failure("waybill trigger"));
  expect(await stored()).toEqual([RAW]);
  expect((await run("events", "get", id, "--json")).stdout).toContain(`"data":${RAW}`);
});

test("a file from Windows is sent in order, and the same events from a pipe are not repeated", async () => {
  const { api, start: begin, json, stored } = await start();
  await api.newTenant("globex");
  const lines = [line(RAW), line("{}"), line("{}"), line('{"n":1}', ',"tenant":"globex"')];
  const file = temporaryFile(`\ufeff${lines.join("\r\n\r\n")}`);
  expect(await json("publish", "--file", file, "--dry-run")).toEqual({ events: 4 });
  expect(await stored()).toEqual([]);
  expect(await json("publish", "--file", file)).toMatchObject({ events: 4, repeated: 0 });

  const piped = begin("publish", "--file", "-");
  piped.child.stdin.end(`${lines.join("\n")}\n`);
  expect(await piped.closed).toBe(0);
  expect(piped.output()).toContain("4 of 4 sent");
  expect(piped.output()).toContain("Published 0 events. Skipped 4 events");
  expect(await stored()).toEqual([RAW, "{}", "{}"]);
  expect(await stored("globex")).toEqual(['{"n":1}']);
  await json("publish", "--file", file, "--idempotency-key", "second-run");
  expect(await stored()).toHaveLength(6);
});

test("a file that has grown says how many of its events were there already", async () => {
  const { json } = await start();
  const publish = (count: number) =>
    json(
      "publish",
      "--idempotency-key",
      "k",
      "--file",
      temporaryFile(`${line("{}")}\n`.repeat(count)),
    );
  await publish(2);
  expect(await publish(3)).toMatchObject({ events: 3, repeated: 2 });
});

test("with a type, each line is the data, and whole events are refused", async () => {
  const { run, json, stored } = await start();
  await json(
    "publish",
    "invoice.paid",
    "--file",
    temporaryFile(`${RAW}\n{"type":"credit note"}\n`),
  );
  expect(await run("publish", "invoice.paid", "--file", temporaryFile(line("{}")))).toEqual(
    failure("line 1: This is a whole event"),
  );
  expect(await stored()).toEqual([RAW, '{"type":"credit note"}']);
});

test("bad lines far down a file are named, and nothing is sent", async () => {
  const { run, stored } = await start();
  const good = `${line("{}")}\n`.repeat(2500);
  const bad = [
    line('{"a":}'),
    line("[]"),
    '{"type":"task.completed","data":{}}',
    line("{}", ',"idempotency_key":"k"'),
    line('{"a":1}', ',"idempotency_key":"k"'),
    line("{}", ',"resource":"r"'),
    line(`{"a":"${"x".repeat(4 * 2 ** 20)}"}`),
    '{"type":"invoice.paid","data":{"cut',
  ];
  const { code, stderr } = await run("publish", "--file", temporaryFile(good + bad.join("\n")));
  expect(code).toBe(1);
  expect(stderr.trim().split("\n").slice(1)).toEqual(
    [
      /line 2501: .* at line 2501, column 36/,
      /line 2502: data must be a JSON object/,
      /line 2503: .*built in/,
      /line 2505: .*line 2504/,
      /line 2506: resource is not a known field/,
      /line 2507: .*4 MiB/,
      /line 2508: .*closing quote/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  const unknownTenant = temporaryFile(good + line("{}", ',"tenant":"nobody"'));
  expect(await run("publish", "--file", unknownTenant)).toEqual(failure(/nobody.*line 2501/s));
  expect(await stored()).toEqual([]);
});

test("a file that is missing, empty or not UTF-8 is refused in plain words", async () => {
  const { run } = await start();
  const publish = (file: string) => run("publish", "--file", file);
  expect(await publish(join(temporaryFolder(), "none"))).toEqual(failure("no such file"));
  expect(await publish(temporaryFolder())).toEqual(failure("it is a folder"));
  expect(await publish(temporaryFile("\n"))).toEqual(failure("no events"));
  expect(await publish(temporaryFile(Buffer.from(`\ufeff${line("{}")}`, "utf16le")))).toEqual(
    failure("Save it as UTF-8"),
  );
});

test("a run that is killed goes on when it is run again, and repeats nothing", async () => {
  const { start: begin, json, stored } = await start();
  const data = Array.from({ length: 6000 }, (_, index) => `{"n":${index >> 1}}`);
  const file = temporaryFile(data.map((it) => line(it)).join("\n"));
  const first = begin("publish", "--file", file);
  await first.untilOutput(/1,000 of 6,000/);
  await first.end("SIGKILL");
  expect(await json("publish", "--file", file)).toMatchObject({ events: 6000 });
  expect(await stored()).toEqual(data);
});
