import { Refusal } from "../../base/refusal.js";
import type { Endpoint } from "../../directory/endpoint.js";
import { Failure } from "../../egress/failure.js";
import type { Guard } from "../../egress/guard.js";

export type UrlKind = "results" | "download";

export interface UrlSettings {
  publicUrl?: string | undefined;
  /** Templates with `{tenant}` and `{id}`. */
  resultsUrl?: string | undefined;
  downloadUrl?: string | undefined;
}

const OWN_ROUTES: Record<UrlKind, string> = {
  results: "/api/v1/tasks/{id}/results",
  download: "/api/v1/documents/{id}.pdf",
};

const LINK_KINDS = new Map<string, UrlKind>([
  ["task.completed", "results"],
  ["task.reprocessed", "results"],
  ["document.captured", "download"],
  ["document.approved", "download"],
  ["document.updated", "download"],
  ["confirmation.received", "download"],
  ["landing_page.clicked", "download"],
]);

/** The URLs that payloads hold. None is ever taken from a request's headers. */
export class PayloadUrls {
  readonly #templates: Record<UrlKind, string | undefined>;
  readonly #reaches = new WeakMap<Endpoint, boolean>();

  constructor(
    { publicUrl, resultsUrl, downloadUrl }: UrlSettings,
    private readonly guard: Guard,
    private readonly listeningUrl: () => string,
  ) {
    this.#templates = {
      results: resultsUrl ?? (publicUrl && publicUrl + OWN_ROUTES.results),
      download: downloadUrl ?? (publicUrl && publicUrl + OWN_ROUTES.download),
    };
  }

  download(tenantId: string, documentId: string): string {
    return this.#fill("download", tenantId, documentId);
  }

  results(tenantId: string, taskId: string, templateGroups: readonly string[]): string {
    const url = this.#fill("results", tenantId, taskId);
    if (templateGroups.length === 0) return url;
    const groups = templateGroups.map(encodeURIComponent).join(",");
    return `${url}${url.includes("?") ? "&" : "?"}template_group_ids=${groups}`;
  }

  refuseDeadLink(kind: UrlKind, tenantId: string, endpoint: Endpoint): void {
    if (this.#templates[kind] || this.#reachesListener(tenantId, endpoint)) return;
    throw new Refusal(
      409,
      "public_url_required",
      `This call would send the endpoint "${endpoint.row.id}" a ${kind}_url that it cannot reach. Start Waybill with --public-url or --${kind}-url, and make the call again.`,
    );
  }

  /** A body is frozen, but its endpoint may have moved or lost its trust since the report. */
  deadLinkIn(
    body: Buffer,
    type: string,
    tenantId: string,
    endpoint: Endpoint,
  ): Failure | undefined {
    const kind = LINK_KINDS.get(type);
    if (!kind || this.#reachesListener(tenantId, endpoint)) return undefined;
    const base = `${this.listeningUrl()}/api/v1/`;
    if (this.#templates[kind]?.startsWith(base)) return undefined;
    if (!body.includes(`"${kind}_url":"${base}`)) return undefined;
    return new Failure(
      "destination_refused",
      `public_url_required: The event's ${kind}_url was made without --public-url, so only a trusted destination can reach it.`,
    );
  }

  /** Only a trusted destination, or a receiver that pulls, can be expected to reach this address. */
  #reachesListener(tenantId: string, endpoint: Endpoint): boolean {
    let reaches = this.#reaches.get(endpoint);
    if (reaches === undefined) {
      const { url } = endpoint.settings;
      reaches = url === null || this.guard.isTrusted(url, tenantId);
      this.#reaches.set(endpoint, reaches);
    }
    return reaches;
  }

  #fill(kind: UrlKind, tenantId: string, id: string): string {
    const template = this.#templates[kind] ?? this.listeningUrl() + OWN_ROUTES[kind];
    return template.replaceAll("{tenant}", tenantId).replaceAll("{id}", id);
  }
}
