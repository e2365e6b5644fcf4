import { describe, expect, test } from "vitest";
import { judges } from "../../test/support/manual-verifiers.js";
import { PROFILE_NAMES, signedRequest } from "../../test/support/signed-requests.js";
import { resolveProfile } from "./built-in.js";
import { generateSecret } from "./secret.js";
import { managesHeader } from "./sign.js";

describe.each(PROFILE_NAMES)("%s", (name) => {
  const profile = resolveProfile(name);
  const secret = generateSecret(profile);

  test("an independent receiver accepts the request", () => {
    expect(() => judges[name](signedRequest(name, [secret]), secret)).not.toThrow();
  });

  test("it refuses another secret, a changed body and an old time", () => {
    const request = signedRequest(name, [secret]);
    const changed = Buffer.from(request.body.toString().replace("1.10", "1.1"));
    expect(() => judges[name](request, generateSecret(profile))).toThrow();
    expect(() => judges[name]({ ...request, body: changed }, secret)).toThrow();
    expect(() => judges[name](signedRequest(name, [secret], { timestamp: 1e9 }), secret)).toThrow();
  });

  test("the profile is plain JSON data", () => {
    const copy = JSON.parse(JSON.stringify(profile));
    expect(copy).toStrictEqual(profile);
    const at = { timestamp: 1e9 };
    expect(signedRequest(copy, [secret], at)).toEqual(signedRequest(profile, [secret], at));
  });

  test("it manages every header that it sets, in any letter case", () => {
    for (const header of Object.keys(signedRequest(name, [secret]).headers)) {
      expect(managesHeader(profile, header.toUpperCase())).toBe(true);
    }
    expect(managesHeader(profile, "Authorization")).toBe(false);
  });
});

test("during a rotation a receiver with any of the keys accepts", () => {
  const secrets = [1, 2, 3].map(() => generateSecret(resolveProfile("standard")));
  const request = signedRequest("standard", secrets);
  expect(request.headers["webhook-signature"]).toMatch(/^v1,\S+ v1,\S+ v1,\S+$/);
  for (const secret of secrets) judges.standard(request, secret);
});

test("an unsigned request keeps its id and time", () => {
  expect(signedRequest("plainterms", [], { timestamp: 17 }).headers).toEqual({
    "Webhook-Id": "evt-1",
    "Webhook-Timestamp": "17",
  });
});

test("the key version is sent", () => {
  const secret = generateSecret(resolveProfile("pdfscribe"));
  const { headers } = signedRequest("pdfscribe", [secret], { keyVersion: 3 });
  expect(headers["PDFScribe-Key-Version"]).toBe("3");
});

test.each([
  ["standard", "Webhook-Other", true],
  ["suparse", "x-suparse-event", true],
  ["pdfscribe", "pdfscribe-region", true],
  ["suparse", "X-Suparse", false],
  ["standard", "X-Webhook-Id", false],
])("%s manages %s: %s", (name, header, managed) => {
  expect(managesHeader(resolveProfile(name), header)).toBe(managed);
});
