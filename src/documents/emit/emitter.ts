import type { Ids } from "../../base/ids.js";
import type { OwnTypes } from "../../catalogue/own/own-type.js";
import type { Endpoint } from "../../directory/endpoint.js";
import type { Tenant } from "../../directory/tenant.js";
import type { EventDraft } from "../../events/draft.js";
import type { Subject } from "../../store/documents/subjects.js";
import type { TaskState } from "../rules/task.js";
import { wantsSource } from "./filters.js";
import type { PayloadUrls, UrlKind } from "./urls.js";

export interface Emission extends Pick<EventDraft, "type" | "data" | "subjects" | "repeats"> {
  readonly id?: string;
  readonly resourceId: string;
  readonly idempotencyKey?: string | null;
  /** The endpoints that get it, by their `ref`, each with its data. */
  readonly recipients: ReadonlyMap<number, Buffer>;
}

export function taskSubject({ id, upload }: TaskState): Subject {
  return { kind: "task", id, facet: upload.ingest_source };
}

/** Gathers the events that one report causes. */
export class Emitter {
  readonly drafts: EventDraft[] = [];
  /** The size of the drafts' data, in all its forms. */
  bytes = 0;
  #mayRefuse = true;

  /** Whoever emits leaves a silent report's events out: the state alone records them as sent. */
  constructor(
    readonly tenant: Tenant,
    readonly urls: PayloadUrls,
    readonly ids: Ids,
    readonly isSilent: boolean,
    private readonly ownTypes: OwnTypes,
  ) {}

  /** A built-in event is never caused while the platform has a type of that name. */
  causes(type: string): boolean {
    return !this.ownTypes.has(type);
  }

  /** For a change that must go through. The send path still holds a dead link back. */
  neverRefuse(): void {
    this.#mayRefuse = false;
  }

  refuseDeadLink(kind: UrlKind, endpoint: Endpoint): void {
    if (this.#mayRefuse) this.urls.refuseDeadLink(kind, this.tenant.id, endpoint);
  }

  /** The endpoints that want an event about the task, before their template filters. */
  audience(type: string, task: TaskState | undefined): Endpoint[] {
    if (!this.causes(type)) return [];
    const source = task?.upload.ingest_source ?? null;
    return this.tenant.endpoints.filter(
      (endpoint) =>
        endpoint.enabled && endpoint.subscribesTo(type) && wantsSource(endpoint, source),
    );
  }

  emit({
    id,
    type,
    resourceId,
    data,
    subjects,
    idempotencyKey,
    repeats,
    recipients,
  }: Emission): void {
    if (!this.causes(type)) return;
    for (const form of new Set(recipients.values()).add(data)) this.bytes += form.length;
    this.drafts.push({
      id: id ?? this.ids.next(),
      tenantId: this.tenant.id,
      type,
      origin: "reported",
      resourceId,
      idempotencyKey: idempotencyKey ?? null,
      data,
      subjects,
      repeats,
      dataFor: ({ row }) => recipients.get(row.ref),
    });
  }
}
