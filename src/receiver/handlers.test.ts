import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { getRequestListener } from "@hono/node-server";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serveOnLoopback } from "../../test/support/loopback.js";
import {
  expressHandler,
  fastifyPlugin,
  fetchHandler,
  type HandlerOptions,
  nodeHandler,
  signedFixture,
  VerificationError,
} from "./index.js";

type Options = HandlerOptions<"suparse">;

const secret = `whsec_${"A".repeat(43)}`;
const fixture = (changes = {}) => signedFixture({ profile: "suparse", secret, ...changes });

const FRAMEWORKS = {
  "node:http": (options: Options) => serveOnLoopback(nodeHandler(options)),
  Express: (options: Options) =>
    serveOnLoopback(express().post("/hooks", expressHandler(options)).use(express.json())),
  async Fastify(options: Options) {
    const app = Fastify({ forceCloseConnections: true });
    app.register(fastifyPlugin("/hooks", options));
    app.post("/echo", async (request) => ({ got: request.body }));
    onTestFinished(() => app.close());
    return app.listen({ host: "127.0.0.1", port: 0 });
  },
  Hono(options: Options) {
    const handle = fetchHandler(options);
    const app = new Hono().post("/hooks", (context) => handle(context.req.raw));
    return serveOnLoopback(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  },
};

async function start(serve: (options: Options) => Promise<string>, changes: Partial<Options> = {}) {
  const options = {
    profile: "suparse" as const,
    secret,
    onEvent: vi.fn(),
    onError: vi.fn(),
    ...changes,
  };
  const url = `${await serve(options)}/hooks`;
  async function send(init: RequestInit) {
    const response = await fetch(url, init);
    if (response.status === 204) return "204";
    return `${response.status} ${(await response.json()).error.code}`;
  }
  return { ...options, url, send };
}

describe.each(Object.entries(FRAMEWORKS))("%s", (_name, serve) => {
  test("hands over the event and its exact bytes", async () => {
    const { send, onEvent } = await start(serve);
    const request = fixture({
      type: "a.b",
      data: `{ "n": 1.10, "s": "${"請求書".repeat(400_000)}" }`,
    });
    expect(await send(request)).toBe("204");
    const [[event, body]] = vi.mocked(onEvent).mock.calls;
    expect(event).toMatchObject({ id: request.id, type: "a.b", payload: { data: { n: 1.1 } } });
    expect(body.equals(Buffer.from(request.body))).toBe(true);
  });

  test("refuses a forged, stale, unsigned or empty request", async () => {
    const { send, onEvent, onError } = await start(serve);
    expect(await send(fixture({ secret: `whsec_${"E".repeat(43)}` }))).toBe("401 wrong_signature");
    expect(await send(fixture({ now: 0 }))).toBe("401 stale_timestamp");
    expect(await send({ ...fixture(), headers: {} })).toBe("401 missing_signature");
    expect(await send({ method: "POST" })).toBe("401 missing_signature");
    expect(onEvent).not.toHaveBeenCalled();
    expect(onError).not.toHaveBeenCalled();
  });

  test("answers 500 when onEvent fails, and tells only the log why", async () => {
    const error = new VerificationError("wrong_signature", "A private detail.", "");
    const { url, onError } = await start(serve, { onEvent: () => Promise.reject(error) });
    const response = await fetch(url, fixture());
    expect(response.status).toBe(500);
    expect(await response.text()).not.toContain("private");
    expect(onError).toHaveBeenCalledExactlyOnceWith(error);
  });

  test("takes a body at the limit, and refuses one byte more", async () => {
    const request = fixture();
    const { send } = await start(serve, { maxBodyBytes: request.body.length });
    expect(await send({ ...request, body: `${request.body} ` })).toBe("413 body_too_large");
    expect(await send(request)).toBe("204");
  });

  test.each([
    ["announced", { "content-length": "999999999" }, 1],
    ["chunked", {}, 2000],
  ])("refuses an oversized %s body without waiting for its end", async (_kind, length, bytes) => {
    const { url } = await start(serve, { maxBodyBytes: 1000 });
    const request = httpRequest(url, {
      method: "POST",
      headers: { ...fixture().headers, ...length },
    });
    request.write(Buffer.alloc(bytes));
    const [response] = await once(request, "response");
    request.destroy();
    expect(response.statusCode).toBe(413);
  });

  test("asks a secret function on each request", async () => {
    let current: string | undefined;
    const { send } = await start(serve, { secret: async () => current });
    expect(await send(fixture())).toBe("500 missing_secret");
    current = secret;
    expect(await send(fixture())).toBe("204");
  });
});

test.each([
  ["express.json()", express.json(), "500 parsed_body"],
  ["express.raw()", express.raw({ type: "*/*" }), "204"],
  ["express.text()", express.text({ type: "*/*" }), "204"],
  [
    "a parser that keeps rawBody",
    express.json({ verify: (request, _, rawBody) => Object.assign(request, { rawBody }) }),
    "204",
  ],
])("Express behind %s", async (_name, parser, answer) => {
  const { send } = await start((options) =>
    serveOnLoopback(express().use(parser).post("/hooks", expressHandler(options))),
  );
  expect(await send(fixture())).toBe(answer);
});

test("Fastify's other routes still parse JSON", async () => {
  const { url } = await start(FRAMEWORKS.Fastify);
  const response = await fetch(new URL("/echo", url), { ...fixture(), body: '{"a":1}' });
  expect(await response.json()).toEqual({ got: { a: 1 } });
});

test("a Request whose body was read is a fault of set-up", async () => {
  const onError = vi.fn();
  const request = new Request("https://receiver.example", fixture());
  await request.json();
  const response = await fetchHandler({ profile: "suparse", secret, onEvent() {}, onError })(
    request,
  );
  expect(response.status).toBe(500);
  expect(onError.mock.calls).toMatchObject([[{ reason: "parsed_body" }]]);
});

test("a sender that hangs up mid-body causes no event and no error", async () => {
  const options = { profile: "suparse", secret, onEvent: vi.fn(), onError: vi.fn() };
  const handle = nodeHandler(options);
  let handled: Promise<void> | undefined;
  const url = await serveOnLoopback((request, response) => {
    handled = handle(request, response);
    client.destroy();
  });
  const client = httpRequest(url, fixture());
  client.write("{");
  await once(client, "error");
  await handled;
  expect(options.onEvent).not.toHaveBeenCalled();
  expect(options.onError).not.toHaveBeenCalled();
});

test("only POST is taken", async () => {
  const { send } = await start(FRAMEWORKS["node:http"]);
  expect(await send({})).toBe("405 method_not_allowed");
});

test.each([
  [{ secret: undefined }, "No secret"],
  [{ secret: "short" }, "suparse secret must be"],
  [{ profile: "other" }, "no profile"],
  [{ maxBodyBytes: "1mb" }, "maxBodyBytes"],
  [{ onEvent: undefined }, "onEvent"],
])("%j is refused at start", (changes, message) => {
  expect(() => nodeHandler({ profile: "suparse", secret, onEvent() {}, ...changes })).toThrow(
    message,
  );
});
