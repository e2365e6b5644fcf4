import { expect, onTestFinished } from "vitest";
import { assertStoredEventsMatchCatalogue } from "./catalogue.js";
import { judges, type ProfileName } from "./manual-verifiers.js";
import { type Responder, startReceiver } from "./receiver.js";
import { type ServiceOptions, startService } from "./service.js";

export const MIB = 2 ** 20;
export const AN_ISO_TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

export const pdfOf = (content: string | Buffer) =>
  Buffer.concat([Buffer.from("%PDF-1.7\n"), Buffer.from(content), Buffer.from("\n%%EOF\n")]);

export const captured = (id: string, more: object = {}) => ({ id, status: "captured", ...more });

export const typesOf = ({ events }: { events: { type: string }[] }) => events.map((it) => it.type);

/**
 * A service with one tenant, as a platform's workers and that tenant see it. When the test ends,
 * every event that it caused is held to the catalogue.
 */
export async function startPlatform(options: ServiceOptions = {}) {
  const service = await startService(options);
  const { api } = service;
  const tenant = await api.newTenant("acme");
  onTestFinished(() => assertStoredEventsMatchCatalogue(service.server.services.database));
  const put = (kind: string) => (id: string, report: unknown) =>
    api.ok("PUT", `${tenant.path}/${kind}/${id}`, report);

  return {
    service,
    api,
    tenant,
    task: put("tasks"),
    document: put("documents"),
    link: put("links"),
    post: (path: string, body: unknown = {}, headers: Record<string, string> = {}) =>
      api.ok("POST", tenant.path + path, body, headers),
    refused: (method: string, path: string, body?: unknown, headers?: Record<string, string>) =>
      api.refused(method, tenant.path + path, body, headers),
    get: (path: string) => api.ok("GET", tenant.path + path),
    erase: (path: string) => api.ok("DELETE", tenant.path + path),
    uploadPdf: (id: string, pdf: Buffer, query = "") =>
      api.call("PUT", `${tenant.path}/documents/${id}/pdf${query}`, pdf, {
        "content-type": "application/pdf",
      }),

    async count(table: string) {
      const text = `SELECT count(*) AS count FROM waybill.${table}`;
      const { database } = service.server.services;
      return (await database.scan<{ count: number }>({ text, values: [] }))[0]?.count;
    },

    /** An endpoint with a receiver of its own. */
    async listen(profile: ProfileName, settings: object = {}, respond?: Responder) {
      const receiver = await startReceiver(respond);
      const endpoint = await tenant.addEndpoint({ url: receiver.url, profile, ...settings });
      let seen = 0;
      /** The verified requests since the last call, by their event's age, once none is pending. */
      async function requests() {
        await tenant.untilNonePending();
        const fresh = receiver.requests.slice(seen);
        seen += fresh.length;
        if (!options.clock) for (const request of fresh) judges[profile](request, endpoint.secret);
        const idOf = ({ json }: (typeof fresh)[number]): string => json.id ?? json.event_id;
        return fresh.sort((one, other) => (idOf(one) < idOf(other) ? -1 : 1));
      }
      const events = async () => (await requests()).map(({ json }) => json);
      const types = async () => (await events()).map((event) => event.type ?? event.event);
      return { receiver, endpoint, requests, events, types };
    },
  };
}
