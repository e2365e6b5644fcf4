import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import {
  egressRig,
  httpListener,
  rawListener,
  recordingDialler,
  TIMEOUT_MS,
  turnsUntil,
} from "../../test/support/egress-rig.js";
import { HELD_BODY_BYTES } from "./answer.js";
import { OUTCOMES } from "./outcome.js";

const OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

async function resultOfAnswer(answer: string) {
  const { url } = await rawListener((socket) => socket.end(answer, "latin1"));
  return egressRig().post(url);
}

describe("the request", () => {
  it("is a POST of the exact body, with its headers and the URL's own encoding", async () => {
    const { url, port } = await httpListener(async (request, response) => {
      const { method, url, headers } = request;
      response.end(JSON.stringify({ method, url, headers, body: await text(request) }));
    });
    const result = await egressRig().post(` ${url}/a%2Fb/é?to=c%2fd+e&x=%zz#part\n`, {
      headers: ["X-Team", "Müller"],
      body: '{"n":1.10,"s":"票"}',
    });
    expect(JSON.parse(String(result.responseBody))).toMatchObject({
      method: "POST",
      url: "/a%2Fb/%C3%A9?to=c%2fd+e&x=%zz",
      headers: { host: `127.0.0.1:${port}`, "x-team": "Müller", "content-length": "20" },
      body: '{"n":1.10,"s":"票"}',
    });
  });

  it.each(["hunter2\r\nX-Other: 1", "hunter2票"])(
    "fails without quoting the header value %j",
    async (value) => {
      const handler = vi.fn();
      const { url } = await httpListener(handler);
      const result = await egressRig().post(url, { headers: ["X-Key", value] });
      expect(result.errorMessage).toBe(
        "The request failed: a header cannot be carried by HTTP (UND_ERR_INVALID_ARG)",
      );
      expect(handler).not.toHaveBeenCalled();
    },
  );

  it("calls back once and never synchronously, however it ends", async () => {
    const { url } = await httpListener();
    const { egress, clock, post } = egressRig();
    await post(url);
    const done = vi.fn();
    const send = (to: string, headers: string[] = []) => {
      const destination = egress.destination(to, "acme", {});
      egress.send({ destination, headers, body: Buffer.alloc(1), timeoutMs: TIMEOUT_MS }, done);
    };
    send(url, ["bad name", "1"]);
    send(url);
    send("https://10.0.0.1/");
    send("https://missing.test/");
    expect(done).not.toHaveBeenCalled();
    await turnsUntil(() => done.mock.calls.length >= 4);
    clock.advance(TIMEOUT_MS);
    await egress.close();
    expect(done).toHaveBeenCalledTimes(4);
  });
});

describe("the answer", () => {
  it.each([
    [200, "succeeded"],
    [204, "succeeded"],
    [299, "succeeded"],
    [301, "redirect"],
    [304, "redirect"],
    [307, "redirect"],
    [400, "http_error"],
    [410, "http_error"],
    [500, "http_error"],
    [999, "http_error"],
  ])("%i is %s, and nothing is followed", async (statusCode, outcome) => {
    let requests = 0;
    const { url } = await httpListener((_, response) => {
      requests++;
      response.writeHead(statusCode, { location: "/elsewhere" }).end();
    });
    expect(await egressRig().post(url)).toMatchObject({ outcome, statusCode, errorMessage: null });
    expect(requests).toBe(1);
  });

  it.each([
    ["NUL", "", "a\0b"],
    ["invalid UTF-8", "", "\xff\xfe\xc3"],
    ["gzip", "Content-Encoding: gzip\r\n", gzipSync("fine").toString("latin1")],
    ["non-ASCII headers", "X-Name: M\xfcller \xe7\xa5\xa8\r\n", "ok"],
    ["30 KB of cookies", `Set-Cookie: ${"a".repeat(30_000)}\r\n`, "ok"],
  ])("with %s is decided by its status", async (_, headers, body) => {
    const result = await resultOfAnswer(
      `HTTP/1.1 200 \xd6K\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`,
    );
    expect(result).toMatchObject({
      outcome: "succeeded",
      responseBody: Buffer.from(body, "latin1"),
    });
  });

  it.each([
    ["is cut short", "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nok"],
    [
      "has a broken chunk",
      "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\nzz\r\n",
    ],
    ["runs past its length", `${OK} and more`],
    ["ends with the connection", "HTTP/1.0 200 OK\r\n\r\nok"],
    ["follows a 102", `HTTP/1.1 102 Processing\r\n\r\n${OK}`],
    ["follows two 103s", `${"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n".repeat(2)}${OK}`],
  ])("succeeds when its body %s", async (_, answer) => {
    expect(await resultOfAnswer(answer)).toMatchObject({
      outcome: "succeeded",
      statusCode: 200,
      responseBody: Buffer.from("ok"),
    });
  });

  it.each([
    [`HTTP/1.1 100 Continue\r\n\r\n${OK}`, "100 Continue"],
    [
      "HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n",
      "101 Switching",
    ],
    ["220 mail\0 ready\r\n", "not valid HTTP"],
    [`HTTP/1.1 200 OK\r\nX-Big: ${"a".repeat(70_000)}\r\n\r\n`, "headers are too large"],
    ["HTTP/1.1 103 Early Hints\r\n\r\n", "closed the connection"],
    ["HTTP/1.1 200 O", "closed the connection"],
    ["", "closed the connection"],
  ])("without a final status names the cause (%#)", async (answer, cause) => {
    expect(await resultOfAnswer(answer)).toMatchObject({
      outcome: "connection_failed",
      statusCode: null,
      errorMessage: expect.stringContaining(cause),
    });
  });

  it("passes on Retry-After", async () => {
    const result = await resultOfAnswer("HTTP/1.1 429 Slow\r\nRETRY-after: 120\r\n\r\n");
    expect(result).toMatchObject({ statusCode: 429, retryAfter: "120" });
  });

  it("is put together from many chunks, and read to its end to keep the connection", async () => {
    const pieces = Array.from({ length: 10_000 }, (_, index) => `${index},`);
    const { url, counts } = await httpListener((_, response) => {
      for (const piece of pieces) response.write(piece);
      response.end();
    });
    const { post } = egressRig();
    await post(url);
    expect(String((await post(url)).responseBody)).toBe(pieces.join("").slice(0, HELD_BODY_BYTES));
    expect(counts.accepted).toBe(1);
  });

  it("is cut off at the cap when it is endless", async () => {
    const { url, open } = await httpListener((_, response) => {
      const pour = () =>
        response.write(Buffer.alloc(20_000), (error) => error || setImmediate(pour));
      pour();
    });
    const result = await egressRig().post(url);
    expect(result.outcome).toBe("succeeded");
    expect(result.responseBody).toHaveLength(HELD_BODY_BYTES);
    await turnsUntil(() => open.size === 0);
  });

  it.each([
    [
      "its body",
      "HTTP/1.1 503 Busy\r\nContent-Length: 1000\r\n\r\n",
      { outcome: "http_error", statusCode: 503 },
    ],
    [
      "its headers",
      "HTTP/1.1 200 OK\r\nX-Slow: ",
      { outcome: "timeout", errorMessage: "Request timed out" },
    ],
  ])("ends at the deadline when %s drip a byte a second", async (_, start, expected) => {
    let receiver: Socket | undefined;
    const { url, open } = await rawListener((socket) => {
      receiver = socket;
    });
    const client: Socket[] = [];
    const { post, clock } = egressRig({ dialler: recordingDialler(client) });
    const result = post(url);
    await turnsUntil(() => receiver !== undefined);
    receiver?.write(start);
    for (let second = 1; second <= TIMEOUT_MS / 1000; second++) {
      receiver?.write("x");
      await turnsUntil(() => client[0]?.bytesRead === start.length + second);
      clock.advance(1000);
    }
    expect(await result).toMatchObject(expected);
    await turnsUntil(() => open.size === 0);
  });

  it("always gives a result, whatever bytes arrive", async () => {
    const piece = fc.constantFrom(
      ...["200 OK", "204 ", "103 E", "100 C", "101 S", "000 Z", "099 L"].map(
        (status) => `HTTP/1.1 ${status}\r\n`,
      ),
      ...[
        "Content-Length: 2",
        "Content-Length: -1",
        "Transfer-Encoding: chunked",
        "Connection: close",
        "Keep-Alive: timeout=0",
        "",
        "",
        "",
        "0",
        "2",
      ].map((line) => `${line}\r\n`),
      OK,
      "ok",
      "\0",
      "\xff",
      "\n",
    );
    let answer = { bytes: "", reset: false };
    const { url } = await rawListener((socket) =>
      socket.write(answer.bytes, "latin1", () =>
        answer.reset ? socket.resetAndDestroy() : socket.end(),
      ),
    );
    const { post } = egressRig();
    const start = fc.constantFrom("", "HTTP/1.1 200 OK\r\n", "HTTP/1.0 500 No\r\n");
    await fc.assert(
      fc.asyncProperty(
        start,
        fc.array(piece, { maxLength: 6 }),
        fc.boolean(),
        async (first, pieces, reset) => {
          answer = { bytes: first + pieces.join(""), reset };
          const { outcome, statusCode, errorMessage } = await post(url);
          expect(OUTCOMES).toContain(outcome);
          expect(statusCode === null).toBe(errorMessage !== null);
        },
      ),
      { seed: 7, numRuns: 400 },
    );
  });
});

describe("a keep-alive socket", () => {
  it.each([
    ["closed", (socket: Socket) => socket.end()],
    ["reset", (socket: Socket) => socket.resetAndDestroy()],
  ])("that is %s as it is reused is replaced by a fresh one", async (_, hangUp) => {
    const { url, counts } = await rawListener((socket, turn) =>
      turn === 1 ? socket.write(OK) : hangUp(socket),
    );
    const { post } = egressRig();
    await Promise.all([post(url), post(url), post(url)]);
    for (let round = 0; round < 5; round++) expect((await post(url)).outcome).toBe("succeeded");
    expect(counts.accepted).toBeLessThanOrEqual(8);
  });

  it.each([0, 1, 2, 3])(
    "that was closed %i turns before its reuse costs nothing",
    async (turns) => {
      const { url, open } = await httpListener();
      const { post } = egressRig();
      for (let round = 0; round < 10; round++) {
        expect((await post(url)).outcome).toBe("succeeded");
        for (const socket of open) socket.destroy();
        for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
      }
    },
  );

  it("is replaced only once", async () => {
    let requests = 0;
    const { url } = await rawListener((socket) =>
      ++requests === 1 ? socket.write(OK) : socket.end(),
    );
    const { post } = egressRig();
    await post(url);
    expect((await post(url)).outcome).toBe("connection_failed");
    expect(requests).toBe(3);
  });

  it("is not replaced once the receiver has begun to answer", async () => {
    const { url, counts } = await rawListener((socket, turn) =>
      turn === 1 ? socket.write(OK) : socket.end("HTTP/1.1 2"),
    );
    const { post } = egressRig();
    await post(url);
    expect((await post(url)).outcome).toBe("connection_failed");
    expect(counts.accepted).toBe(1);
  });

  it("never passes off a surplus answer as the next request's", async () => {
    const { url } = await rawListener((socket) =>
      socket.write(`HTTP/1.1 500 No\r\nContent-Length: 0\r\n\r\n${OK}`),
    );
    const { post } = egressRig();
    const results = await Promise.all(Array.from({ length: 30 }, () => post(url)));
    expect(new Set(results.map(({ statusCode }) => statusCode))).toEqual(new Set([500]));
  });
});
