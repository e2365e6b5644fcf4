import { isDeepStrictEqual } from "node:util";
import type { Ids } from "../base/ids.js";
import { insertAuditEntry } from "../store/audit.js";
import type { Query, Step } from "../store/database.js";
import { PLATFORM_REF } from "../store/keys.js";
import type { Action } from "./actions.js";
import type { Actor } from "./actor.js";

export interface Change {
  field: string;
  from: unknown;
  to: unknown;
}

export interface AuditEntry {
  actor: Actor;
  /** A tenant's `ref`, or a query for one. Left out for what belongs to the platform. */
  tenant?: number | Query;
  action: Action;
  targetId: string;
  /** Never a secret, a key, a header's value, or more of a URL than its origin. */
  changes?: Change[];
}

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, "_$&").toLowerCase();

/** The members that differ, under the names that the API has for them. */
export function changesBetween(before: object, after: object): Change[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((name) => ({
      field: snakeCase(name),
      from: old.get(name) ?? null,
      to: now.get(name) ?? null,
    }))
    .filter(({ from, to }) => !isDeepStrictEqual(from, to));
}

/** Goes into the commit of the change itself, so that neither is ever stored without the other. */
export function auditStep(
  ids: Ids,
  { actor, tenant = PLATFORM_REF, changes = [], ...entry }: AuditEntry,
): Step {
  return insertAuditEntry({
    ...entry,
    id: ids.next(),
    tenant,
    keyId: actor.keyId ?? null,
    actor: JSON.stringify(actor),
    changes: JSON.stringify(changes),
  });
}
