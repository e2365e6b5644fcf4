import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { HOUR } from "../../../src/base/clock.js";
import { eventually } from "../../support/api.js";
import { ManualClock } from "../../support/manual-clock.js";
import { MIB, pdfOf, startPlatform } from "../../support/platform.js";
import type { ServiceOptions } from "../../support/service.js";

const OLD = pdfOf("the old one");

async function startWithPdf(options?: ServiceOptions) {
  const platform = await startPlatform(options);
  const { api, document, uploadPdf } = platform;
  await document("a", { status: "captured" });
  expect((await uploadPdf("a", OLD)).status).toBe(204);
  return {
    ...platform,
    download: () => api.call("GET", "/tenants/acme/documents/a.pdf"),
    beginUpload(headers = {}) {
      const upload = request(`${api.url}/api/v1/tenants/acme/documents/a/pdf`, {
        method: "PUT",
        headers: { "x-api-key": api.key, "content-type": "application/pdf", ...headers },
      });
      const answer = async () => {
        const [response] = (await once(upload, "response")) as [IncomingMessage];
        return { status: response.statusCode, body: await json(response) };
      };
      return { upload: upload.on("error", () => {}), answer };
    },
  };
}

describe("a PDF", () => {
  it.each([256 * 1024, 256 * 1024 + 1, 3 * MIB])("of %i bytes comes back intact", async (size) => {
    const { service, uploadPdf, download, get } = await startWithPdf();
    const pdf = pdfOf(randomBytes(size - pdfOf("").length));
    await uploadPdf("a", pdf);
    await service.restart();

    const { headers, bytes } = await download();
    expect(bytes.equals(pdf)).toBe(true);
    expect(headers.get("content-type")).toBe("application/pdf");
    expect(headers.get("content-length")).toBe(`${size}`);
    expect(await get("/documents/a")).toMatchObject({ has_pdf: true });
  });

  it("stays in place when the next body is no PDF, or is too large", async () => {
    const { uploadPdf, download, beginUpload, count } = await startWithPdf();
    for (const body of [
      Buffer.alloc(0),
      Buffer.from('{"pdf":"%PDF-1.7"}'),
      Buffer.alloc(2 * MIB),
    ]) {
      expect((await uploadPdf("a", body)).body.error.code).toBe("invalid_pdf");
    }
    const { upload, answer } = beginUpload({ "content-length": 100 * MIB + 1 });
    upload.write(OLD);
    expect((await answer()).status).toBe(413);
    upload.destroy();

    expect((await download()).bytes).toEqual(OLD);
    expect(await count("pdfs")).toBe(1);
  });

  it("stays in place while the next one comes, and if that breaks off", async () => {
    const { download, beginUpload, count } = await startWithPdf();
    const { upload } = beginUpload();
    upload.write(pdfOf(Buffer.alloc(MIB)));
    await eventually(async () => expect(await count("pdf_chunks")).toBe(5));
    expect((await download()).bytes).toEqual(OLD);

    upload.destroy();
    await eventually(async () => expect(await count("pdfs")).toBe(1));
    expect(await count("pdf_chunks")).toBe(1);
    expect((await download()).bytes).toEqual(OLD);
  });

  it("belongs to a run, and is deleted a while after it is replaced", async () => {
    const clock = new ManualClock();
    const { document, uploadPdf, download, get, count } = await startWithPdf({ clock });
    await uploadPdf("a", pdfOf("run 2"), "?run=2");
    expect(await get("/documents/a")).toMatchObject({ run: 2, status: "processing" });
    expect((await uploadPdf("a", pdfOf("late"))).status).toBe(204);
    await document("a", { status: "captured", run: 2 });
    expect((await download()).bytes).toEqual(pdfOf("run 2"));

    expect(await count("pdfs")).toBe(2);
    clock.advance(HOUR);
    await eventually(async () => expect(await count("pdfs")).toBe(1));
    expect((await download()).bytes).toEqual(pdfOf("run 2"));
  });

  it("needs its document, and leaves nothing if that is erased on the way", async () => {
    const { uploadPdf, beginUpload, erase, count } = await startWithPdf();
    expect((await uploadPdf("unknown", OLD)).status).toBe(404);

    const { upload, answer } = beginUpload();
    upload.write(pdfOf(Buffer.alloc(MIB)));
    await eventually(async () => expect(await count("pdf_chunks")).toBe(5));
    await erase("/documents/a");
    upload.end();
    expect((await answer()).status).toBe(410);
    expect([await count("pdfs"), await count("pdf_chunks")]).toEqual([0, 0]);
  });
});
