import { BUILT_IN_PROFILES } from "../profiles/built-in.js";
import type { DemoReceiver } from "./receiver.js";
import type { Stage } from "./stage.js";

const TENANT = "acme";
const INVOICE = '{"invoice_number":"INV-1042","vendor":"Müller GmbH","total":125.50}';
const RETRY_SECONDS = 0.5;

interface History {
  data: { status: string; attempt_count: number }[];
}

async function expectInvoice(
  stage: Stage,
  receiver: DemoReceiver,
  eventId: string,
  status: number,
  remark = "",
): Promise<void> {
  const arrival = await receiver.next();
  stage.confirm(
    arrival.id === eventId && arrival.status === status,
    `${receiver.profile.padEnd(10)} signature verified, answered ${status}${remark}`,
  );
}

/** One event goes out in every profile, and one receiver fails at first. */
export async function invoiceScene(stage: Stage): Promise<void> {
  stage.heading(`The tenant "${TENANT}" has an endpoint in each wire profile.`);
  await stage.call("PUT", `/tenants/${TENANT}`, { name: "Acme Ltd" });
  const settings = { event_types: ["invoice.*"], retry_schedule: [RETRY_SECONDS] };
  const receivers = await Promise.all(
    Array.from(BUILT_IN_PROFILES.keys(), (name) => stage.addReceiver(TENANT, name, settings)),
  );
  const flaky = receivers.at(-1) as DemoReceiver;
  flaky.failures.push(503);

  const event = `{"type":"invoice.extracted","data":${INVOICE}}`;
  const { id } = await stage.call<{ id: string }>("POST", `/tenants/${TENANT}/events`, event);
  stage.say(`Published invoice.extracted ${INVOICE}`);
  for (const receiver of receivers) {
    await expectInvoice(stage, receiver, id, receiver === flaky ? 503 : 204);
  }
  await expectInvoice(stage, flaky, id, 204, ` when retried after ${RETRY_SECONDS} s`);

  await stage.untilNonePending(TENANT);
  const { data } = await stage.call<History>(
    "GET",
    `/tenants/${TENANT}/deliveries?status=succeeded`,
  );
  const attempts = data.reduce((sum, delivery) => sum + delivery.attempt_count, 0);
  stage.confirm(
    data.length === receivers.length && attempts === receivers.length + 1,
    `history shows ${data.length} successful deliveries, in ${attempts} attempts`,
  );
}
