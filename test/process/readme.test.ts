import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { freePort } from "../support/daemon.js";
import { startProgram } from "../support/executable.js";
import { temporaryFolder } from "../support/folders.js";

const readme = readFileSync("README.md", "utf8");

it("the README's commands get a signed webhook to a local receiver", async () => {
  const [start = "", deliver = ""] = Array.from(
    readme.matchAll(/```sh\n(.*?)```/gs),
    ([, text]) => text,
  );
  const [port, receiverPort] = [`${await freePort()}`, `${await freePort()}`];
  const server = startProgram("bash", ["-ec", start], {
    WAYBILL_PORT: port,
    WAYBILL_DATA: temporaryFolder(),
    // This run has built the checkout already, and other tests are using that build.
    npm_config_ignore_scripts: "true",
  });
  const [exportKey] = await server.untilOutput(/export WAYBILL_KEY=wb_[\w-]{43}/);

  const commands = deliver
    .replace(/export WAYBILL_KEY=\S+/, exportKey)
    .replaceAll(":8420", `:${port}`)
    .replaceAll(":3000", `:${receiverPort}`);
  const terminal = startProgram("bash", ["-ec", `${commands}wait`], { PORT: receiverPort });
  const [line] = await terminal.untilOutput(/Verified .*\n/);
  expect(line).toMatch(/^Verified invoice.extracted .*"total":125.5/);
});

it("the README lists every page of the manual", () => {
  const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
  expect(pages.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
