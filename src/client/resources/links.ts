import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/documents.js";
import type * as reports from "../../api/schemas/reports.js";
import { path } from "../address.js";
import { idempotencyHeader, type PublishOptions } from "../idempotency.js";
import type { ReportOptions } from "../reporting.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";

export type ReportedLink = Static<typeof schemas.ReportedLink>;
export type LinkInput = Static<typeof reports.LinkInput>;
export type OpenedInput = Static<typeof reports.OpenedInput>;
export type ClickedInput = Static<typeof reports.ClickedInput>;

export class Links extends Resource {
  async report(
    tenant: string,
    id: string,
    body: LinkInput,
    options?: CallOptions,
  ): Promise<ReportedLink> {
    return this.transport.json(
      { method: "PUT", path: path`/tenants/${tenant}/links/${id}`, body, repeatable: true },
      options,
    );
  }

  async opened(
    tenant: string,
    id: string,
    body: OpenedInput = {},
    options?: ReportOptions & PublishOptions,
  ): Promise<ReportedLink> {
    return this.#visit(tenant, id, "opened", body, options);
  }

  async clicked(
    tenant: string,
    id: string,
    body: ClickedInput = {},
    options?: ReportOptions & PublishOptions,
  ): Promise<ReportedLink> {
    return this.#visit(tenant, id, "clicked", body, options);
  }

  #visit(
    tenant: string,
    id: string,
    action: "opened" | "clicked",
    body: OpenedInput | ClickedInput,
    options?: ReportOptions & PublishOptions,
  ): Promise<ReportedLink> {
    return this.transport.json(
      {
        method: "POST",
        path: path`/tenants/${tenant}/links/${id}/${action}`,
        headers: idempotencyHeader(options?.idempotencyKey),
        query: { silent: options?.silent },
        body,
        repeatable: true,
      },
      options,
    );
  }
}
