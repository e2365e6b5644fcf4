import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { ROUTE_GROUPS } from "../../src/api/route-table.js";
import { Waybill } from "../../src/client/index.js";

const ID = "some-id";
/** Between them, these fit every method: some ids, and then an object, a list or bytes. */
const ARGUMENT_LISTS = [[], [ID], [ID, ID], [null, ID], [ID, ID, ID]].flatMap((ids) =>
  [{}, [], new Uint8Array()].map((last) => [...ids, last]),
);

/** The "METHOD /path" of every request that some method of the client makes. */
async function requestsOfAllMethods() {
  const requests = new Set<string>();
  const client = new Waybill({
    url: "http://waybill.test",
    async fetch(url, { method }) {
      requests.add(`${method} ${new URL(url).pathname.replace("/api/v1", "")}`);
      return Response.json({ data: [], documents: [], next_cursor: null });
    },
  });
  for (const resource of Object.values(client)) {
    const names = Object.getOwnPropertyNames(Object.getPrototypeOf(resource));
    for (const name of names.filter((name) => name !== "constructor")) {
      const call = async (list: unknown[]) => (await resource[name](...list))?.page?.();
      await Promise.allSettled(ARGUMENT_LISTS.map(call));
    }
  }
  return [...requests];
}

test("every route has a method, and every method a route", async () => {
  const routes = Object.values(ROUTE_GROUPS)
    .flat()
    .map(({ method, path }) => `${method} ${path.replace(/\{\w+\}/g, ID)}`);
  expect((await requestsOfAllMethods()).sort()).toEqual(
    [...routes, "GET /openapi.json", "GET /metrics"].sort(),
  );
});

test("the built client loads no package, nothing of Node's and nothing of the server", () => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const files = new Set([resolve(exports["./client"].default)]);
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    expect(source).not.toMatch(/\b(Buffer|process)\./);
    for (const [, specifier = ""] of source.matchAll(/(?:from|import) ?\(?"([^"]+)"/g)) {
      expect(specifier).toMatch(/^\./);
      files.add(resolve(dirname(file), specifier));
    }
  }
  const folders = new Set([...files].map((file) => relative("dist", file).split("/")[0]));
  expect([...folders].sort()).toEqual(["base", "client", "json"]);
});
