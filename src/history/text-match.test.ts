import { expect, it } from "vitest";
import { BYTES_PER_TURN, dataMatcher } from "./text-match.js";

it("gives the event loop a turn after each piece of a large payload", async () => {
  let turns = 0;
  const count = () => {
    turns++;
    next = setImmediate(count);
  };
  let next = setImmediate(count);
  const isFound = await dataMatcher("needle")(Buffer.alloc(4 * 2 ** 20, "\\u7968"));
  clearImmediate(next);

  expect(isFound).toBe(false);
  expect(turns).toBeGreaterThan(30);
});

it.each(["Müller 🧾", "Mu\\u0308ller \\ud83e\\uddfe"])(
  "finds %s wherever a piece ends",
  async (written) => {
    for (let before = 0; before <= Buffer.byteLength(written); before++) {
      const data = Buffer.alloc(3 * BYTES_PER_TURN, " ");
      data.write(written, BYTES_PER_TURN - before);
      expect(await dataMatcher("müller 🧾")(data)).toBe(true);
    }
  },
);
