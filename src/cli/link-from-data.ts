import { systemClock } from "../base/clock.js";
import { SetupError } from "../base/setup-error.js";
import { unknownTenant } from "../directory/directory.js";
import type { Database } from "../store/database.js";
import { readFact } from "../store/installation.js";
import { readTenants } from "../store/tenants.js";
import { consoleUrl, OPERATOR_SCOPE, type Scope, Sessions } from "../tenants/sessions.js";
import { visit, type Whereabouts } from "./visit.js";

interface Flags extends Whereabouts {
  publicUrl?: string;
  tenant?: string;
  role?: "admin" | "reader";
}

async function scopeOf(database: Database, { tenant: id, role }: Flags): Promise<Scope> {
  if (id === undefined) {
    if (role) throw new SetupError("--role is a role in a tenant. Name one with --tenant.");
    return OPERATOR_SCOPE;
  }
  const [tenant] = await readTenants(database, [id]);
  if (!tenant) throw unknownTenant(id);
  return { tenantRef: tenant.ref, role: role ?? "admin" };
}

export function createConsoleLink(flags: Flags): Promise<string> {
  return visit(flags, async (database) => {
    const baseUrl = flags.publicUrl ?? (await readFact(database, "public_url"));
    if (!baseUrl) throw new SetupError("No server has run on this data yet. Pass --public-url.");
    const scope = await scopeOf(database, flags);
    return consoleUrl(baseUrl, await new Sessions(database, systemClock).issue("link", scope));
  });
}
