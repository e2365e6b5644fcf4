import type { Stage } from "../stage.js";
import { CUSTOMERS, type Customer } from "./customers.js";

const CREDITS_GRANTED = 5000;
const VENDORS = ["Brightline Freight", "Café Lumière", "Okada Packaging", "Nordvik Energi AS"];

const pickAtRandom = <Item>(items: readonly Item[]): Item =>
  items[Math.floor(Math.random() * items.length)] as Item;

function invoice(number: number, page: number): object {
  const total = Math.round(Math.random() * 400_000) / 100;
  return {
    id: `doc-${number}-${page}`,
    status: "captured",
    page_start: page,
    page_end: page,
    template_id: "invoice",
    extraction_data: {
      invoice_number: `INV-${number}-${page}`,
      vendor: pickAtRandom(VENDORS),
      currency: "EUR",
      total,
    },
  };
}

/** Plays the platform: it sets its customers up, and reports their uploads and credits. */
export class Platform {
  #uploads = 1000;

  constructor(private readonly stage: Stage) {}

  async signUp(serversUrl: string): Promise<void> {
    for (const { id, name, endpoints } of CUSTOMERS.toReversed()) {
      await this.stage.call("PUT", `/tenants/${id}`, { name, contact_email: `it@${id}.example` });
      for (const endpoint of endpoints) {
        const definition = { url: `${serversUrl}/${id}/${endpoint.id}`, ...endpoint.settings };
        await this.stage.call("PUT", `/tenants/${id}/endpoints/${endpoint.id}`, definition);
      }
    }
  }

  async upload({ id }: Customer): Promise<void> {
    const number = ++this.#uploads;
    const pages = pickAtRandom([[1], [1], [1, 2]]);
    const ending =
      Math.random() < 0.04
        ? { status: "failed", error: { message: "The scan is too faint to read." } }
        : { status: "succeeded", documents: pages.map((page) => invoice(number, page)) };
    await this.stage.call("PUT", `/tenants/${id}/tasks/task-${number}`, {
      ingest_source: pickAtRandom(["upload", "email"]),
      original_file: { name: `scan-${number}.pdf`, page_count: pages.length },
      ...ending,
    });
  }

  /** `progress` is how much of the history has passed, from 0 to 1. */
  async reportCredits({ id, creditsUsed }: Customer, progress: number): Promise<void> {
    const consumed = Math.round(CREDITS_GRANTED * creditsUsed * progress);
    const report = { cycle_id: "this-month", granted: CREDITS_GRANTED, consumed };
    await this.stage.call("PUT", `/tenants/${id}/credits`, report);
  }

  /** Tasks for which nothing arrives, each for a reason of its own. */
  async reportPuzzles(): Promise<void> {
    const report = (path: string, body: object): Promise<unknown> =>
      this.stage.call("PUT", `/tenants/acme/tasks/${path}`, body);
    await report("task-locked", { status: "waiting", waiting_for: "password" });
    await report("task-imported?silent=true", { status: "succeeded", documents: [invoice(1, 1)] });
    const finished = { status: "succeeded", ingest_source: "upload", documents: [invoice(2, 1)] };
    await report("task-repeated", finished);
    await report("task-repeated", finished);
  }
}
