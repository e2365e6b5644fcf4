import { LRUCache } from "lru-cache";
import { Batcher, type Waiter } from "../base/batcher.js";
import { Refusal } from "../base/refusal.js";
import { MIB } from "../base/sizes.js";
import { followRotation } from "../secrets/master-key.js";
import type { Sealer } from "../secrets/sealer.js";
import { CacheLease } from "../store/cache-lease.js";
import { Conflict, type Database, type Step } from "../store/database.js";
import { keepEndpointHistory } from "../store/endpoint-history.js";
import { type EndpointRow, readEndpoints } from "../store/endpoints.js";
import { advanceVersion, readTenants, type TenantRow } from "../store/tenants.js";
import { Endpoint, profileNameIn } from "./endpoint.js";
import type { Profiles } from "./profiles.js";
import type { Tenant } from "./tenant.js";

const MAX_CACHED_BYTES = 64 * MIB;
const BYTES_PER_OBJECT = 1024;

interface Entry {
  readonly tenant: Tenant;
  trustedUntil: number;
}

export function unknownTenant(id: string): Refusal {
  const remedy = `The operator creates one with PUT /api/v1/tenants/{tenant}.`;
  return new Refusal(404, "tenant_not_found", `There is no tenant with the id "${id}". ${remedy}`);
}

function estimateBytes({ tenant }: Entry): number {
  return tenant.endpoints.reduce(
    (sum, { row }) => sum + BYTES_PER_OBJECT + 3 * (row.settings.length + row.sealed.length),
    BYTES_PER_OBJECT,
  );
}

/** Tenants and their endpoints, kept in memory for the paths that every event takes. */
export class Directory {
  readonly lease: CacheLease;
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: MAX_CACHED_BYTES,
    sizeCalculation: estimateBytes,
  });
  readonly #loads = new Batcher<Waiter<string, Tenant | undefined>>((loads) => this.#flush(loads));
  /** What was forgotten while the current read ran, which that read may have been too early for. */
  readonly #forgotten = new Set<string>();
  #isReading = false;

  constructor(
    private readonly database: Database,
    private readonly profiles: Profiles,
    private readonly sealer: Sealer,
  ) {
    this.lease = new CacheLease(database);
  }

  /** The last version seen, for a caller whose commit checks that version. */
  remembered(id: string): Tenant | undefined {
    return this.#entries.get(id)?.tenant;
  }

  /** A version whose endpoints no answered change has outdated, if one is at hand. */
  trusted(id: string): Tenant | undefined {
    const entry = this.#entries.get(id);
    return entry && this.lease.holds(entry.trustedUntil) ? entry.tenant : undefined;
  }

  /** Notes that a commit has found this version current. */
  confirm(tenant: Tenant, trustedUntil: number): void {
    const entry = this.#entries.peek(tenant.id);
    if (entry?.tenant === tenant) entry.trustedUntil = Math.max(entry.trustedUntil, trustedUntil);
  }

  /** Asks the database, together with everyone else who asks at about this time. */
  load(id: string): Promise<Tenant | undefined> {
    return new Promise((resolve, reject) => this.#loads.add({ input: id, resolve, reject }));
  }

  /** The tenant as it is now, if there is one. */
  async current(id: string): Promise<Tenant | undefined> {
    return (this.database.exclusive ? this.remembered(id) : undefined) ?? this.load(id);
  }

  /** The tenant as it is now, or a 404. */
  async require(id: string): Promise<Tenant> {
    const tenant = await this.current(id);
    if (!tenant) throw unknownTenant(id);
    return tenant;
  }

  /** Commits a change to the tenant or its endpoints. It conflicts if `tenant` is outdated. */
  async change(tenant: Tenant, steps: readonly Step[]): Promise<void> {
    try {
      await this.database.commit([
        advanceVersion(tenant),
        ...steps,
        ...keepEndpointHistory(tenant.ref),
      ]);
    } catch (error) {
      // What the caller has sealed may be what is outdated.
      if (error instanceof Conflict) await followRotation(this.database, this.sealer);
      throw error;
    } finally {
      this.forget(tenant.id);
    }
  }

  /** Call after any other commit that raises the tenant's version. */
  forget(id: string): void {
    this.#entries.delete(id);
    if (this.#isReading) this.#forgotten.add(id);
  }

  async #flush(loads: Waiter<string, Tenant | undefined>[]): Promise<void> {
    this.#isReading = true;
    try {
      const trustedUntil = this.lease.begin();
      const tenants = await this.#read([...new Set(loads.map(({ input }) => input))]);
      for (const { input: id, resolve } of loads) {
        const tenant = tenants.get(id);
        if (tenant && !this.#forgotten.has(id)) this.#entries.set(id, { tenant, trustedUntil });
        else this.#entries.delete(id);
        resolve(tenant);
      }
    } catch (error) {
      for (const { reject } of loads) reject(error);
    }
    this.#isReading = false;
    this.#forgotten.clear();
  }

  async #read(ids: string[]): Promise<Map<string, Tenant>> {
    const tenants = new Map<string, Tenant>();
    const changed = new Map<number, { row: TenantRow; endpoints: EndpointRow[] }>();
    for (const row of await readTenants(this.database, ids)) {
      const known = this.#entries.peek(row.id)?.tenant;
      if (known?.ref === row.ref && known.version === row.version) tenants.set(row.id, known);
      else changed.set(row.ref, { row, endpoints: [] });
    }
    if (changed.size === 0) return tenants;

    const rows = await readEndpoints(this.database, [...changed.keys()]);
    for (const endpoint of rows) changed.get(endpoint.tenantRef)?.endpoints.push(endpoint);
    // A change to a profile raises its tenants' versions, so reading it after them is enough.
    const profiles = await this.profiles.covering(rows.map((it) => profileNameIn(it.settings)));
    for (const { row, endpoints } of changed.values()) {
      const built = endpoints.map((it) => new Endpoint(it, profiles, this.sealer));
      tenants.set(row.id, { ...row, endpoints: built });
    }
    return tenants;
  }
}
