import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { PROFILE_NAMES, signedRequest } from "../../test/support/signed-requests.js";
import { resolveProfile } from "./built-in.js";
import { VerificationError } from "./rejection.js";
import { generateSecret } from "./secret.js";
import type { Message } from "./sign.js";
import { type VerifyOptions, verify } from "./verify.js";

const TIMESTAMP = 1_800_000_000;

function genuine(name: string, changes: Partial<Message> = {}) {
  const secret = generateSecret(resolveProfile(name));
  const request = signedRequest(name, [secret], { timestamp: TIMESTAMP, ...changes });
  return { profile: name, secret, now: TIMESTAMP * 1000, ...request };
}

function outcome(options: VerifyOptions) {
  try {
    verify(options);
    return "accepted";
  } catch (error) {
    if (error instanceof VerificationError) return error.reason;
    throw error;
  }
}

const withBody = (name: string, json: string) => genuine(name, { body: Buffer.from(json) });

describe.each(PROFILE_NAMES)("%s", (name) => {
  const request = genuine(name);
  const { header, prefix, separator } = resolveProfile(name).signature;
  const [before, signature = ""] = String(request.headers[header]).split(prefix);
  const withSignatures = (...signatures: string[]) => {
    const value = before + signatures.map((each) => prefix + each).join(separator);
    return { ...request, headers: { ...request.headers, [header]: value } };
  };

  test("gives the id, the type and the whole body", () => {
    const payload = JSON.parse(request.body.toString());
    expect(verify(request)).toStrictEqual({ id: "evt-1", type: "invoice.paid", payload });
  });

  test("takes the body as text or as any kind of bytes", () => {
    const bytes = new Uint8Array(request.body);
    const view = new Uint8Array([0, ...bytes, 0]).subarray(1, -1);
    for (const body of [request.body.toString(), bytes, view, bytes.buffer]) {
      expect(verify({ ...request, body })).toEqual(verify(request));
    }
  });

  test("takes Headers, any letter case, and lists of values", () => {
    const listed = Object.entries(request.headers).map(([key, value]) => [
      key.toUpperCase(),
      [value],
    ]);
    for (const headers of [new Headers(request.headers), Object.fromEntries(listed)]) {
      expect(outcome({ ...request, headers })).toBe("accepted");
    }
  });

  test("tries each secret of a list, and skips the unset", () => {
    const other = generateSecret(resolveProfile(name));
    expect(outcome({ ...request, secret: [undefined, other, "", ` ${request.secret}\n`] })).toBe(
      "accepted",
    );
    expect(outcome({ ...request, secret: [other] })).toBe("wrong_signature");
  });

  test("allows 300 seconds either way", () => {
    const at = (offset: number) => outcome({ ...request, now: (TIMESTAMP + offset) * 1000 });
    expect([-301, -300, 300, 301, Number.NaN].map(at).join(" ")).toBe(
      "stale_timestamp accepted accepted stale_timestamp stale_timestamp",
    );
  });

  test("rejects an empty, short or long signature, and accepts the valid one last of several", () => {
    const wrong = [
      "",
      signature.slice(0, 8),
      signature.slice(0, -2),
      `${signature}00`,
      "é".repeat(signature.length),
    ];
    for (const each of wrong) expect(outcome(withSignatures(each))).toBe("wrong_signature");
    expect(outcome(withSignatures(...wrong, signature))).toBe("accepted");
  });

  test("names each fault of set-up", () => {
    for (const secret of [undefined, "", " \n", []]) {
      expect(outcome({ ...request, secret })).toBe("missing_secret");
    }
    expect(outcome({ ...request, secret: "too short" })).toBe("invalid_secret");
    expect(outcome({ ...request, body: JSON.parse(request.body.toString()) })).toBe("parsed_body");
    expect(outcome({ ...request, ...signedRequest(name, []) })).toBe("missing_signature");
  });

  test("rejects any change to a byte of the body", () => {
    const change = fc.tuple(fc.nat(request.body.length - 1), fc.integer({ min: 1, max: 255 }));
    fc.assert(
      fc.property(change, ([at, bits]) => {
        const body = request.body.map((byte, index) => (index === at ? byte ^ bits : byte));
        expect(outcome({ ...request, body })).toBe("wrong_signature");
      }),
      { seed: 1 },
    );
  });

  test("rejects an old signature under a new time", () => {
    const later = JSON.stringify(request.headers).replaceAll(`${TIMESTAMP}`, `${TIMESTAMP + 1}`);
    expect(outcome({ ...request, headers: JSON.parse(later) })).toBe("wrong_signature");
  });

  test("rejects a time that is not whole seconds", () => {
    for (const timestamp of [1.5, -5, Number.NaN, 1e21]) {
      expect(outcome(genuine(name, { timestamp }))).toBe("invalid_timestamp");
    }
  });

  test.each(["", "not JSON", "null", "[]"])("rejects the signed body %j", (body) => {
    expect(outcome(withBody(name, body))).toBe("invalid_payload");
  });
});

test("accepts what the standardwebhooks package signs, and takes the id from its header", () => {
  const secret = generateSecret(resolveProfile("standard"));
  const body = '{"id":"other","type":"a.b"}';
  const headers = {
    "webhook-id": "msg_1",
    "webhook-timestamp": `${TIMESTAMP}`,
    "webhook-signature": `v1a,AAAA ${new Webhook(secret).sign("msg_1", new Date(TIMESTAMP * 1000), body)}`,
  };
  const event = verify({ profile: "standard", secret, headers, body, now: TIMESTAMP * 1000 });
  expect(event).toStrictEqual({ id: "msg_1", type: "a.b", payload: JSON.parse(body) });
});

test.each([
  ["standard", "webhook-id"],
  ["suparse", "X-Suparse-Delivery-Id"],
  ["pdfscribe", "PDFScribe-Event-ID"],
])("%s signs %s, and needs it", (name, header) => {
  const request = genuine(name);
  const withValue = (value?: string) =>
    outcome({ ...request, headers: { ...request.headers, [header]: value } });
  expect([withValue("other"), withValue(undefined)]).toEqual(["wrong_signature", "missing_header"]);
});

test.each([
  ["suparse", '{"webhook_version":"2","id":"evt-1","type":"a"}', "unknown_version"],
  ["suparse", '{"id":"evt-1","type":"a"}', "unknown_version"],
  ["suparse", '{"webhook_version":"1","type":"a"}', "invalid_payload"],
  ["suparse", '{"webhook_version":"1","id":"evt-1","type":"a","added":1}', "accepted"],
  ["pdfscribe", '{"version":2,"id":"evt-1","type":"a"}', "unknown_version"],
  ["pdfscribe", '{"version":1,"id":"evt-2","type":"a"}', "id_mismatch"],
  ["standard", '{"type":7}', "invalid_payload"],
])("%s with the body %s: %s", (name, body, expected) => {
  expect(outcome(withBody(name, body))).toBe(expected);
});

describe("in plainterms, what is signed wins", () => {
  test("the age comes from t=", () => {
    const request = genuine("plainterms");
    const headers = { ...request.headers, "Webhook-Timestamp": `${TIMESTAMP + 999}` };
    expect(outcome({ ...request, headers })).toBe("accepted");
    expect(outcome({ ...request, headers, now: (TIMESTAMP + 999) * 1000 })).toBe("stale_timestamp");
  });

  test("the id comes from the body", () => {
    expect(verify(genuine("plainterms", { eventId: "other" })).id).toBe("evt-1");
  });

  test("a body with no id takes the header's, marked as unverified", () => {
    const event = verify(withBody("plainterms", '{"event":"document.approved"}'));
    expect(event).toMatchObject({ id: "evt-1", type: "document.approved", unverified: ["id"] });
  });
});

test("an unknown profile is refused with the names that exist", () => {
  expect(() => verify({ ...genuine("standard"), profile: "svix" })).toThrow("standard, suparse");
});

test("headers that were left out are asked for by name", () => {
  const options = { profile: "plainterms", secret: "a secret of some length", body: "{}" };
  expect(() => verify(options)).toThrow("headers must be the request's headers");
});
