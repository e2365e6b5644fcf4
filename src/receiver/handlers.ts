import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import type { Profile } from "../profiles/profile.js";
import { createReceiver, type HandlerOptions, type Incoming } from "./receive.js";

/** A request that middleware may have read. NestJS and Cloud Functions keep the bytes in `rawBody`. */
type NodeRequest = IncomingMessage & { body?: unknown; rawBody?: unknown };

/** A request listener for `node:http`, and a route handler for Express. */
export function nodeHandler<P extends string | Profile>(
  options: HandlerOptions<P>,
): (request: NodeRequest, response: ServerResponse) => Promise<void> {
  const receive = createReceiver(options);
  return async (request, response) => {
    const { method, headers } = request;
    const body = request.readableDidRead
      ? { read: request.rawBody ?? request.body }
      : unreadBody(request);
    const answer = await receive({ method, headers, body });
    request.resume();
    // Middleware such as a timeout may have answered meanwhile.
    if (response.headersSent) return;
    response.writeHead(answer.status, answer.headers).end(answer.body ?? undefined);
  };
}

/** A handler for the Fetch API: Next.js route handlers, Hono and their like. */
export function fetchHandler<P extends string | Profile>(
  options: HandlerOptions<P>,
): (request: Request) => Promise<Response> {
  const receive = createReceiver(options);
  return async ({ method, headers, body: chunks, bodyUsed }) => {
    const body = chunks && !bodyUsed ? { chunks } : { read: bodyUsed ? undefined : "" };
    const answer = await receive({ method, headers, body });
    return new Response(answer.body, { status: answer.status, headers: answer.headers });
  };
}

/** The part of a Fastify instance that the plugin uses. */
export interface FastifyScope {
  removeAllContentTypeParsers(): void;
  addContentTypeParser(
    contentType: string,
    parser: (
      request: unknown,
      payload: Readable,
      done: (error: null, body: Readable) => void,
    ) => void,
  ): void;
  post(
    path: string,
    handler: (
      request: { method: string; headers: IncomingHttpHeaders; body: unknown },
      reply: {
        code(status: number): unknown;
        headers(values: Record<string, string>): unknown;
        send(body?: string): unknown;
      },
    ) => Promise<unknown>,
  ): unknown;
}

/** A Fastify plugin with one route. The application's other routes keep their body parsers. */
export function fastifyPlugin<P extends string | Profile>(
  path: string,
  options: HandlerOptions<P>,
): (scope: FastifyScope) => Promise<void> {
  const receive = createReceiver(options);
  return async (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", (_request, payload, done) => done(null, payload));
    scope.post(path, async ({ method, headers, body: payload }, reply) => {
      const stream = payload instanceof Readable ? payload : undefined;
      const body = stream ? unreadBody(stream) : { read: payload ?? "" };
      const answer = await receive({ method, headers, body });
      stream?.resume();
      reply.code(answer.status);
      reply.headers(answer.headers);
      return reply.send(answer.body ?? undefined);
    });
  };
}

// Destroying the stream would close the socket before the sender could read a 413. The caller
// discards what is left with `resume`.
function unreadBody(stream: Readable): Incoming["body"] {
  return { chunks: stream.iterator({ destroyOnReturn: false }) };
}
