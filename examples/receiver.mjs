// Verifies each webhook with the secret in WEBHOOK_SECRET, and prints it.
import { createServer } from "node:http";
import { nodeHandler } from "waybill/receiver";

const handler = nodeHandler({
  profile: "standard",
  secret: process.env.WEBHOOK_SECRET,
  onEvent: ({ type, id }, body) => console.log(`Verified ${type} ${id}: ${body}`),
});

createServer(handler).listen(process.env.PORT ?? 3000, "127.0.0.1");
