import type { Actor } from "../audit/actor.js";
import { auditStep, changesBetween } from "../audit/entry.js";
import type { Clock } from "../base/clock.js";
import type { Ids } from "../base/ids.js";
import type { Directory } from "../directory/directory.js";
import { detailsOf, type Tenant, type TenantDetails } from "../directory/tenant.js";
import type { Database } from "../store/database.js";
import { deleteTenantEndpoints } from "../store/endpoints.js";
import { deleteTenantKeys } from "../store/keys.js";
import { untilNoConflict } from "../store/sql.js";
import {
  insertTenant,
  markTenantErased,
  refOfTenant,
  updateTenantDetails,
} from "../store/tenants.js";
import type { Keys } from "./keys.js";

export interface TenantsParts {
  database: Database;
  directory: Directory;
  keys: Keys;
  clock: Clock;
  ids: Ids;
  /** Starts erasing what marked tenants held. */
  finishErasures(): void;
}

export class Tenants {
  constructor(private readonly parts: TenantsParts) {}

  /** A detail that is left out keeps its value, so making sure that a tenant exists loses nothing. */
  async put(
    id: string,
    given: Partial<TenantDetails>,
    actor: Actor,
  ): Promise<{ tenant: Tenant; created: boolean }> {
    const { database, directory, clock, ids } = this.parts;
    const created = await untilNoConflict(async () => {
      const tenant = await directory.load(id);
      const before = tenant ? detailsOf(tenant) : { name: null, contactEmail: null };
      const { name = before.name, contactEmail = before.contactEmail } = given;
      const details = JSON.stringify({ name, contactEmail });
      const entry = auditStep(ids, {
        actor,
        tenant: refOfTenant(id),
        action: tenant ? "tenant.updated" : "tenant.created",
        targetId: id,
        changes: changesBetween(before, JSON.parse(details)),
      });
      if (!tenant) {
        await database.commit([insertTenant(id, details, clock.now()), entry]);
      } else if (details !== tenant.details) {
        await directory.change(tenant, [
          updateTenantDetails(tenant.ref, details, clock.now()),
          entry,
        ]);
      }
      return !tenant;
    });
    return { tenant: await directory.require(id), created };
  }

  /** The tenant, its keys and its secrets go at once. Its history follows in small steps. */
  async erase(id: string, actor: Actor): Promise<void> {
    const { directory, keys, clock, ids } = this.parts;
    await untilNoConflict(async () => {
      const tenant = await directory.require(id);
      const now = clock.now();
      await directory.change(tenant, [
        auditStep(ids, { actor, action: "tenant.erased", targetId: id }),
        markTenantErased(tenant.ref, now),
        deleteTenantKeys(tenant.ref),
        deleteTenantEndpoints(tenant.ref, now),
      ]);
    }).finally(() => keys.forgetAll());
    this.parts.finishErasures();
    await directory.lease.outlast();
  }
}
