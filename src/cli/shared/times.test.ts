import { expect, test } from "vitest";
import { parseMoment } from "./times.js";

const NOW = Date.parse("2027-03-10T12:00:00Z");

test.each([
  ["2h", "2027-03-10T10:00"],
  ["1h30m", "2027-03-10T10:30"],
  [" 1.5 Days ago", "2027-03-09T00:00"],
  ["1w", "2027-03-03T12:00"],
  ["now", "2027-03-10T12:00"],
  ["2027-03-01", "2027-03-01T00:00"],
  ["2027-03-01 09:30+01:00", "2027-03-01T08:30"],
])("%j is %s", (text, time) => {
  expect(parseMoment(text, NOW)).toBe(`${time}:00.000Z`);
});

test.each(["2", "", "2 months", "5ms", "01/02/2027", "2027-02-30", "h"])(
  "%j is refused",
  (text) => {
    expect(() => parseMoment(text, NOW)).toThrow("such as 30m");
  },
);
