import { isDeepStrictEqual } from "node:util";
import type { Actor } from "../audit/actor.js";
import { type AuditEntry, auditStep } from "../audit/entry.js";
import type { Clock } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import { invalid, Refusal } from "../base/refusal.js";
import { Turns } from "../base/turns.js";
import type { Directory } from "../directory/directory.js";
import { type Endpoint, sealSecrets } from "../directory/endpoint.js";
import { holdingProfile, type Profiles } from "../directory/profiles.js";
import { findEndpoint, requireEndpoint, type Tenant } from "../directory/tenant.js";
import type { Guard } from "../egress/guard.js";
import type { Sealer } from "../secrets/sealer.js";
import type { Step } from "../store/database.js";
import {
  cancelPending,
  deleteEndpoint,
  type EndpointContent,
  insertEndpoint,
  updateEndpoint,
} from "../store/endpoints.js";
import { stillSeals } from "../store/master-keys.js";
import { beginRealignment } from "../store/realignment.js";
import { untilNoConflict } from "../store/sql.js";
import { describeEdit } from "./audit.js";
import {
  blankDraft,
  checkedOverlap,
  checkedSecret,
  type Draft,
  draftOf,
  setSecret,
} from "./draft.js";
import { applyEdit, cancelsPending, defaultsFor, type EndpointEdit } from "./edit.js";
import { freshStart } from "./fresh-start.js";

const MAX_ENDPOINTS = 100;
const DEFAULT_PROFILE = "standard";

export interface EndpointDefinition extends EndpointEdit {
  url: string | null;
  secret?: string | null;
  key_version?: number;
}

export interface EndpointsParts {
  guard: Guard;
  directory: Directory;
  profiles: Profiles;
  sealer: Sealer;
  clock: Clock;
  /** Starts making backlogs follow a change of `ordered`. */
  realign(): void;
  ids: Ids;
}

export class Endpoints {
  readonly #turns = new Turns();

  constructor(private readonly parts: EndpointsParts) {}

  /** Creates the endpoint and gives its secret, or replaces the one that has this id. */
  async put(
    tenantId: string,
    id: string,
    definition: EndpointDefinition,
    actor: Actor,
  ): Promise<{ endpoint: Endpoint; created?: { secret: string | null } }> {
    const created = await this.#inTurn(tenantId, async (tenant) => {
      if (!findEndpoint(tenant, id))
        return { secret: await this.#create(tenant, id, definition, actor) };
      await this.#revise(tenant, id, actor, (draft) => this.#define(draft, definition, tenantId));
      return undefined;
    });
    if (!created) await this.parts.directory.lease.outlast();
    return { endpoint: await this.get(tenantId, id), created };
  }

  async get(tenantId: string, id: string): Promise<Endpoint> {
    return requireEndpoint(await this.parts.directory.require(tenantId), id);
  }

  async edit(tenantId: string, id: string, edit: EndpointEdit, actor: Actor): Promise<Endpoint> {
    await this.#change(tenantId, id, actor, (draft) =>
      applyEdit(draft, edit, tenantId, this.parts.guard),
    );
    return this.get(tenantId, id);
  }

  async rotateSecret(
    tenantId: string,
    id: string,
    request: { secret?: string; overlap_seconds?: number },
    actor: Actor,
  ): Promise<Draft> {
    return this.#change(tenantId, id, actor, (draft) => {
      const overlap = checkedOverlap(draft.profile, request.overlap_seconds);
      setSecret(
        draft,
        checkedSecret(draft.profile, request.secret),
        this.parts.clock.now(),
        overlap,
      );
    });
  }

  async clearSecret(tenantId: string, id: string, actor: Actor): Promise<void> {
    await this.#change(tenantId, id, actor, (draft) => {
      setSecret(draft, checkedSecret(draft.profile, null), this.parts.clock.now());
    });
  }

  async delete(tenantId: string, id: string, actor: Actor): Promise<void> {
    const { directory, clock } = this.parts;
    await this.#inTurn(tenantId, async (tenant) => {
      await directory.change(tenant, [
        deleteEndpoint(requireEndpoint(tenant, id).row, clock.now()),
        this.#audit(tenant, id, actor, { action: "endpoint.deleted" }),
      ]);
    });
    await directory.lease.outlast();
  }

  /** Needs no wait for other nodes: the commit of their next event checks the tenant's version. */
  async #create(
    tenant: Tenant,
    id: string,
    definition: EndpointDefinition,
    actor: Actor,
  ): Promise<string | null> {
    const { directory, clock } = this.parts;
    const name = definition.profile ?? DEFAULT_PROFILE;
    const profiles = await this.parts.profiles.covering([name]);
    const profile = profiles.get(name);
    if (!profile) throw invalid(`profile must be one of ${[...profiles.keys()].join(", ")}.`);
    if (tenant.endpoints.length >= MAX_ENDPOINTS) {
      const message = `A tenant can have ${MAX_ENDPOINTS} endpoints. Delete one before adding another.`;
      throw new Refusal(422, "too_many_endpoints", message);
    }
    const draft = blankDraft(profile, definition.url);
    setSecret(draft, checkedSecret(profile, definition.secret), clock.now());
    this.#define(draft, definition, tenant.id);
    const content = this.#content(tenant, id, draft);
    const isPull = definition.url === null;
    await directory.change(tenant, [
      ...holdingProfile(profile),
      stillSeals(this.parts.sealer.fingerprint),
      insertEndpoint(tenant.ref, id, content, clock.now(), isPull),
      this.#audit(tenant, id, actor, describeEdit(undefined, draft)),
    ]);
    return draft.secrets.secret;
  }

  /** A secret that is left out, or given again, stays as it is. So an import can run twice. */
  #define(draft: Draft, definition: EndpointDefinition, tenantId: string): void {
    applyEdit(draft, { ...defaultsFor(draft), ...definition }, tenantId, this.parts.guard);
    if (definition.secret !== undefined) {
      const secret = checkedSecret(draft.profile, definition.secret);
      if (secret !== draft.secrets.secret) setSecret(draft, secret, this.parts.clock.now());
    }
    draft.settings.keyVersion = definition.key_version ?? draft.settings.keyVersion;
  }

  async #change(
    tenantId: string,
    id: string,
    actor: Actor,
    revise: (draft: Draft) => void,
  ): Promise<Draft> {
    const draft = await this.#inTurn(tenantId, (tenant) => this.#revise(tenant, id, actor, revise));
    await this.parts.directory.lease.outlast();
    return draft;
  }

  /** Only one change of a tenant's can win, so all that came at once would try again and again. */
  #inTurn<Result>(tenantId: string, change: (tenant: Tenant) => Promise<Result>): Promise<Result> {
    return this.#turns.take(tenantId, () =>
      untilNoConflict(async () => change(await this.parts.directory.require(tenantId))),
    );
  }

  async #revise(
    tenant: Tenant,
    id: string,
    actor: Actor,
    revise: (draft: Draft) => void,
  ): Promise<Draft> {
    const { directory, clock } = this.parts;
    const endpoint = requireEndpoint(tenant, id);
    const [before, after] = [draftOf(endpoint), draftOf(endpoint)];
    revise(after);
    if (!isDeepStrictEqual(before, after)) {
      const now = clock.now();
      const isReordered = before.settings.ordered !== after.settings.ordered;
      await directory.change(tenant, [
        stillSeals(this.parts.sealer.fingerprint),
        this.#audit(tenant, id, actor, describeEdit(before, after)),
        updateEndpoint(endpoint.row, this.#content(tenant, id, after), now),
        ...(cancelsPending(before, after) ? [cancelPending(endpoint.row, now)] : []),
        ...freshStart(endpoint.row, before, after, now),
        ...(isReordered ? [beginRealignment(endpoint.row)] : []),
      ]);
      if (isReordered) this.parts.realign();
    }
    return after;
  }

  #audit(
    tenant: Tenant,
    id: string,
    actor: Actor,
    what: Pick<AuditEntry, "action" | "changes">,
  ): Step {
    return auditStep(this.parts.ids, { actor, tenant: tenant.ref, targetId: id, ...what });
  }

  #content(tenant: Tenant, id: string, draft: Draft): EndpointContent {
    return {
      disabledReason: draft.disabledReason,
      settings: JSON.stringify(draft.settings),
      sealed: sealSecrets(this.parts.sealer, tenant.ref, id, draft.secrets),
    };
  }
}
