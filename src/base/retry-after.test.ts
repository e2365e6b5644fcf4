import { expect, it } from "vitest";
import { DAY } from "./clock.js";
import { retryAfterMs } from "./retry-after.js";

const NOW = Date.parse("2027-03-01T12:00:00Z");

it.each([
  ["0", 0],
  [" 120 ", 120_000],
  ["9999999999", DAY],
  ["9".repeat(400), DAY],
  ["Mon, 01 Mar 2027 12:01:30 GMT", 90_000],
  ["Monday, 01-Mar-27 12:01:30 GMT", 90_000],
  ["Mon Mar  1 12:01:30 2027", 90_000],
  ["Sunday, 06-Nov-94 08:49:37 GMT", 0],
  ["Fri, 31 Dec 2027 23:59:59 GMT", DAY],
])("honours a valid value (%#)", (header, wait) => {
  expect(retryAfterMs(header, NOW)).toBe(wait);
});

it.each([
  "",
  "-5",
  "+5",
  "1.5",
  "1e3",
  "0x10",
  "soon",
  "5, 10",
  "March 2",
  "2027-03-01T12:01:30Z",
  "Wed, 31 Feb 2027 12:00:00 GMT",
  "Mon, 01 Foo 2027 12:00:00 GMT",
  "Mon, 01 Mar 2027 25:00:00 GMT",
])("ignores %j", (header) => {
  expect(retryAfterMs(header, NOW)).toBeUndefined();
});
