import { DownloadError } from "./download-error.js";
import { type EventWithPayload, eventMember } from "./event-member.js";
import { type ApiAccess, getWhenReady, trustedUrl } from "./platform-api.js";

/** The PDF behind an event's `download_url`, or behind that URL, once it has been rendered. */
export async function downloadPdf(
  source: EventWithPayload | string,
  access: ApiAccess,
): Promise<Buffer> {
  const link = typeof source === "string" ? source : eventMember(source, "download_url");
  if (typeof link !== "string") {
    throw new DownloadError(
      "missing_url",
      "The event has no download_url: its document has no PDF, was rejected, or awaits a confirmation. Check for the member first.",
    );
  }
  // Platforms differ in which of the two headers they read.
  const response = await getWhenReady(trustedUrl(link, access), access, (key) => ({
    authorization: `Bearer ${key}`,
    "x-api-key": key,
  }));
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    await response.body?.cancel();
    throw new DownloadError(
      "unexpected_answer",
      "The answer from download_url is a web page, not a PDF. Check that no sign-in page or proxy answers in the platform's place.",
      200,
    );
  }
  return Buffer.from(await response.arrayBuffer());
}
