import { EventEmitter, once } from "node:events";
import { describe, expect, test } from "vitest";
import { downloadPdf, nodeHandler, taskDocuments } from "../src/receiver/index.js";
import { serveOnLoopback } from "./support/loopback.js";
import { startService } from "./support/service.js";
import { PROFILE_NAMES } from "./support/signed-requests.js";

const PDF = Buffer.from("%PDF-1.7\n\xff\x00", "latin1");

/** A real server whose one endpoint is a handler of the kit. */
async function connected(profile: string, definition: object = {}) {
  const { api } = await startService();
  const tenant = await api.newTenant();
  const events = new EventEmitter();
  const onEvent = (event) => events.emit(event.type, event);
  const url = await serveOnLoopback(
    nodeHandler({ profile, secret: () => endpoint.secret, onEvent }),
  );
  const endpoint = await tenant.addEndpoint({ url, profile, event_types: ["*"], ...definition });
  const access = { origin: api.url, apiKey: (await tenant.newKey("results")).key };
  const report = (path: string, body: object) => api.ok("PUT", tenant.path + path, body);
  const uploadPdf = (id: string) =>
    api.ok("PUT", `${tenant.path}/documents/${id}/pdf`, PDF, { "content-type": "application/pdf" });
  async function caused(type: string, action: () => Promise<unknown>) {
    const [[event]] = await Promise.all([once(events, type), action()]);
    return event;
  }
  return { api, tenant, access, report, uploadPdf, caused };
}

describe.each(PROFILE_NAMES)("against the server, in %s", (profile) => {
  test.each([
    ["inline", 0],
    ["reference", 10_000],
  ])(
    "%s results give exactly the documents that pass the endpoint's filter",
    async (mode, size) => {
      const { access, report, caused } = await connected(profile, {
        event_types: ["task.completed"],
        filters: { template_group_ids: ["g0", "g1"] },
      });
      const documents = Array.from({ length: 180 }, (_, index) => ({
        id: `d${1000 + index}`,
        status: "captured",
        template_id: `g${index % 3}`,
        extraction_data: { text: "x".repeat(size) },
      }));
      const event = await caused("task.completed", () =>
        report("/tasks/t", { status: "succeeded", documents }),
      );

      const ids = [];
      for await (const { id } of taskDocuments(event, access)) ids.push(id);
      expect(JSON.stringify(event.payload)).toContain(`"result_mode":"${mode}"`);
      expect(ids).toEqual(
        documents.filter(({ template_id }) => template_id !== "g2").map(({ id }) => id),
      );
    },
  );

  test("a download waits for a PDF that is still being rendered", async () => {
    const { access, report, uploadPdf, caused } = await connected(profile);
    const event = await caused("document.captured", () =>
      report("/documents/d", { status: "captured", pdf_expected: true }),
    );
    const uploadThen = (_ms: number, action: () => void) => {
      uploadPdf("d").then(action);
      return { cancel() {} };
    };
    expect(
      await downloadPdf(event, { ...access, clock: { now: Date.now, after: uploadThen } }),
    ).toEqual(PDF);
  });
});

test.each([
  [{ status: "processing" }, "not_ready", "202"],
  [{ status: "captured" }, "unavailable", "409"],
  [{ status: "captured", confirmation_required: true }, "confirmation_required", "409"],
  [{ status: "rejected", reason: "Illegible scan" }, "gone", "Illegible scan"],
])("the PDF of %j is explained as %s", async (document, reason, words) => {
  const { access, report } = await connected("plainterms");
  await report("/documents/d", document);
  const download = downloadPdf(`${access.origin}/api/v1/documents/d.pdf`, {
    ...access,
    maxWaitSeconds: 0,
  });
  await expect(download).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });
});

test("a wrong key and another tenant's key are explained", async () => {
  const { api, access, report } = await connected("plainterms");
  await report("/documents/d", { status: "captured" });
  const download = (apiKey: string) =>
    downloadPdf(`${access.origin}/api/v1/documents/d.pdf`, { ...access, apiKey });
  const stranger = await (await api.newTenant()).newKey("results");
  await expect(download("wrong")).rejects.toMatchObject({ reason: "unauthorized" });
  await expect(download(stranger.key)).rejects.toMatchObject({ reason: "not_found" });
});
