// Times the receiver kit's verify beside the standardwebhooks package. Both parse the body.
// Run `npm run build` first.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { signedFixture, verify } from "waybill/receiver";

const ROUNDS = 7;
const ROUND_MS = 150;
const secret = `whsec_${randomBytes(32).toString("base64")}`;

/** A task with as many invoices as fit in about this many bytes. */
function requestOf(bytes, payer) {
  const withInvoices = (length) => {
    const documents = Array.from({ length }, (_, index) => ({
      extraction_data: { invoice_number: `INV-${100000 + index}`, payer, total: 125.5 },
    }));
    const { headers, body } = signedFixture({ profile: "standard", secret, documents });
    return { headers, body: Buffer.from(body) };
  };
  const empty = withInvoices(0).body.length;
  const each = (withInvoices(1000).body.length - empty) / 1000;
  return withInvoices(Math.round((bytes - empty) / each));
}

function microsecondsPerCall(call) {
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < ROUND_MS; calls += 1) call();
  return ((performance.now() - start) * 1000) / calls;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function compare(bytes, text, payer) {
  const { headers, body } = requestOf(bytes, payer);
  const webhook = new Webhook(secret);
  const calls = [
    () => verify({ profile: "standard", secret, headers, body }).payload,
    () => webhook.verify(body, headers),
    () => JSON.parse(body.toString()),
  ];
  for (const call of calls) assert.deepEqual(call(), JSON.parse(body.toString()));

  // They alternate, so that a change in the machine's load falls on all.
  const rounds = Array.from({ length: ROUNDS }, () => calls.map(microsecondsPerCall));
  const [kit, other, parse] = calls.map((_, side) => median(rounds.map((round) => round[side])));
  return {
    bytes: body.length,
    text,
    "waybill µs": Number(kit.toFixed(1)),
    "standardwebhooks µs": Number(other.toFixed(1)),
    "times as fast": Number((other / kit).toFixed(2)),
    "JSON.parse alone µs": Number(parse.toFixed(1)),
  };
}

console.table(
  [1024, 1024 * 1024].flatMap((bytes) => [
    compare(bytes, "ASCII", "Miller"),
    compare(bytes, "accented", "Müller"),
  ]),
);
