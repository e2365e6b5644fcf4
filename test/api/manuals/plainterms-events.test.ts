// What Plainterms' webhook manual says about the events that a receiver gets.
import { describe, expect, it } from "vitest";
import { AN_ISO_TIME, pdfOf, startPlatform } from "../../support/platform.js";

const USER = { id: "u1", email: "ana@example.com" };
const VALUE = { status: "READY", policies: [{ policyType: "PERSONAL_AUTO", premiumCents: 61200 }] };
const KNOWN = { customer_document_id: "claim-7", uploaded_by: USER, value: VALUE };
const REPORT = { status: "captured", ...KNOWN, extraction_data: { n: 1 }, pdf_expected: true };
const MEMBERS = { ...KNOWN, extracted_data: { n: 1 } };

const unacknowledged = (state: string) => ({ state, acknowledged_at: null, acknowledged_by: null });
const payload = (event: string, members: object) => {
  const envelope = { event_id: expect.any(String), timestamp: AN_ISO_TIME };
  return { event, ...envelope, organization_id: "acme", ...members };
};
const about = (event: string, members: object) =>
  payload(event, { document_id: "a", run: 1, revision: 0, ...members });

async function start() {
  const platform = await startPlatform();
  const inbox = await platform.listen("plainterms");
  return { ...platform, ...inbox, download_url: `${platform.api.url}/api/v1/documents/a.pdf` };
}

describe("document events", () => {
  it("captured and approved have the payload's members, and download_url", async () => {
    const { document, events, download_url } = await start();
    await document("a", REPORT);
    await document("a", { status: "approved" });

    const members = { ...MEMBERS, confirmation: unacknowledged("not_required"), download_url };
    expect(await events()).toEqual([
      about("document.captured", members),
      about("document.approved", members),
    ]);
  });

  it("have every member when nothing was reported, and no download_url", async () => {
    const { document, events } = await start();
    await document("a", { status: "captured" });
    expect(await events()).toEqual([
      about("document.captured", {
        customer_document_id: null,
        uploaded_by: { id: "00000000-0000-0000-0000-000000000000", email: null },
        confirmation: unacknowledged("not_required"),
        extracted_data: null,
        value: null,
      }),
    ]);
  });

  it("rejected has the reason, and no download_url", async () => {
    const { document, events } = await start();
    await document("a", { ...REPORT, status: "rejected", reason: "Unreadable." });
    const confirmation = unacknowledged("not_required");
    expect(await events()).toEqual([
      about("document.rejected", { ...MEMBERS, confirmation, reason: "Unreadable." }),
    ]);
  });

  it("hold download_url back until the first acknowledgment, the only one that is sent", async () => {
    const { document, post, refused, events, download_url } = await start();
    const path = "/documents/a/confirmation";
    await document("a", { status: "processing" });
    expect(await refused("POST", path, { acknowledged_by: USER })).toMatchObject({ status: 409 });
    await document("a", { ...REPORT, confirmation_required: true });
    await post(path, { acknowledged_by: USER });
    await post(path, { acknowledged_by: { id: "u2", email: null } });

    const required = { ...MEMBERS, confirmation: unacknowledged("required") };
    const confirmation = { state: "received", acknowledged_at: AN_ISO_TIME, acknowledged_by: USER };
    expect(await events()).toEqual([
      about("document.captured", required),
      about("confirmation.required", required),
      about("confirmation.received", { ...MEMBERS, confirmation, download_url }),
    ]);
  });
});

describe("duplicate uploads", () => {
  it("cause nothing for a settled document, and let one in flight complete once", async () => {
    const { document, types } = await start();
    for (const status of ["processing", "processing", "captured", "processing", "captured"]) {
      await document("a", { status });
    }
    expect(await types()).toEqual(["document.captured"]);
  });

  it("give a sibling its own events, and a reopened document new ones", async () => {
    const { document, events } = await start();
    await document("a", REPORT);
    await document("sibling", REPORT);
    await document("a", { status: "captured", run: 2 });

    const sent = await events();
    expect(sent).toMatchObject([
      { document_id: "a", run: 1 },
      { document_id: "sibling", run: 1 },
      { document_id: "a", run: 2, extracted_data: null, customer_document_id: "claim-7" },
    ]);
    expect(new Set(sent.map(({ event_id }) => event_id)).size).toBe(3);
  });
});

it("download_url needs the API key, and answers 202, 409 or 410 when there is no PDF", async () => {
  const { api, tenant, document, post, uploadPdf } = await start();
  const key = await tenant.newKey("results");
  async function poll() {
    const { status, body, headers } = await key.call("GET", "/documents/a.pdf");
    return [status, body?.polling.state, body?.error?.code ?? headers.get("retry-after")];
  }

  await document("a", { status: "processing" });
  expect(await poll()).toEqual([202, "processing", "2"]);
  await document("a", { status: "captured" });
  expect(await poll()).toEqual([409, "unavailable", "pdf_unavailable"]);
  await document("a", { status: "captured", pdf_expected: true });
  expect(await poll()).toEqual([202, "rendering", "2"]);
  await uploadPdf("a", pdfOf("policy"));
  await document("a", { status: "captured", confirmation_required: true });
  expect(await poll()).toEqual([409, "confirmation_required", "confirmation_required"]);
  await post("/documents/a/confirmation", { acknowledged_by: USER });
  expect((await key.call("GET", "/documents/a.pdf")).bytes).toEqual(pdfOf("policy"));
  expect(await api.as("").refused("GET", "/documents/a.pdf")).toMatchObject({ status: 401 });
  const stranger = await (await api.newTenant()).newKey("results");
  expect(await stranger.refused("GET", "/documents/a.pdf")).toMatchObject({ status: 404 });

  await document("a", { status: "rejected", reason: "Forged." });
  expect(await poll()).toEqual([410, "rejected", "document_rejected"]);
  expect(await key.refused("GET", "/documents/a.pdf")).toMatchObject({ message: "Forged." });
  expect(await key.ok("GET", "/documents/a")).toMatchObject({ reason: "Forged." });
});

describe("landing events", () => {
  const product = {
    id: "p1",
    title: "Roadside help",
    description: "Day and night.",
    callouts: ["No excess"],
    price_schedule: [{ label: "Monthly", amount: "$4.50" }],
    period_note: null,
    featured: true,
  };
  const place = {
    target_type: "document",
    document_id: "a",
    landing_page_url: "https://p.example",
  };

  it("on a document's link carry its data, and download_url once confirmation allows", async () => {
    const { document, link, post, events, download_url } = await start();
    await document("a?silent=true", { ...REPORT, confirmation_required: true });
    await link("l", { ...place, add_on_products: [product] });
    await post("/links/l/clicked");
    await post("/documents/a/confirmation?silent=true", { acknowledged_by: USER });
    await post("/links/l/opened", { user_agent: "Mozilla/5.0" });
    await post("/links/l/clicked", { add_on_product_id: "p1" });

    const visit = { magic_link_id: "l", ...place, bundle_id: null, user_agent: null };
    expect(await events()).toEqual([
      payload("landing_page.clicked", {
        ...visit,
        ...MEMBERS,
        confirmation: unacknowledged("required"),
        add_on_product_selected: false,
        selected_add_on_product: null,
      }),
      payload("landing_page.opened", { ...visit, user_agent: "Mozilla/5.0" }),
      payload("landing_page.clicked", {
        ...visit,
        ...MEMBERS,
        confirmation: expect.objectContaining({ state: "received" }),
        add_on_product_selected: true,
        selected_add_on_product: product,
        download_url,
      }),
    ]);
  });

  it("on a bundle's link carry no document", async () => {
    const { link, post, events } = await start();
    await link("l", { target_type: "bundle", bundle_id: "b" });
    await post("/links/l/clicked");
    expect(await events()).toEqual([
      payload("landing_page.clicked", {
        magic_link_id: "l",
        target_type: "bundle",
        document_id: null,
        bundle_id: "b",
        landing_page_url: null,
        user_agent: null,
        extracted_data: null,
        value: null,
        add_on_product_selected: false,
        selected_add_on_product: null,
      }),
    ]);
  });
});
