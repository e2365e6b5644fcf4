import { createHmac } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { profileFile, stripeWith } from "../../../test/support/profile-files.js";
import { signedRequest } from "../../../test/support/signed-requests.js";
import { BUILT_IN_PROFILES } from "../built-in.js";
import { readProfile } from "../profile-file.js";
import { generateSecret } from "../secret.js";
import { verify } from "../verify.js";
import { checkProfile } from "./check-profile.js";
import { InvalidProfile } from "./invalid-profile.js";

test.each([...BUILT_IN_PROFILES.values()])(
  "$name passes as a file, but only renamed",
  (profile) => {
    const renamed = { ...profile, name: "acme" };
    expect(readProfile(profileFile(renamed))).toEqual(renamed);
    expect(() => readProfile(profileFile(profile))).toThrow(/profile\.json: name .* built-in/);
  },
);

test.each<[Record<string, unknown>, string, string]>([
  [{ name: "My Profile" }, "name", "lower-case"],
  [{ signedText: undefined }, "signedText", "is required"],
  [{ signed_text: "{body}" }, "signed_text", "Write it as signedText"],
  [{ "signature.algorithm": "md5" }, "signature.algorithm", "The known ones are"],
  [{ signedText: "{timestamp}" }, "signedText", "covers the body"],
  [{ signedText: "{body}.{timestamp}" }, "signedText", "must end with {body}"],
  [{ signedText: "{body}{timestamp}{body}" }, "signedText", "once"],
  [{ signedText: "{time}.{body}" }, "signedText", "{time}, which is no field"],
  [{ signedText: "{delivery_id}.{timestamp}.{body}" }, "signedText", "no header carries"],
  [{ "signature.timestampPrefix": undefined }, "signedText", "signature.timestampPrefix"],
  [{ signedText: "{body}" }, "signature.timestampPrefix", "not signed"],
  [{ "signature.prefix": "v1," }, "signature.prefix", "separator"],
  [{ "signature.separator": "=" }, "signature.separator", "no signature holds"],
  [{ "signature.header": "Content-Length" }, "signature.header", "manages"],
  [{ "headers.HOST": "a" }, "headers.HOST", "manages"],
  [{ "headers.User-Agent": "a" }, "headers.User-Agent", "Set userAgent"],
  [{ "headers.stripe-signature": "a" }, "headers.stripe-signature", "already"],
  [{ "headers.X A": "a" }, "headers.X A", "header's name"],
  [{ "headers.X-A": "a\r\nHost: b" }, "headers.X-A", "one line"],
  [{ "headers.X-A": "{body}" }, "headers.X-A", "exactly one of"],
  [{ contentType: "text/html" }, "contentType", "JSON"],
  [{ "secret.minLength": 0 }, "secret.minLength", "from 8"],
  [{ "secret.maxLength": 32 }, "secret.maxLength", "at least 70"],
  [{ "secret.key": "decoded", "secret.minLength": 33 }, "secret.minLength", "at most 32"],
  [{ envelope: undefined }, "envelope", "or null"],
  [{ envelope: null }, "headers", "must carry {event_id}"],
  [{ "envelope.members.type": undefined }, "headers", "must carry {event_type}"],
  [{ "envelope.members.data": {} }, "envelope.members", "exactly once"],
  [{ "envelope.members.again": ["{data}"] }, "envelope.members", "exactly once"],
  [{ "envelope.members.request.id": "{id}" }, "envelope.members.request.id", "{event_id}"],
  [{ "envelope.members.{data}": 1 }, "envelope.members.{data}", "Only a value"],
  [{ "envelope.members.n": 2 ** 60 }, "envelope.members.n", "quotes"],
  [{ "envelope.versionMember": "id" }, "envelope.versionMember", "fixed"],
  [{ "envelope.idMatchesHeader": true }, "envelope.idMatchesHeader", "in a header"],
  [{ "envelope.flattensBuiltInEvents": true }, "envelope.flattensBuiltInEvents", "at the top"],
  [{ timeoutSeconds: "20" }, "timeoutSeconds", "without quotes"],
  [{ retrySchedule: [5, 0] }, "retrySchedule[1]", "from 0.1"],
  [{ statuses: { retry: ["2xx"], disable: [] } }, "statuses.retry[0]", "other than a 2xx"],
])("%j is refused", (changes, field, remedy) => {
  const message = expect.stringContaining(remedy);
  expect(() => checkProfile(stripeWith(changes))).toThrow(
    expect.objectContaining({ field, message }),
  );
});

test("a file may start with a BOM, and one that is no profile says why", () => {
  const text = JSON.stringify(stripeWith(), null, 2).replaceAll("\n", "\r\n");
  expect(readProfile(profileFile(`\ufeff${text}`)).name).toBe("stripe");
  expect(() => readProfile(profileFile(Buffer.from(`\ufeff${text}`, "utf16le")))).toThrow("UTF-8");
  expect(() => readProfile(profileFile('{"name": "a",}'))).toThrow("trailing commas");
  expect(() => readProfile(profileFile("[]"))).toThrow("must be an object with name");
  expect(() => readProfile("nowhere.json")).toThrow(/nowhere\.json: .*ENOENT/);
});

test("verify checks a profile that it is given as an object", () => {
  const profile = stripeWith({ signedText: "{timestamp}" });
  expect(() => verify({ profile, secret: "s".repeat(20), headers: {}, body: "{}" })).toThrow(
    InvalidProfile,
  );
});

test("the id and type may lie deep in the body, and the hash may be another", () => {
  const members = { meta: { id: "{event_id}", types: ["{event_type}"] }, data: "{data}" };
  const profile = stripeWith({ envelope: { members }, "signature.hash": "sha512" });
  const secret = "s".repeat(20);
  const request = signedRequest(profile, [secret], { timestamp: 17 });
  const expected = createHmac("sha512", secret).update(`17.${request.body}`).digest("hex");
  expect(request.headers["Stripe-Signature"]).toBe(`t=17,v1=${expected}`);
  expect(verify({ profile, secret, ...request, now: 0 })).toEqual({
    id: "evt-1",
    type: "invoice.paid",
    payload: JSON.parse(`${request.body}`),
  });
});

test("whatever passes the check verifies what it signs, and no other body", () => {
  const piece = fc.string({ unit: fc.constantFrom(..."tv1=,; .{}"), maxLength: 3 });
  const field = fc.constantFrom(
    "{event_id}",
    "{event_type}",
    "{timestamp}",
    "{tenant_id}",
    "{data}",
  );
  const edits = fc.record(
    {
      signedText: fc
        .array(fc.oneof(field, piece), { maxLength: 2 })
        .map((parts) => `${parts.join("")}{timestamp}{body}`),
      "signature.separator": fc.constantFrom(",", " ", ";", ".", "-", "1"),
      "signature.prefix": piece,
      "signature.timestampPrefix": piece,
      "signature.encoding": fc.constant("base64"),
      "secret.prefix": piece,
      "secret.key": fc.constant("decoded"),
      "headers.X-A": field,
      "envelope.members.extra": fc.oneof(field, piece, fc.jsonValue({ maxDepth: 2 })),
    },
    { requiredKeys: [] },
  );
  let passed = 0;
  const property = fc.property(edits, (changes) => {
    const profile = stripeWith(changes);
    try {
      checkProfile(profile);
    } catch (error) {
      if (error instanceof InvalidProfile) return;
      throw error;
    }
    passed++;
    const secret = generateSecret(profile);
    const request = signedRequest(profile, [generateSecret(profile), secret]);
    expect(verify({ profile, secret, ...request })).toMatchObject({
      id: "evt-1",
      type: "invoice.paid",
    });
    expect(() => verify({ profile, secret, ...request, body: `${request.body} ` })).toThrow(
      "No signature",
    );
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
  expect(passed).toBeGreaterThan(100);
});
