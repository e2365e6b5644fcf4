import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Api } from "./support/api.js";
import { EXECUTABLE, runWaybill, serve, startProgram } from "./support/executable.js";
import { temporaryFolder } from "./support/folders.js";

function signIn(link: string) {
  const [url = "", token] = link.trim().split("/console/#token=");
  return new Api(url, "").ok("POST", "/console-sessions", { token });
}

describe("waybill serve", () => {
  it("prints no link into a log", async () => {
    const server = await serve(["--data", temporaryFolder()]);
    await server.untilOutput(/waybill console-link/);
    expect(server.output()).not.toContain("token=");
  });

  // util-linux's `script` gives a command a terminal.
  it.runIf(process.platform === "linux" && existsSync("/usr/bin/script"))(
    "prints the operator's link to a terminal",
    async () => {
      const command = `exec "${process.execPath}" "${EXECUTABLE}" serve --port 0`;
      const terminal = startProgram(
        "script",
        ["-qec", command, "/dev/null"],
        {},
        temporaryFolder(),
      );
      const [link] = await terminal.untilOutput(/http\S+#token=[\w-]{47}/);
      expect(await signIn(link)).toMatchObject({ role: "operator" });
      terminal.child.stdin.write("\x03");
      await terminal.closed;
    },
  );
});

describe("waybill console-link", () => {
  it("makes links to the running server, for the operator or a tenant", async () => {
    const data = temporaryFolder();
    const { api } = await serve(["--data", data]);
    await api.newTenant("acme");
    const run = (...flags: string[]) => runWaybill(["console-link", "--data", data, ...flags]);

    expect(await signIn((await run()).stdout)).toMatchObject({ role: "operator" });
    const reader = await run("--tenant", "acme", "--role", "reader");
    expect(await signIn(reader.stdout)).toMatchObject({ role: "reader", tenant_id: "acme" });
    expect(await run("--role", "reader")).toMatchObject({ code: 1, stdout: "" });
    expect((await run("--tenant", "nobody")).stderr).toContain('no tenant with the id "nobody"');
  });
});
