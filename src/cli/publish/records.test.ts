import fc from "fast-check";
import { expect, test } from "vitest";
import { splitRecords } from "./records.js";

async function split(text: string, chunkBytes = 1024) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkBytes)
    chunks.push(bytes.subarray(at, at + chunkBytes));
  const records = [];
  for await (const some of splitRecords(chunks)) records.push(...some);
  return records.map(({ line, bytes }) => ({ line, text: bytes.toString() }));
}

const LAYOUTS: ((objects: object[]) => string)[] = [
  (objects) => objects.map((it) => JSON.stringify(it)).join("\n"),
  (objects) => objects.map((it) => `\ufeff${JSON.stringify(it)} \r\n\r\n`).join(""),
  (objects) => objects.map((it) => `${JSON.stringify(it, null, 2)}\n`).join(""),
  (objects) => JSON.stringify(objects),
  (objects) => `\ufeff${JSON.stringify(objects, null, "\t").replaceAll("\n", "\r\n")}`,
];

test("every layout gives the same objects, wherever the chunks end", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]",\\\nü') });
  const objects = fc.array(fc.dictionary(text, fc.oneof(text, fc.jsonValue())));
  await fc.assert(
    fc.asyncProperty(
      objects,
      fc.constantFrom(...LAYOUTS),
      fc.integer({ min: 1, max: 40 }),
      async (given, layOut, size) => {
        const records = await split(layOut(given), size);
        expect(JSON.stringify(records.map((record) => JSON.parse(record.text)))).toBe(
          JSON.stringify(given),
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("a broken line stays one record, and lines are counted as an editor counts them", async () => {
  expect(await split('{"a":"\r\n\r\nnot json\r{\n"b":1}\n[1]')).toEqual([
    { line: 1, text: '{"a":"' },
    { line: 3, text: "not json" },
    { line: 4, text: '{\n"b":1}' },
    { line: 6, text: "[1]" },
  ]);
});

test("an array that is cut short, and a line without end, are refused", async () => {
  await expect(split("[{},\n{},\n")).rejects.toMatchObject({ line: 3 });
  await expect(split(`{}\n${"x".repeat(6 * 2 ** 20)}`, 2 ** 20)).rejects.toMatchObject({ line: 2 });
});
