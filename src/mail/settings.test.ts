import { hostname } from "node:os";
import { describe, expect, it } from "vitest";
import { SetupError } from "../base/setup-error.js";
import { parseMailSettings } from "./settings.js";

const FROM = "notices@example.com";

describe("parseMailSettings", () => {
  it.each([
    ["smtp://mail.example.com", { host: "mail.example.com", port: 587, tls: "offered" }],
    [" SMTPS://mail.example.com/ ", { port: 465, tls: "implicit" }],
    ["smtp://mail.example.com:25?tls=required", { port: 25, tls: "required" }],
    ["smtp://u:p@mail.example.com", { tls: "required" }],
    ["smtp://u:p@mail.example.com?tls=off", { tls: "off" }],
    ["smtp://u:p@localhost:25", { tls: "local" }],
    ["smtp://[::1]:25", { host: "::1", tls: "local" }],
    ["smtp://10.0.0.5:25", { tls: "offered" }],
    ["smtps://me@example.com:a%2Fb@c@host", { auth: { user: "me@example.com", pass: "a/b@c" } }],
  ])("reads %s", (url, server) => {
    expect(parseMailSettings(url, FROM)?.server).toMatchObject(server);
  });

  it.each([
    "https://u:hunter2@host",
    "u:hunter2@host",
    "smtp://u:hunter2@",
    "smtp://u:hunter2@host:99999",
    "smtp://u:12/hunter2@host",
    "smtp://u:12#hunter2@host",
    "smtp://u:12?hunter2@host",
    "smtp://u:hunter2%@host",
    "smtp://hunter2@host",
    "smtps://u:hunter2@host?tls=off",
  ])("refuses %s without repeating it", (url) => {
    expect(() => parseMailSettings(url, FROM)).toThrow(SetupError);
    expect(() => parseMailSettings(url, FROM)).toThrow(/^--smtp-url (?!.*hunter2)/);
  });

  it("reads a sender with a name", () => {
    expect(parseMailSettings("smtp://host", `"Example, Inc." <${FROM}>`)?.from).toEqual({
      name: "Example, Inc.",
      address: FROM,
    });
  });

  it.each([
    ["https://hooks.example.com:8443/waybill", "hooks.example.com"],
    ["http://10.0.0.5", hostname()],
    ["http://[::1]", hostname()],
    [undefined, hostname()],
  ])("has a sender of its own under the public URL %s", (publicUrl, domain) => {
    const settings = parseMailSettings("smtp://host", undefined, publicUrl);
    expect(settings?.from.address).toBe(`waybill@${domain}`);
  });

  it.each(["", "notices", "a@example.com, b@example.com"])("refuses the sender %j", (from) =>
    expect(() => parseMailSettings("smtp://host", from)).toThrow(/--mail-from/),
  );

  it("gives nothing without a URL", () => {
    expect(parseMailSettings(undefined, FROM)).toBeUndefined();
  });
});
