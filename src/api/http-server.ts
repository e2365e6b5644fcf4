import { type AddressInfo, isIPv6 } from "node:net";
import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { MINUTE, SECOND, systemClock } from "../base/clock.js";
import { Ids } from "../base/ids.js";
import type { Log } from "../base/log.js";
import { Refusal } from "../base/refusal.js";
import { SetupError } from "../base/setup-error.js";
import type { Meters } from "../metrics/meters.js";
import { answerClientError, refusalAnswer, toRefusal } from "./errors.js";
import { send } from "./handler.js";
import { API_PREFIX } from "./route.js";

const GRACE_MS = 5 * SECOND;
const STOPPING = new Refusal(503, "shutting_down", "This server is stopping. Try again.", 1);

/** Routes have schemas of their own, so Fastify need not load its compilers. */
const noCompiler = (): never => (() => undefined) as never;

/** Logs the route's pattern and not its URL, which may hold anything. */
function logRequest(log: Log, request: FastifyRequest, reply: FastifyReply): void {
  const line = {
    request_id: request.id,
    method: request.method,
    route: request.routeOptions.url,
    tenant: reply.statusCode < 400 ? (request.params as { tenant?: string }).tenant : undefined,
    status: reply.statusCode,
    ms: Math.round(reply.elapsedTime),
  };
  log.info(line, "request");
}

/** A server with no routes, whose every answer has a request id, a log line and our error form. */
export function createHttpServer(log: Log, meters: Meters, trustProxy?: string[]): FastifyInstance {
  const requestIds = new Ids(systemClock);
  let isStopping = false;
  const refuse = (error: unknown, request: FastifyRequest, reply: FastifyReply): void =>
    send(reply, refusalAnswer(toRefusal(error, request.id, log)));

  const app = Fastify({
    trustProxy: trustProxy?.length ? trustProxy : false,
    genReqId: () => requestIds.next(),
    requestTimeout: 10 * MINUTE,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 16_384, ignoreTrailingSlash: true },
    schemaController: {
      compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler },
    },
    clientErrorHandler: (error, socket) => answerClientError(error, socket, log),
    frameworkErrors(error, request, reply) {
      refuse(error, request, (reply as FastifyReply).header("x-request-id", request.id));
      log.info({ request_id: request.id, status: reply.statusCode }, "request");
    },
  });

  // A route reads its own body, once it knows who is calling.
  for (const method of ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]) {
    app.addHttpMethod(method, { hasBody: false, overrideExisting: true });
  }

  app.addHook("onRequest", (request, reply, done) => {
    reply.header("x-request-id", request.id);
    done(isStopping ? STOPPING : undefined);
  });
  app.addHook("onResponse", (request, reply, done) => {
    logRequest(log, request, reply);
    meters.countAnswer(reply.statusCode);
    // A connection that was busy when the stop began would otherwise be kept alive.
    if (isStopping) request.raw.socket.end();
    done();
  });
  app.addHook("preClose", (done) => {
    isStopping = true;
    done();
  });

  app.setErrorHandler(refuse);
  app.setNotFoundHandler((request, reply) => {
    const message = `There is no ${request.method} route at this path. ${API_PREFIX}/openapi.json lists the routes.`;
    refuse(new Refusal(404, "route_not_found", message), request, reply);
  });
  return app;
}

/** Gives the URL that it listens on. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  try {
    await app.listen({ host, port, backlog: 4096 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "something else is using that port" : message;
    throw new SetupError(
      `Cannot listen on ${host} port ${port}: ${cause}. Check --host and --port.`,
    );
  }
  const address = app.server.address() as AddressInfo;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${address.port}`;
}

/** Requests that are under way get a while to end, but a stalled upload cannot prevent a stop. */
export async function stopListening(app: FastifyInstance): Promise<void> {
  const cutOff = setTimeout(() => app.server.closeAllConnections(), GRACE_MS);
  await app.close();
  clearTimeout(cutOff);
}
