import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "../../scripts/catalogue/generated-files.mjs";
import { assertMatchesCatalogue } from "../../test/support/catalogue.js";
import { BUILT_IN_PROFILES } from "../profiles/built-in.js";
import { BUILT_IN_EVENT_TYPES } from "./built-in.js";

test.each([...BUILT_IN_EVENT_TYPES.values()])("$name's schema takes its example", (type) => {
  assertMatchesCatalogue(type.name, type.example);
  expect(() => assertMatchesCatalogue(type.name, {})).toThrow("breaks its schema");
});

test.each([...BUILT_IN_PROFILES.values()])("the $name profile's events are listed", (profile) => {
  assertMatchesCatalogue(profile.testEvent.type, profile.testEvent.data);
  const named = profile.defaultEventTypes.filter((type) => type !== "*");
  expect([...BUILT_IN_EVENT_TYPES.keys()]).toEqual(expect.arrayContaining(named));
});

test.each([...generatedFiles(BUILT_IN_EVENT_TYPES)])("%s is current", (path, text) => {
  expect(readFileSync(path, "utf8"), "Run `npm run generate`.").toBe(text);
});
