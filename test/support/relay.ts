import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP relay in front of a database on loopback, which a test makes misbehave. */
export async function startRelay(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let isMuted = false;
  let loseAnswerTo: string | undefined;
  let hold: { text: string; land(): void } | undefined;

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port, host: "127.0.0.1", noDelay: true });
    let losesAnswer = false;
    let isHeld = false;
    client.on("data", (bytes) => {
      if (loseAnswerTo && bytes.includes(loseAnswerTo)) {
        [losesAnswer, loseAnswerTo] = [true, undefined];
      }
      if (hold && bytes.includes(hold.text)) {
        hold.land = () => void upstream.write(bytes);
        [isHeld, hold] = [true, undefined];
        client.destroy();
      } else if (!isMuted) upstream.write(bytes);
    });
    upstream.on("data", (bytes) => {
      if (losesAnswer) client.destroy();
      else if (!isMuted) client.write(bytes);
    });
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket.on("error", () => {});
      socket.on("close", () => {
        sockets.delete(socket);
        if (!isHeld) other.end();
      });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  url.port = String((server.address() as AddressInfo).port);

  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: url.href,
    /** Breaks every connection. New ones work. */
    cut,
    /** Swallows all traffic, as a dead network does. */
    mute() {
      isMuted = true;
    },
    unmute() {
      cut();
      isMuted = false;
    },
    /** The next request that holds this text is carried out, and its connection breaks. */
    loseNextAnswerTo(text: string) {
      loseAnswerTo = text;
    },
    /** The next request that holds this text fails, but reaches the database when the result is called. */
    holdNext(text: string) {
      const request = { text, land() {} };
      hold = request;
      return () => request.land();
    },
    close() {
      cut();
      server.close();
    },
  };
}
