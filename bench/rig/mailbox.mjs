import { once } from "node:events";
import { SMTPServer } from "smtp-server";
import { defer } from "./processes.mjs";

/** An SMTP server that counts mail by its recipient, with the flags that point a node at it. */
export async function startMailbox() {
  const counts = new Map();
  const server = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData(stream, { envelope }, accept) {
      stream.resume().on("end", () => {
        for (const { address } of envelope.rcptTo) counts.set(address, countFor(address) + 1);
        accept();
      });
    },
  });
  const countFor = (address) => counts.get(address) ?? 0;
  // A node that is killed resets its connections.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => new Promise((resolve) => server.close(resolve)));
  const url = `smtp://127.0.0.1:${server.server.address().port}`;
  return { flags: ["--smtp-url", url, "--mail-from", "notices@example.com"], countFor };
}
