import { describe, expect, it } from "vitest";
import { guardTrusting } from "../../test/support/egress-rig.js";
import { MAX_URL_LENGTH } from "./guard.js";

const STRICT = { port: 443, noIpLiteral: true, noQuery: true };
const guard = guardTrusting();

describe("a URL on its face", () => {
  it.each([
    "https://example.com",
    " HTTPS://Example.com:8443/a%2Fb?c=d#e\r\n",
    "https://müller.example/é",
    "https://localhost.example.com/",
    "https://93.184.216.34/",
    "https://[2606:2800:220:1::1]/",
    "https://example.com/".padEnd(MAX_URL_LENGTH, "a"),
  ])("is accepted (%#)", (url) => {
    expect(guard.checkUrl(url, "acme", {})).toBeUndefined();
  });

  it.each([
    ["", "malformed_url"],
    ["example.com/hooks", "malformed_url"],
    ["https:example.com", "malformed_url"],
    ["https:///example.com", "malformed_url"],
    ["ftp://example.com/", "malformed_url"],
    ["https://exa mple.com/", "malformed_url"],
    ["https://example..com/", "malformed_url"],
    ["https://example.com:0/", "malformed_url"],
    ["https://example.com:65536/", "malformed_url"],
    ["https://example.com/a\r\nb", "malformed_url"],
    ["https://example.com/\0", "malformed_url"],
    ["https://example.com/\ud83d", "malformed_url"],
    ["https://example.com\\@other.example/", "malformed_url"],
    ["https://example.com/".padEnd(MAX_URL_LENGTH + 1, "a"), "url_too_long"],
    ["https://user@example.com/", "credentials_in_url"],
    ["https://:hunter2@example.com/", "credentials_in_url"],
    ["http://example.com/?key=hunter2", "https_required"],
    ["https://LOCALHOST./?key=hunter2", "private_address"],
    ["https://app.localhost/", "private_address"],
    ["https://0/", "private_address"],
  ])("is refused (%#)", (url, reason) => {
    const refusal = guard.checkUrl(url, "acme", {});
    expect(refusal?.reason).toBe(reason);
    expect(refusal?.message).not.toContain("hunter2");
  });

  it.each([
    ["https://example.com:443/a%3Fb", undefined],
    ["https://example.com:8443/", "port_not_allowed"],
    ["https://93.184.216.34/", "ip_literal_not_allowed"],
    ["https://1572395042/", "ip_literal_not_allowed"],
    ["https://[2606:2800:220:1::1]/", "ip_literal_not_allowed"],
    ["https://example.com/?a=1", "query_not_allowed"],
    ["https://example.com?", "query_not_allowed"],
    ["https://example.com/#", "query_not_allowed"],
  ])("%s meets a profile's rules with %s", (url, reason) => {
    expect(guard.checkUrl(url, "acme", STRICT)?.reason).toBe(reason);
  });
});

describe("trust", () => {
  it.each([
    ["http://localhost:3000/in", "localhost:3000"],
    ["https://0x7f.1/", "127.0.0.1:443"],
    ["http://[::1]:8080/", "[::1]:8080"],
    ["https://[::ffff:10.0.0.1]/", "[::ffff:a00:1]:443"],
    ["http://billing_api./", "billing_api:80"],
    ["https://müller.example:8443/", "xn--mller-kva.example:8443"],
  ])("for %s is named in the refusal, and lifts it", (url, value) => {
    expect(guard.checkUrl(url, "acme", STRICT)?.message.split("--trust-destination ")[1]).toBe(
      value,
    );
    expect(guardTrusting(value).checkUrl(url, "acme", STRICT)).toBeUndefined();
  });

  it.each([
    ["127.0.0.1", "http://localhost:3000", true],
    ["127.0.0.1", "http://[::ffff:127.0.0.1]", true],
    ["127.0.0.1", "http://127.0.0.2", false],
    ["127.0.0.1", "http://example.com", false],
    ["127.0.0.1:3000", "http://127.0.0.1:3001", false],
    ["::1", "http://localhost", true],
    ["::/0", "http://10.0.0.1", false],
    ["localhost", "http://127.0.0.1", false],
    ["billing", "http://BILLING.:8080", true],
    ["billing", "http://api.billing", false],
    ["acme@10.0.0.0/8", "http://10.1.2.3", true],
    ["other@10.0.0.0/8", "http://10.1.2.3", false],
  ])("in %s covers %s: %s", (entry, url, trusted) => {
    expect(guardTrusting(entry).isTrusted(url, "acme")).toBe(trusted);
    expect(guardTrusting(entry).checkUrl(url, "acme", STRICT) === undefined).toBe(trusted);
  });

  it("lifts no rule on credentials, queries or other schemes", () => {
    const urls = ["http://user:pass@localhost/", "http://localhost/?a", "ftp://localhost/"];
    expect(
      urls.map((url) => guardTrusting("localhost").checkUrl(url, "acme", STRICT)?.reason),
    ).toEqual(["credentials_in_url", "query_not_allowed", "malformed_url"]);
  });

  it.each([
    ["billing.test", ["10.0.0.5", "fd00::5"]],
    ["10.0.0.0/8", ["10.0.0.5"]],
    ["acme@[fd00::]/8:443", ["fd00::5"]],
    ["10.0.0.0/8:8443", { reason: "private_address" }],
    ["other@billing.test", { reason: "private_address" }],
  ])("in %s lets a name be dialled at %j", (entry, verdict) => {
    const url = new URL("https://billing.test/");
    expect(guardTrusting(entry).checkAddresses(url, "acme", ["10.0.0.5", "fd00::5"])).toMatchObject(
      verdict,
    );
  });
});
