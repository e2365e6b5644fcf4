import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { type Api, eventually } from "./api.js";
import { startReceiver } from "./receiver.js";

/** An endpoint with sealed secrets, and a check that a new event still arrives with them. */
export async function sealedEndpoint(api: Api) {
  const receiver = await startReceiver();
  const tenant = await api.newTenant();
  const endpoint = await tenant.addEndpoint({ url: receiver.url, headers: { "X-Token": "kept" } });
  return {
    ...endpoint,
    async expectDelivery(through = api) {
      const event = { type: "invoice.paid", data: {} };
      const { id } = await through.ok("POST", `${tenant.path}/events`, event);
      await receiver.until((all) => all.some(({ headers }) => headers["webhook-id"] === id));
      for (const { body, headers } of receiver.requests) {
        new Webhook(endpoint.secret).verify(body, headers as Record<string, string>);
        expect(headers["x-token"]).toBe("kept");
      }
    },
  };
}

export function untilRotated(api: Api) {
  return eventually(async () => {
    const status = await api.ok("GET", "/master-key");
    expect(status).toMatchObject({ retiring_fingerprint: null, endpoints_to_reseal: 0 });
    return status;
  });
}
