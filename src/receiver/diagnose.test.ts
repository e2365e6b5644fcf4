import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { PROFILE_NAMES, signedRequest } from "../../test/support/signed-requests.js";
import { resolveProfile } from "../profiles/built-in.js";
import { generateSecret } from "../profiles/secret.js";
import type { Message } from "../profiles/sign.js";
import { diagnose, type SavedRequest } from "./diagnose.js";

const now = 1_800_000_000_000;

function saved(profile: string, changes: Partial<Message> = {}) {
  const secret = generateSecret(resolveProfile(profile));
  return {
    profile,
    secret,
    now,
    ...signedRequest(profile, [secret], { timestamp: now / 1000, ...changes }),
  };
}

function causes(request: SavedRequest) {
  const { findings, matches } = diagnose(request);
  expect(matches).toBe(findings.length === 0);
  for (const { remedy } of findings) expect(remedy).toMatch(/^[A-Z].+\.$/);
  if (request.secret)
    expect(JSON.stringify(findings)).not.toContain(String(request.secret).slice(-12));
  return findings.map(({ cause }) => cause);
}

describe.each(PROFILE_NAMES)("%s", (name) => {
  const request = saved(name);

  test("a genuine request matches, and its profile is recognised", () => {
    const expected = {
      matches: true,
      signatureMatches: true,
      profile: name,
      event: { id: "evt-1" },
      findings: [],
    };
    expect(diagnose(request)).toMatchObject(expected);
    expect(diagnose({ ...request, profile: undefined })).toMatchObject(expected);
  });

  test("any other profile is named as wrong", () => {
    for (const profile of PROFILE_NAMES.filter((each) => each !== name)) {
      expect(causes({ ...request, profile })).toEqual(["wrong_profile"]);
      expect(diagnose({ ...request, profile }).profile).toBe(name);
    }
  });

  test("an old request has a good signature and a wrong clock", () => {
    expect(diagnose({ ...request, now: now + 301_000 })).toMatchObject({
      matches: false,
      signatureMatches: true,
      findings: [{ cause: "clock", message: expect.stringContaining("301 s before") }],
    });
  });

  test("another secret, a malformed one and none are told apart", () => {
    expect(causes({ ...request, secret: generateSecret(resolveProfile(name)) })).toEqual([
      "wrong_secret",
    ]);
    expect(causes({ ...request, secret: "!!!" })).toEqual(["invalid_secret"]);
    expect(causes({ ...request, secret: undefined })).toEqual(["missing_secret"]);
  });
});

const COMPACT = '{"type":"a.b","data":{"s":"Müller, \\"x\\": y","n":[1,2]}}';
const indented = JSON.stringify(JSON.parse(COMPACT), null, 2);

test.each([
  ["a line end", COMPACT, `${COMPACT}\r\n`],
  ["a byte order mark", COMPACT, `\ufeff${COMPACT}`],
  ["indentation", COMPACT, indented],
  ["indentation around number text", '{"type":"a","n":1.10}', '{\n "type": "a",\n "n": 1.10\n}'],
  ["lost indentation", indented, COMPACT],
  ["lost spaces", '{"type": "a", "s": "b,c"}', '{"type":"a","s":"b,c"}'],
  ["escapes", COMPACT, COMPACT.replace("ü", "\\u00fc")],
  ["lost escapes", COMPACT.replace("ü", "\\u00fc"), COMPACT],
  ["mojibake", COMPACT, Buffer.from(COMPACT).toString("latin1")],
  ["Latin-1", COMPACT, Buffer.from(COMPACT, "latin1")],
  ["quoting", COMPACT, JSON.stringify(COMPACT)],
])("a body changed by %s is found to be reprinted", (_change, sent, body) => {
  expect(causes({ ...saved("standard", { body: Buffer.from(sent) }), body })).toEqual([
    "reprinted_body",
  ]);
});

test.each([
  ["the whole secret as text", (secret: string) => secret],
  ["the secret as text, without whsec_", (secret: string) => secret.slice(6)],
  [
    "the secret decoded from Base64, whsec_ included",
    (secret: string) => Buffer.from(secret, "base64"),
  ],
])("a signature whose key is %s is found", (how, toKey) => {
  const request = saved("standard");
  const mac = createHmac("sha256", toKey(request.secret)).update(
    `evt-1.${now / 1000}.${request.body}`,
  );
  const headers = { ...request.headers, "webhook-signature": `v1,${mac.digest("base64")}` };
  const { findings } = diagnose({ ...request, headers });
  expect(findings).toMatchObject([
    { cause: "wrong_key_decoding", message: expect.stringContaining(`is ${how}.`) },
  ]);
});

test("several faults at once are all named", () => {
  const { headers, body, secret } = saved("plainterms");
  expect(
    causes({ profile: "standard", secret: secret.slice(6), headers, body: `${body}\n`, now: 0 }),
  ).toEqual(["wrong_profile", "wrong_key_decoding", "reprinted_body", "clock"]);
});

test("missing headers and a bad envelope keep the verifier's reasons", () => {
  const request = { ...saved("suparse"), profile: undefined };
  expect(causes({ ...request, headers: {} })).toEqual(["missing_signature"]);
  expect(
    causes({ ...request, headers: { ...request.headers, "X-Suparse-Delivery-Id": "" } }),
  ).toEqual(["missing_header"]);
  expect(causes(saved("suparse", { body: Buffer.from("{}") }))).toEqual(["unknown_version"]);
});

test("a body of several megabytes in one string is diagnosed", () => {
  const body = JSON.stringify({ type: "a", text: 'a"b\n'.repeat(1_400_000) });
  expect(causes({ ...saved("standard"), body })).toEqual(["wrong_secret"]);
});

test("without a time, the request is judged by the system clock", () => {
  const signedAt = (ms: number) => ({
    ...saved("suparse", { timestamp: Math.floor(ms / 1000) }),
    now: undefined,
  });
  expect(causes(signedAt(Date.now()))).toEqual([]);
  expect(causes(signedAt(0))).toEqual(["clock"]);
});
