import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { isIP, type Socket } from "node:net";
import { connect } from "node:tls";
import { type Dialler, ready } from "./dialler.js";
import { Failure, failureFrom } from "./failure.js";
import type { ProxySettings } from "./proxy-settings.js";

/** Tinyproxy answers a wrong password with 401. */
const LOGIN_REFUSALS = [401, 407];

export async function reachProxy(
  { host, port, usesTls }: ProxySettings,
  dialler: Dialler,
  signal: AbortSignal,
  ca?: string,
): Promise<Socket> {
  const socket = await dialler(host, port, signal);
  if (!usesTls) return socket;
  const name = isIP(host) === 0 ? { servername: host } : { host };
  const secured = connect({ socket, ca, rejectUnauthorized: true, ...name });
  await ready(secured, "secureConnect", signal);
  return secured;
}

async function askForTunnel(
  socket: Socket,
  target: string,
  { authorization }: ProxySettings,
  signal: AbortSignal,
): Promise<number> {
  const headers = {
    host: target,
    connection: "keep-alive",
    ...(authorization && { "proxy-authorization": authorization }),
  };
  const asking = request({
    method: "CONNECT",
    path: target,
    headers,
    createConnection: () => socket,
  });
  asking.on("error", () => {}).end();
  const [answer] = await once(asking, "connect", { signal });
  return (answer as IncomingMessage).statusCode ?? 0;
}

/**
 * Dials through a proxy's tunnel. The proxy is given the address that the guard has passed, and
 * never a name, which it could resolve to another. Tenants read these failures, so none names it.
 */
export function throughProxy(proxy: ProxySettings, dialler: Dialler, ca?: string): Dialler {
  return async (address, port, signal) => {
    const target = `${isIP(address) === 6 ? `[${address}]` : address}:${port}`;
    let socket: Socket | undefined;
    let status: number;
    try {
      socket = await reachProxy(proxy, dialler, signal, ca);
      status = await askForTunnel(socket, target, proxy, signal);
    } catch (error) {
      socket?.destroy();
      throw failureFrom("connection_failed", "Could not use the egress proxy", error);
    }
    if (status >= 200 && status < 300) return socket;
    socket.destroy();
    const fault = LOGIN_REFUSALS.includes(status)
      ? "refused Waybill's credentials"
      : `did not connect to ${target}`;
    throw new Failure("connection_failed", `The egress proxy ${fault} (HTTP ${status})`);
  };
}
