import fc from "fast-check";
import { expect, test } from "vitest";
import { accentVariables } from "./brand.js";
import { contrast } from "./colour.js";

const colours = fc.nat(0xffffff).map((value) => `#${value.toString(16).padStart(6, "0")}`);

test("contrast follows WCAG", () => {
  expect(contrast("#000000", "#ffffff")).toBeCloseTo(21);
  expect(contrast("#ffffff", "#767676")).toBeCloseTo(4.54, 2);
});

test("buttons and links are readable in both themes, with any colour", () => {
  const isReadable = (colour) => {
    const variables = accentVariables(colour);
    return Object.entries({ light: "#ffffff", dark: "#14161c" }).every(
      ([theme, page]) =>
        contrast(variables[`--accent-text-${theme}`], page) >= 4.5 &&
        contrast(variables[`--on-accent-${theme}`], variables[`--accent-${theme}`]) >= 4.5,
    );
  };
  fc.assert(fc.property(colours, isReadable), { seed: 1, numRuns: 300 });
});

test("a colour that is readable already is kept", () => {
  expect(accentVariables("#0b5d4b")).toMatchObject({
    "--accent-light": "#0b5d4b",
    "--accent-text-light": "#0b5d4b",
  });
});
