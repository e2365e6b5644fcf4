import { Webhook } from "standardwebhooks";
import { describe, expect, it } from "vitest";
import { HOUR, SECOND } from "../../src/base/clock.js";
import { judges } from "../support/manual-verifiers.js";
import { type Received, startReceiver } from "../support/receiver.js";
import { startService, startServiceOnManualClock } from "../support/service.js";

/** Which of the secrets signed the request, at whatever time it names. */
function signers({ headers, body }: Received, secrets: string[]) {
  const time = new Date(Number(headers["webhook-timestamp"]) * SECOND);
  const signatures = String(headers["webhook-signature"]).split(" ");
  return signatures.map((signature) =>
    secrets.findIndex(
      (it) => new Webhook(it).sign(String(headers["webhook-id"]), time, body) === signature,
    ),
  );
}

describe("rotation", () => {
  it("twice in a row leaves each old key its own expiry, checked when sending", async () => {
    const { api, clock } = await startServiceOnManualClock();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    const { path, secret } = await tenant.addEndpoint({ url: receiver.url });
    const second = await api.ok("POST", `${path}/rotate-secret`);
    const third = await api.ok("POST", `${path}/rotate-secret`, { overlap_seconds: 3600 });
    const secrets = [secret, second.secret, third.secret];

    const seen = [];
    for (const wait of [0, HOUR, 23 * HOUR]) {
      clock.advance(wait);
      await tenant.untilDelivery((await tenant.publish()).id, { status: "succeeded" });
      seen.push(signers(await receiver.nth(seen.length + 1), secrets));
    }
    expect(seen).toEqual([[2, 1, 0], [2, 0], [2]]);
    expect([second.key_version, third.key_version]).toEqual([2, 3]);
  });

  it.each(["suparse", "pdfscribe", "plainterms"] as const)(
    "in %s applies at once, also to a retry",
    async (profile) => {
      const { api, clock } = await startServiceOnManualClock();
      const receiver = await startReceiver(() => 500);
      const tenant = await api.newTenant();
      const endpoint = await tenant.addEndpoint({ url: receiver.url, profile, event_types: ["*"] });
      await tenant.untilDelivery((await tenant.publish()).id, { attempt_count: 1 });
      const rotate = `${endpoint.path}/rotate-secret`;
      expect((await api.refused("POST", rotate, { overlap_seconds: 60 })).status).toBe(422);
      const { secret } = await api.ok("POST", rotate);
      clock.advance(70 * SECOND);
      const retry = await receiver.nth(2);

      expect(() => judges[profile](retry, secret)).not.toThrow();
      expect(() => judges[profile](retry, endpoint.secret)).toThrow();
      expect(retry.body).toEqual(receiver.requests[0]?.body);
      if (profile === "pdfscribe") expect(retry.headers["pdfscribe-key-version"]).toBe("2");
    },
  );
});

describe("a secret", () => {
  it("can be cleared only where the profile allows unsigned delivery", async () => {
    const { api } = await startService();
    const receiver = await startReceiver();
    const tenant = await api.newTenant();
    const signed = await tenant.addEndpoint({ url: receiver.url, event_types: ["no"] });
    const { path } = await tenant.addEndpoint({
      url: receiver.url,
      profile: "plainterms",
      event_types: ["*"],
    });

    expect((await api.refused("DELETE", `${signed.path}/secret`)).code).toBe("secret_required");
    expect((await api.call("DELETE", `${path}/secret`)).status).toBe(204);
    expect((await api.ok("GET", path)).secret_set_at).toBeNull();
    const { id } = await tenant.publish();
    const { headers } = await receiver.nth(1);
    expect(headers["webhook-id"]).toBe(id);
    expect(headers).not.toHaveProperty("webhook-signature");
  });

  it("is in no stored row, log line or later answer, even if the receiver echoes it", async () => {
    const service = await startService();
    const { api, logLines } = service;
    const receiver = await startReceiver(echoSecrets);
    const tenant = await api.newTenant();
    const { key } = await api.ok("POST", `${tenant.path}/keys`, { role: "reader" });
    const endpoint = await tenant.addEndpoint({
      url: `${receiver.url}?token=query-token`,
      headers: { "X-Token": "header-token" },
    });
    const confidential = [endpoint.secret.slice(6), "header-token", key];
    function echoSecrets({ response }: Received) {
      response.writeHead(400).end(`receiver-words ${confidential.join(" and ")}`);
      return undefined;
    }
    const { id } = await tenant.publish({ iban: "payload-text" });
    const delivery = await tenant.untilDelivery(id, { attempt_count: 1 });
    await api.as(key).ok("GET", `${tenant.path}/deliveries?q=payload-text`);

    const stored = await service.storedBytes();
    expect(delivery.attempts[0].response_body).toMatch(/^receiver-words /);
    expect(stored.includes("payload-text")).toBe(true);
    for (const text of confidential) {
      expect(JSON.stringify(delivery)).not.toContain(text);
      expect(stored.includes(text)).toBe(false);
    }
    expect(logLines.join("")).toContain(delivery.id);
    for (const text of [
      ...confidential,
      api.key,
      "query-token",
      "payload-text",
      "receiver-words",
    ]) {
      expect(logLines.join("")).not.toContain(text);
    }
  });
});
