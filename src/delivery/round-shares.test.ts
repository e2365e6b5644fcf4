import { expect, it } from "vitest";
import { shareRound } from "./round-shares.js";

const times = (length: number, count: number) => Array<number>(length).fill(count);

it.each([
  ["a lone lane takes all its room", [900], 1000, [900]],
  ["lanes with much room share evenly", times(10, 500), 1000, times(10, 100)],
  ["what small lanes leave goes to the large", [1, 900, 1, 900], 1000, [1, 499, 1, 499]],
  ["many lanes get a little each", times(9, 500), 40, [16, 16, 8]],
  ["lanes with room for one fill a round", times(9, 1), 5, times(5, 1)],
  ["a full node serves none", [5], 0, []],
])("%s", (_, rooms, total, shares) => {
  let taken = 0;
  function* offers() {
    for (const count of rooms) {
      taken++;
      yield { count };
    }
  }
  expect(shareRound(offers(), total).map(({ count }) => count)).toEqual(shares);
  expect(taken).toBe(shares.length);
});
