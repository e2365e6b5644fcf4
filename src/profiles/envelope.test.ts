import fc from "fast-check";
import { expect, test } from "vitest";
import { PROFILE_NAMES, SAMPLE_EVENT } from "../../test/support/signed-requests.js";
import { resolveProfile } from "./built-in.js";
import { type EnvelopeEvent, renderBody } from "./envelope.js";

const DATA = String.raw`{"b":1,"2":1.10,"n":1152921506151679042,"x":1e400,"s":"\u0000\ud83d 請求書"}`;
const TIME = "2026-10-15T12:30:00.000Z";
const PLAINTERMS_HEAD = `{"event":"invoice.paid","event_id":"evt-1","timestamp":"${TIME}","organization_id":"acme"`;

function render(name: string, data: string, changes: Partial<EnvelopeEvent> = {}) {
  const event = { ...SAMPLE_EVENT, data: Buffer.from(data), ...changes };
  return renderBody(resolveProfile(name), event).toString();
}

test.each([
  [
    "standard",
    `{"id":"evt-1","type":"invoice.paid","timestamp":"${TIME}","tenant_id":"acme","resource_id":"inv-7"`,
  ],
  [
    "suparse",
    `{"webhook_version":"1","id":"evt-1","type":"invoice.paid","created_at":"${TIME}","team_id":"acme"`,
  ],
  [
    "pdfscribe",
    `{"id":"evt-1","type":"invoice.paid","version":1,"resource_id":"inv-7","created_at":"${TIME}"`,
  ],
  ["plainterms", PLAINTERMS_HEAD],
])("%s wraps the data as it was written", (name, head) => {
  expect(render(name, DATA)).toBe(`${head},"data":${DATA}}`);
});

test.each([
  [DATA, `,${DATA.slice(1)}`],
  [' {\r\n "a": {} }\n', ',\r\n "a": {} }'],
  ["{}", "}"],
  ["{ \n}", "}"],
])("plainterms lifts a built-in event's members: %j", (data, rest) => {
  expect(render("plainterms", data, { builtIn: true })).toBe(PLAINTERMS_HEAD + rest);
});

test("the other profiles wrap built-in events like any other", () => {
  for (const name of PROFILE_NAMES.filter((each) => each !== "plainterms")) {
    expect(render(name, DATA, { builtIn: true })).toBe(render(name, DATA));
  }
});

test("any resource id and time stay what they are", () => {
  const text = fc.string({ unit: "binary" });
  const resourceIds = fc.oneof(
    text,
    fc.constantFrom(null, "{data}", '"{event_id}"', "\ud83d", "$&"),
  );
  fc.assert(
    fc.property(resourceIds, fc.integer({ min: 0, max: 4e12 }), (resourceId, createdAt) => {
      const body = JSON.parse(render("standard", '{"a":1}', { resourceId, createdAt }));
      expect([body.resource_id, Date.parse(body.timestamp), body.data]).toEqual([
        resourceId,
        createdAt,
        { a: 1 },
      ]);
    }),
    { seed: 1 },
  );
});
