import { detailsOf } from "../directory/tenant.js";
import type { Database } from "../store/database.js";
import { listTenants, type TenantRow } from "../store/tenants.js";
import { textMatcher } from "./text-match.js";

/** Few enough that other work gets its turn between reads. */
const TENANTS_PER_READ = 1000;

/** Matches here and not in SQL, since the two databases fold letter case differently. */
export async function searchTenants(
  database: Database,
  text: string,
  beforeRef: number | undefined,
  limit: number,
): Promise<TenantRow[]> {
  const matches = textMatcher(text);
  const found: TenantRow[] = [];
  let position = beforeRef;
  do {
    const rows = await listTenants(database, position, TENANTS_PER_READ);
    for (const row of rows) {
      const { name, contactEmail } = detailsOf(row);
      if (matches(row.id) || matches(name) || matches(contactEmail)) found.push(row);
    }
    position = rows[TENANTS_PER_READ - 1]?.ref;
  } while (position !== undefined && found.length < limit);
  return found.slice(0, limit);
}
