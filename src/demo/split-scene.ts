import type { EventData } from "../receiver/event-payloads.js";
import type { Stage } from "./stage.js";

const TENANT = "ledger";
const TASK = `/tenants/${TENANT}/tasks/upload-1`;

interface Reported {
  events: unknown[];
}

function reportInvoice(stage: Stage, page: number, template: string): Promise<Reported> {
  return stage.call("PUT", `/tenants/${TENANT}/documents/page-${page}`, {
    status: "captured",
    task_id: "upload-1",
    page_start: page,
    template_id: template,
    extraction_data: { invoice_number: `R-220${page}` },
  });
}

function numbersIn(payload: Record<string, unknown>): string {
  const data = payload.data as EventData["task.completed"];
  const documents = data.result_mode === "inline" ? data.documents : [];
  return documents.map(({ extraction_data }) => extraction_data.invoice_number).join(", ");
}

/** Workers report a split upload out of order, and each endpoint gets one event with its results. */
export async function splitScene(stage: Stage): Promise<void> {
  stage.heading("An emailed upload splits into two invoices and a credit note.");
  await stage.call("PUT", `/tenants/${TENANT}`, {});
  const everything = await stage.addReceiver(TENANT, "suparse");
  const filters = { template_group_ids: ["invoice"] };
  const invoicesOnly = await stage.addReceiver(TENANT, "suparse", { filters });

  await reportInvoice(stage, 3, "invoice");
  await stage.call("PUT", TASK, { status: "split", document_count: 3, ingest_source: "email" });
  await reportInvoice(stage, 1, "invoice");
  stage.say("Workers reported page 3, then the split, then page 1");
  const { events } = await reportInvoice(stage, 1, "invoice");
  stage.confirm(events.length === 0, "a repeated report caused no event");
  await reportInvoice(stage, 2, "credit-note");

  const [all, some] = [await everything.next(), await invoicesOnly.next()];
  stage.confirm(
    all.type === "task.completed" && numbersIn(all.payload) === "R-2201, R-2202, R-2203",
    `page 2 ended the task: ${all.type} arrived with ${numbersIn(all.payload)}`,
  );
  stage.confirm(
    some.id === all.id && numbersIn(some.payload) === "R-2201, R-2203",
    `an endpoint for invoices only got the same event with ${numbersIn(some.payload)}`,
  );
}
