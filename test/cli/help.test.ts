import type { Command } from "commander";
import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands.js";
import { runWaybill } from "../support/executable.js";

function helpOf(command: Command) {
  let text = "";
  command.configureOutput({ writeOut: (part) => (text += part) }).outputHelp();
  return text;
}

test.each(Object.values(COMMANDS).flat())(
  "$name and its subcommands give examples",
  async ({ name, load }) => {
    const command = await load();
    expect(command.name()).toBe(name);
    for (const each of [command, ...command.commands]) {
      expect(helpOf(each), each.name()).toMatch(/\nExamples:\n {2}.*waybill /);
    }
  },
);

test("--help names every command, and a command's own help is reached both ways", async () => {
  const { code, stdout } = await runWaybill(["--help"]);
  expect(code).toBe(0);
  for (const { name } of Object.values(COMMANDS).flat()) expect(stdout).toContain(`\n  ${name} `);
  const own = await runWaybill(["listen", "--help"]);
  expect(own.stdout).toContain("--forward-to");
  expect(await runWaybill(["help", "listen"])).toEqual(own);
});

test("a mistyped command or flag fails, with a suggestion", async () => {
  expect(await runWaybill(["endpoint"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("endpoints?"),
  });
  expect(await runWaybill(["tenants", "list", "--jsno"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--json?"),
  });
});
