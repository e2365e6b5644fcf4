import { expect, test } from "vitest";
import { startService } from "../support/service.js";

const URL = "https://example.com/hooks";

test("a refusal names the member at fault, where there is one", async () => {
  const { api } = await startService();
  const { path } = await api.newTenant();
  const fieldAtFault = async (body: unknown) =>
    (await api.refused("POST", `${path}/endpoints`, body)).field;

  expect(await fieldAtFault({ url: "ftp://example.com" })).toBe("url");
  expect(await fieldAtFault({ url: URL, secret: "short" })).toBe("secret");
  expect(await fieldAtFault({ url: URL, headers: { Host: "a" } })).toBe("headers.Host");
  expect(await fieldAtFault({ url: URL, retry_schedule: [1, 0] })).toBe("retry_schedule[1]");
  expect(await fieldAtFault([])).toBeUndefined();
});

test("a reader can list the profiles, with the defaults that a new endpoint gets", async () => {
  const { api } = await startService();
  const tenant = await api.newTenant();
  const { data } = await (await tenant.newKey("reader")).ok("GET", "/profiles");

  expect(data).toHaveLength(4);
  for (const { name, default_event_types, retry_schedule, timeout_seconds } of data) {
    expect(await tenant.addEndpoint({ url: URL, profile: name })).toMatchObject({
      event_types: default_event_types,
      retry_schedule,
      timeout_seconds,
    });
  }
});
