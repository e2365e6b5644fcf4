import { expect, it } from "vitest";
import { parseNumber } from "./numbers.js";

it.each([
  [" 12 ", 12],
  [".5", 0.5],
  ["0,5", 0.5],
  ["0,001", 0.001],
  ["1,000", 1000],
  ["10 000", 10_000],
  ["ten", undefined],
  ["1,2,3", undefined],
  ["", undefined],
])("reads %j as %s", (text, number) => expect(parseNumber(text)).toBe(number));
