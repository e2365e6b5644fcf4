import type { Stage } from "./stage.js";

const TENANT = "insurer";
const DOCUMENT = `/tenants/${TENANT}/documents/policy-1`;
const PDF = "%PDF-1.7\n% The policy would be here.\n%%EOF\n";

/** A document's PDF is held back until somebody acknowledges it. */
export async function confirmationScene(stage: Stage): Promise<void> {
  stage.heading("A policy needs a confirmation before its PDF can be fetched.");
  await stage.call("PUT", `/tenants/${TENANT}`, {});
  const receiver = await stage.addReceiver(TENANT, "plainterms", {
    event_types: ["confirmation.*"],
  });
  const { key } = await stage.call<{ key: string }>("POST", `/tenants/${TENANT}/keys`, {
    role: "results",
  });
  const download = (url: string): Promise<Response> =>
    fetch(url, { headers: { "x-api-key": key }, signal: stage.signal });

  await stage.call("PUT", DOCUMENT, { status: "captured", confirmation_required: true });
  await stage.call("PUT", `${DOCUMENT}/pdf`, new Blob([PDF], { type: "application/pdf" }));
  const required = await receiver.next();
  stage.confirm(
    required.type === "confirmation.required" && !required.payload.download_url,
    `${required.type} arrived, with no download_url`,
  );
  const early = await download(`${stage.url}/api/v1/documents/policy-1.pdf`);
  await early.body?.cancel();
  stage.confirm(early.status === 409, `asking for the PDF now gets ${early.status}`);

  const acknowledged_by = { id: "user-7", email: "ana@example.com" };
  await stage.call("POST", `${DOCUMENT}/confirmation`, { acknowledged_by });
  const received = await receiver.next();
  const pdf = await (await download(String(received.payload.download_url))).text();
  stage.confirm(
    received.type === "confirmation.received" && pdf === PDF,
    `${received.type} arrived, and its download_url gave the PDF to the tenant's key`,
  );
}
