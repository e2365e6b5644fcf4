import { expect, it } from "vitest";
import { Turns } from "./turns.js";

it("runs one key's actions in order, past a failure, and holds no other key up", async () => {
  const turns = new Turns();
  const started: string[] = [];
  let fail = (_: Error) => {};
  const first = turns.take(
    "a",
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
  );
  const second = turns.take("a", async () => started.push("second"));
  await turns.take("b", async () => started.push("other"));
  expect(started).toEqual(["other"]);

  fail(new Error("refused"));
  await expect(first).rejects.toThrow("refused");
  await second;
  expect(started).toEqual(["other", "second"]);
});
