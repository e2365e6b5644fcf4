import fc from "fast-check";
import { expect, it } from "vitest";
import { occurrences } from "./occurrences.js";

it("finds what a check of every position finds", () => {
  const unit = fc.constantFrom("a", "a", "b");
  fc.assert(
    fc.property(
      fc.string({ unit, maxLength: 200, size: "max" }),
      fc.string({ unit, minLength: 1, maxLength: 12 }),
      (text, needle) => {
        const starts = [...text]
          .map((_, index) => index)
          .filter((index) => text.startsWith(needle, index));
        expect(occurrences(text, needle)).toEqual(starts);
      },
    ),
    { seed: 3, numRuns: 1000 },
  );
});
