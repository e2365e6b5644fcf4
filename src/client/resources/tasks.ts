import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/documents.js";
import type * as reports from "../../api/schemas/reports.js";
import { path } from "../address.js";
import { Listing } from "../listing.js";
import { type ReportOptions, tenantOrOwn } from "../reporting.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { DocumentInput } from "./documents.js";

export type Task = Static<typeof schemas.TaskAnswer>;
export type ReportedTask = Static<typeof schemas.ReportedTask>;
export type TaskInput = Omit<Static<typeof reports.TaskInput>, "documents"> & {
  documents?: (DocumentInput & { id: string })[];
};
export type ResultsQuery = Omit<Static<typeof schemas.ResultsQuery>, "template_group_ids"> & {
  template_group_ids?: string | string[];
};
export type TaskResult = Static<typeof schemas.ResultsAnswer>["documents"][number] & {
  raw_extraction_data: string;
};

const DOCUMENTS = { documents: [{ extraction_data: "raw", value: "raw" }] } as const;

export class Tasks extends Resource {
  async report(
    tenant: string,
    id: string,
    body: TaskInput,
    options?: ReportOptions,
  ): Promise<ReportedTask> {
    return this.transport.json(
      {
        method: "PUT",
        path: path`/tenants/${tenant}/tasks/${id}`,
        query: { silent: options?.silent },
        body,
        repeatable: true,
        rawInBody: DOCUMENTS,
      },
      options,
    );
  }

  async get(tenant: string | null, id: string, options?: CallOptions): Promise<Task> {
    return this.transport.json(
      { method: "GET", path: tenantOrOwn(tenant) + path`/extractions/${id}` },
      options,
    );
  }

  results(
    tenant: string | null,
    id: string,
    query?: ResultsQuery,
    options?: CallOptions,
  ): Listing<TaskResult> {
    return new Listing(async (cursor = query?.cursor) => {
      const page = await this.transport.json<{
        documents: TaskResult[];
        next_cursor: string | null;
      }>(
        {
          method: "GET",
          path: tenantOrOwn(tenant) + path`/tasks/${id}/results`,
          query: { ...query, cursor },
          rawInAnswer: DOCUMENTS,
        },
        options,
      );
      return { data: page.documents, next_cursor: page.next_cursor };
    });
  }

  /** Erases it, with its documents and every event that carries their data. */
  async delete(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.transport.json(
      { method: "DELETE", path: path`/tenants/${tenant}/tasks/${id}` },
      options,
    );
  }
}
