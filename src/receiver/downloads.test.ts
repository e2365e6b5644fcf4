import type { IncomingHttpHeaders } from "node:http";
import { describe, expect, test } from "vitest";
import { serveOnLoopback } from "../../test/support/loopback.js";
import { type ApiAccess, downloadPdf, taskDocuments } from "./index.js";

type Scripted = [status: number, body?: string | object, headers?: Record<string, string>];

/** A platform that gives these answers in turn, the last for ever, and a clock that skips waits. */
async function platform(...answers: Scripted[]) {
  const requests: { url?: string; headers: IncomingHttpHeaders }[] = [];
  const origin = await serveOnLoopback(({ url, headers }, response) => {
    const [status, body = "", extra] = answers[Math.min(requests.length, answers.length - 1)];
    requests.push({ url, headers });
    response.writeHead(status, extra).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const waits: number[] = [];
  const clock = {
    now: () => waits.reduce((sum, wait) => sum + wait, 0),
    after(ms: number, action: () => void) {
      waits.push(ms);
      queueMicrotask(action);
      return { cancel() {} };
    },
  };
  return { origin, requests, waits, access: { origin: ` ${origin}/\n`, apiKey: " key\n", clock } };
}

async function documentsOf(data: object, access: ApiAccess) {
  const all = [];
  for await (const document of taskDocuments({ payload: { data } }, access)) all.push(document);
  return all;
}

const page = (ids: string[], next_cursor: string | null): Scripted => [
  200,
  { documents: ids.map((id) => ({ id })), next_cursor },
];

describe("taskDocuments", () => {
  test("pages to the end, through an empty page and a 429, and keeps the filter", async () => {
    const { origin, access, requests } = await platform(
      page(["a"], "x+/="),
      page([], "y"),
      [429],
      page(["b"], null),
    );
    const results_url = `${origin}/results?template_group_ids=g,h`;
    expect(await documentsOf({ results_url }, access)).toEqual([{ id: "a" }, { id: "b" }]);
    const asked = requests.map(({ url, headers }) => {
      const query = new URL(String(url), origin).searchParams;
      return [query.get("template_group_ids"), query.get("cursor"), headers["x-api-key"]];
    });
    expect(asked).toEqual([null, "x+/=", "y", "y"].map((cursor) => ["g,h", cursor, "key"]));
  });

  test.each([
    [page(["a"], "same"), "unexpected_answer"],
    [[200, "<html>"], "unexpected_answer"],
    [[404], "not_found"],
  ])("never takes %j for the end", async (answer, reason) => {
    const { origin, access } = await platform(page(["a"], "same"), answer);
    await expect(documentsOf({ results_url: origin }, access)).rejects.toMatchObject({ reason });
  });

  test("a failed task has no documents, and another event is refused", async () => {
    const { access } = await platform();
    expect(await documentsOf({ task: {}, error: {} }, access)).toEqual([]);
    await expect(documentsOf({ task_id: "t", error: {} }, access)).rejects.toMatchObject({
      reason: "missing_url",
    });
  });
});

describe("downloadPdf", () => {
  test("waits through 202 for as long as each answer asks", async () => {
    const waiting = ["7", "0", "soon", "Thu, 01 Jan 1970 00:00:30 GMT"].map(
      (wait): Scripted => [202, {}, { "retry-after": wait }],
    );
    const { origin, access, waits } = await platform(...waiting, [200, "%PDF-1.7"]);
    const pdf = await downloadPdf({ payload: { download_url: `${origin}/d.pdf` } }, access);
    expect(pdf.toString()).toBe("%PDF-1.7");
    expect(waits).toEqual([7000, 1000, 1000, 21_000]);
  });

  test.each([
    [[202, {}, { "retry-after": "100" }], "not_ready", "maxWaitSeconds"],
    [
      [409, { error: { code: "confirmation_required" } }],
      "confirmation_required",
      "confirmation.received",
    ],
    [[409, { error: { code: "pdf_unavailable", message: "No PDF" } }], "unavailable", "No PDF"],
    [[410, { error: { message: "Illegible scan" } }], "gone", "Illegible scan"],
    [[401], "unauthorized", "apiKey"],
    [[500, "<html>"], "unexpected_answer", "500"],
    [[200, "<html>", { "content-type": "text/html" }], "unexpected_answer", "web page"],
    [[302, "", { location: "/again" }], "unexpected_answer", "302"],
  ])("explains %j", async (answer, reason, words) => {
    const { origin, access } = await platform(answer);
    const expected = { reason, status: answer[0], message: expect.stringContaining(words) };
    await expect(downloadPdf(origin, access)).rejects.toMatchObject(expected);
  });

  test("a signal ends the wait", async () => {
    const { origin, access } = await platform([202]);
    const abort = new AbortController();
    const after = () => {
      queueMicrotask(() => abort.abort(new Error("enough")));
      return { cancel() {} };
    };
    const waiting = downloadPdf(origin, {
      ...access,
      signal: abort.signal,
      clock: { now: () => 0, after },
    });
    await expect(waiting).rejects.toThrow("enough");
  });

  test("an event with no link says so", async () => {
    const { access } = await platform();
    await expect(downloadPdf({ payload: { data: {} } }, access)).rejects.toMatchObject({
      reason: "missing_url",
    });
  });
});

describe("the API key", () => {
  test.each([
    "https://other.example/x",
    "https://api.example.com.other.example/x",
    "https://api.example.com@other.example/x",
    "https://api.example.com:8443/x",
    "http://api.example.com/x",
    "blob:https://api.example.com/x",
    "/x",
  ])("is not sent to %s", async (url) => {
    const access = {
      origin: "https://api.example.com",
      apiKey: "key",
      fetch: () => expect.unreachable(),
    };
    await expect(downloadPdf(url, access)).rejects.toMatchObject({ reason: "untrusted_origin" });
    await expect(documentsOf({ results_url: url }, access)).rejects.toMatchObject({
      reason: "untrusted_origin",
    });
  });

  test("follows a redirect within the origin, but not one that leaves it", async () => {
    const storage = await platform([200, "%PDF"]);
    const api = await platform(
      [307, "", { location: "/moved" }],
      [302, "", { location: storage.origin }],
    );
    expect(String(await downloadPdf(api.origin, api.access))).toBe("%PDF");
    const keys = [...api.requests, ...storage.requests].map(({ headers }) => [
      headers["x-api-key"],
      headers.authorization,
    ]);
    expect(keys).toEqual([
      ["key", "Bearer key"],
      ["key", "Bearer key"],
      [undefined, undefined],
    ]);
  });

  test("is asked for by name, as is the origin, and never repeated", async () => {
    const { origin, access } = await platform();
    await expect(downloadPdf(origin, { ...access, origin: undefined })).rejects.toThrow(
      /^origin must/,
    );
    for (const apiKey of [undefined, "hunter\nhunter"]) {
      await expect(downloadPdf(origin, { ...access, apiKey })).rejects.toThrow(
        /^apiKey must(?!.*hunter)/s,
      );
    }
  });
});
