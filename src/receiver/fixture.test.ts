import { describe, expect, test, vi } from "vitest";
import { judges } from "../../test/support/manual-verifiers.js";
import { PROFILE_NAMES } from "../../test/support/signed-requests.js";
import { resolveProfile } from "../profiles/built-in.js";
import { generateSecret } from "../profiles/secret.js";
import { signedFixture, taskDocuments, verify } from "./index.js";

describe.each(PROFILE_NAMES)("%s", (profile) => {
  const sender = { profile, secret: generateSecret(resolveProfile(profile)) };

  test("an independent receiver accepts a fixture", () => {
    const { headers, body } = signedFixture(sender);
    expect(() =>
      judges[profile]({ headers, body: Buffer.from(body) }, sender.secret),
    ).not.toThrow();
  });

  test.each([
    ["inline", 0],
    ["reference", 3],
  ] as const)("%s results give every document, in %i requests", async (resultMode, requests) => {
    const documents = [1, 2, 3, 4, 5].map((total) => ({ extraction_data: { total } }));
    const fixture = signedFixture({ ...sender, documents, resultMode, pageSize: 2 });
    const fetch = vi.fn(fixture.access.fetch);
    const found = [];
    for await (const document of taskDocuments(verify({ ...sender, ...fixture }), {
      ...fixture.access,
      fetch,
    })) {
      found.push(document);
    }
    expect(found).toMatchObject(documents);
    expect(new Set(found.map(({ id }) => id)).size).toBe(5);
    expect(fetch).toHaveBeenCalledTimes(requests);
  });
});

const plainterms = { profile: "plainterms", secret: "a secret of some length" };

test.each([
  ["document.updated", { run: 1 }, { run: 1 }],
  ["invoice.paid", { run: 1 }, { data: { run: 1 } }],
  ["endpoint.test", undefined, { data: { test: true } }],
])("a plainterms fixture of %s has its members where Waybill puts them", (type, data, members) => {
  expect(JSON.parse(signedFixture({ ...plainterms, type, data }).body)).toMatchObject(members);
});

test("a reference result is served only for its key", async () => {
  const fixture = signedFixture({ ...plainterms, resultMode: "reference" });
  const documents = taskDocuments(verify({ ...plainterms, ...fixture }), {
    ...fixture.access,
    apiKey: "other",
  });
  await expect(documents.next()).rejects.toMatchObject({ reason: "unauthorized" });
});
