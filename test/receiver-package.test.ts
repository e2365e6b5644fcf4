import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "waybill-receiver-test-"));
const project = mkdtempSync(join(folder, "project-"));

function run(command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: project, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout.trim();
}

function typeCheck(fixture: string, ...flags: string[]) {
  copyFileSync(`test/typed-receivers/${fixture}`, join(project, fixture));
  const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
  return run(
    resolve("node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    ...types,
    ...flags,
    fixture,
  );
}

beforeAll(() => {
  const tarball = execFileSync(process.execPath, ["scripts/pack-receiver.mjs", folder], {
    encoding: "utf8",
  });
  writeFileSync(join(project, "package.json"), '{"type":"module"}');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", tarball.trim());
});
afterAll(() => rmSync(folder, { recursive: true }));

test("waybill-receiver installs nothing else", () => {
  const installed = readdirSync(join(project, "node_modules")).filter(
    (name) => !name.startsWith("."),
  );
  expect(installed).toEqual(["waybill-receiver"]);
});

test.each([
  ["module", 'await import("waybill-receiver")'],
  ["commonjs", 'require("waybill-receiver")'],
])("it loads and verifies as %s", (kind, load) => {
  const script = `
    const { signedFixture, verify } = ${load};
    const sender = { profile: "plainterms", secret: "a secret of some length" };
    console.log(verify({ ...sender, ...signedFixture(sender) }).type);`;
  expect(run(process.execPath, `--input-type=${kind}`, "-e", script)).toBe("task.completed");
});

test("its types resolve, and narrow a payload by its type", () => {
  expect(typeCheck("payloads.ts")).toBe("");
});

test("its types fit the real frameworks and database drivers", () => {
  // The project's parent now lends it the checkout's packages, so this test comes last.
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
  expect(typeCheck("frameworks.ts", "--skipLibCheck")).toBe("");
});
