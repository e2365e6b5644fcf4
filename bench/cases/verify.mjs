import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { signedFixture, verify } from "waybill/receiver";
import { against, number } from "../rig/table.mjs";
import { alternate } from "../rig/timing.mjs";

const PAYERS = { ASCII: "Miller", accented: "Müller" };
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

function timeCalls(call, ms) {
  const start = performance.now();
  let calls = 0;
  do {
    call();
    calls++;
  } while (performance.now() - start < ms);
  return { microseconds: ((performance.now() - start) * 1000) / calls };
}

async function compare(context, bytes, text) {
  const { headers, body } = requestOf(bytes, PAYERS[text]);
  const webhook = new Webhook(secret);
  const calls = [
    () => verify({ profile: "standard", secret, headers, body }).payload,
    () => webhook.verify(body, headers),
    () => JSON.parse(body.toString()),
  ];
  for (const call of calls) assert.deepEqual(call(), JSON.parse(body.toString()));
  const measures = calls.map((call) => () => timeCalls(call, 80 * context.seconds));
  const medians = await alternate(measures, { ...context, warmUps: 1 });
  const [kit, other, parse] = medians.map(({ microseconds }) => microseconds);
  const detail = `${against(kit, other, " µs")}; JSON.parse alone takes ${number(parse)}`;
  context.atLeast(
    `${number(body.length)} bytes, ${text}: times as fast`,
    other / kit,
    2,
    "×",
    detail,
  );
}

export const verifying = {
  name: "verify",
  about: "The receiver kit's verify beside the standardwebhooks package; both parse the body",
  needs: "no store",
  async run(context) {
    for (const bytes of [1024, 2 ** 20]) {
      for (const text of Object.keys(PAYERS)) await compare(context, bytes, text);
    }
  },
};
