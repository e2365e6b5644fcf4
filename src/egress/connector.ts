import type { Socket } from "node:net";
import { type ConnectionOptions, connect, createSecureContext, type SecureContext } from "node:tls";
import { LRUCache } from "lru-cache";
import type { Clock } from "../base/clock.js";
import { MIB } from "../base/sizes.js";
import { fixedAddresses, literalAddress, withoutFinalDot } from "./addresses.js";
import { type Route, refused } from "./destination.js";
import { type Dialler, dialFirst, ready } from "./dialler.js";
import { Failure, failureFrom } from "./failure.js";
import type { Guard } from "./guard.js";
import type { Resolver } from "./resolver.js";
import { portOf } from "./trust.js";

export interface ConnectorOptions {
  guard: Guard;
  clock: Clock;
  resolver: Resolver;
  dialler: Dialler;
  /** PEM certificates that replace the default authorities and `NODE_EXTRA_CA_CERTS`. */
  ca?: string | undefined;
}

const SESSION_CACHE_BYTES = 4 * MIB;

/** Opens every socket that a delivery uses: resolve, check, dial, then TLS. */
export class Connector {
  readonly #sessions = new LRUCache<string, Buffer>({
    maxSize: SESSION_CACHE_BYTES,
    sizeCalculation: (session) => session.length,
  });
  #secureContext: SecureContext | undefined;

  constructor(private readonly options: ConnectorOptions) {}

  /** Rejects with a `Failure`. */
  async open(route: Route, signal: AbortSignal): Promise<Socket> {
    const { url, tenantId } = route;
    const addresses = fixedAddresses(url.hostname) ?? (await this.#resolve(url.hostname));
    const allowed = this.options.guard.checkAddresses(url, tenantId, addresses);
    if (!Array.isArray(allowed)) throw refused(allowed);
    const socket = await this.#dial(url, allowed, signal);
    return url.protocol === "https:" ? this.#secure(socket, route, signal) : socket;
  }

  async #resolve(name: string): Promise<string[]> {
    const step = `Could not resolve ${name}`;
    const addresses = await this.options.resolver.resolve(name).catch((error: unknown) => {
      throw failureFrom("dns_failed", step, error);
    });
    if (addresses.length === 0) throw new Failure("dns_failed", `${step}: it has no address`);
    return addresses;
  }

  async #dial(url: URL, addresses: string[], signal: AbortSignal): Promise<Socket> {
    const { dialler, clock } = this.options;
    const port = portOf(url);
    try {
      return await dialFirst(addresses, (to, race) => dialler(to, port, race), clock, signal);
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw failureFrom("connection_failed", `Could not connect to ${url.host}`, error);
    }
  }

  async #secure(socket: Socket, { url, poolKey }: Route, signal: AbortSignal): Promise<Socket> {
    try {
      const secured = connect({ socket, session: this.#sessions.get(poolKey), ...this.#tls(url) });
      secured.on("session", (session) => this.#sessions.set(poolKey, session));
      await ready(secured, "secureConnect", signal);
      return secured;
    } catch (error) {
      socket.destroy();
      this.#sessions.delete(poolKey);
      throw failureFrom("tls_failed", `TLS with ${url.host} failed`, error);
    }
  }

  #tls({ hostname }: URL): ConnectionOptions {
    const literal = literalAddress(hostname);
    this.#secureContext ??= createSecureContext({ ca: this.options.ca });
    return {
      ...(literal === undefined ? { servername: withoutFinalDot(hostname) } : { host: literal }),
      secureContext: this.#secureContext,
      ALPNProtocols: ["http/1.1"],
      // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
      rejectUnauthorized: true,
    };
  }
}
