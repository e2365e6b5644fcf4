import { expect, it } from "vitest";
import { collectOrigins, parseColor } from "./console-flags.js";

it("reads a colour as people write it", () => {
  expect(["#0B6BCB", "0b6bcb ", "#0af"].map(parseColor)).toEqual(["#0b6bcb", "#0b6bcb", "#00aaff"]);
  expect(() => parseColor("red; background: url(x)")).toThrow(/hexadecimal/);
});

it("reads a list of origins", () => {
  expect(collectOrigins("https://App.example.com/, https://*.example.org:8443")).toEqual([
    "https://app.example.com",
    "https://*.example.org:8443",
  ]);
});

it.each([
  "*",
  "https://*",
  "example.com",
  "https://a.example/page",
  "https://a.example;script-src",
])("refuses %s as an origin", (text) =>
  expect(() => collectOrigins(text)).toThrow(/must be an origin/),
);
