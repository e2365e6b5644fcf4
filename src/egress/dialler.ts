import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { type Clock, MINUTE, type Timer } from "../base/clock.js";

/** Opens a TCP stream to an address that the guard has passed. Gives up when `signal` aborts. */
export type Dialler = (address: string, port: number, signal: AbortSignal) => Promise<Socket>;

const HEAD_START_MS = 250;
const MAX_ADDRESSES_PER_FAMILY = 4;

export const directDialler: Dialler = async (host, port, signal) => {
  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: MINUTE };
  const socket = connect({ host, port, ...options });
  await ready(socket, "connect", signal);
  return socket;
};

/** Waits for a socket's event, and destroys the socket if it fails or `signal` aborts first. */
export async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<void> {
  // An error while nobody is waiting must not end the process. The next user finds it closed.
  socket.on("error", () => {});
  try {
    await once(socket, event, { signal });
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/**
 * Dials addresses in turn, each with a head start, and keeps the first to connect (RFC 8305).
 * Node's `autoSelectFamily` abandons each as it starts the next, so it never reaches a distant host.
 */
export function dialFirst(
  addresses: string[],
  dial: (address: string, signal: AbortSignal) => Promise<Socket>,
  clock: Clock,
  signal: AbortSignal,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const untried = alternateFamilies(addresses);
    const race = new AbortController();
    const errors: unknown[] = [];
    const entrants = untried.length;
    let headStart: Timer | undefined;

    function end(): void {
      headStart?.cancel();
      race.abort(null);
    }
    function won(socket: Socket): void {
      if (race.signal.aborted) socket.destroy();
      else resolve(socket);
      end();
    }
    function lost(error: unknown): void {
      if (errors.push(error) === entrants) reject(errors[0]);
      else if (!race.signal.aborted) startNext();
    }
    function startNext(): void {
      headStart?.cancel();
      const address = untried.shift();
      if (address === undefined) return;
      if (untried.length > 0) headStart = clock.after(HEAD_START_MS, startNext);
      dial(address, race.signal).then(won, lost);
    }

    signal.addEventListener("abort", () => {
      reject(signal.reason);
      end();
    });
    startNext();
  });
}

function alternateFamilies(addresses: string[]): string[] {
  const ipv4 = addresses.filter((address) => isIP(address) === 4);
  const ipv6 = addresses.filter((address) => isIP(address) !== 4);
  return Array.from({ length: MAX_ADDRESSES_PER_FAMILY }, (_, turn) => [ipv4[turn], ipv6[turn]])
    .flat()
    .filter((address) => address !== undefined);
}
