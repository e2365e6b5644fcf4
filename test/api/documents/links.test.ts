import { describe, expect, it, vi } from "vitest";
import { visitChange } from "../../../src/documents/reports/changes.js";
import { MIB, startPlatform } from "../../support/platform.js";

const LINK = {
  target_type: "document",
  document_id: "a",
  add_on_products: [{ id: "glass", title: "Glass cover" }],
};

describe("a landing link", () => {
  it("causes an event on every visit, unless the idempotency key repeats", async () => {
    const { document, link, post, refused, listen } = await startPlatform();
    const inbox = await listen("standard", { event_types: ["landing_page.*"] });
    const key = { "idempotency-key": "visit-1" };
    const click = () => post("/links/l/clicked", { add_on_product_id: "glass" }, key);
    await link("l", LINK);
    await Promise.all([post("/links/l/opened"), post("/links/l/opened")]);
    const [first, racing] = await Promise.all([click(), click()]);
    await document("a", { status: "captured", extraction_data: { total: 1 } });

    expect([racing.events, (await click()).events]).toEqual([first.events, first.events]);
    expect(await refused("POST", "/links/l/clicked", {}, key)).toMatchObject({
      status: 409,
      code: "idempotency_conflict",
    });
    expect(await inbox.types()).toEqual([
      "landing_page.opened",
      "landing_page.opened",
      "landing_page.clicked",
    ]);
  });

  it("keeps what a report leaves out, and refuses what it does not know", async () => {
    const { link, refused } = await startPlatform();
    expect(await refused("POST", "/links/l/opened")).toMatchObject({ code: "link_not_found" });
    await link("l", LINK);

    expect(await link("l", { target_type: "bundle", bundle_id: "b" })).toMatchObject({
      document_id: null,
      add_on_products: [{ id: "glass", description: "", callouts: [], featured: false }],
    });
    expect(await refused("POST", "/links/l/clicked", { add_on_product_id: "x" })).toMatchObject({
      status: 422,
      message: expect.stringContaining("add_on_product_id"),
    });
  });
});

it("many clicks on a large document are stored a few at a time", async () => {
  const { service, document, link, count } = await startPlatform();
  const { reports, intake } = service.server.services;
  await document("a", { status: "captured", extraction_data: { text: "x".repeat(3 * MIB) } });
  await link("l", { target_type: "document", document_id: "a" });

  const commits = vi.spyOn(intake, "submit");
  const click = {
    action: "clicked",
    userAgent: null,
    productId: null,
    idempotencyKey: null,
  } as const;
  await Promise.all(
    Array.from({ length: 12 }, () => reports.submit("acme", visitChange("l", click))),
  );
  expect(Math.max(...commits.mock.calls.map(([{ events }]) => events.length))).toBeLessThan(7);
  expect(await count("events")).toBe(13);
});
