import { expect, test } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { addEndpoint, addTenant, ids } from "../../test/support/rows.js";
import { Conflict } from "./database.js";
import { deleteEndpoint, disableEndpoint, readEndpoints } from "./endpoints.js";
import { dropTenantRow, readErasedTenants } from "./erasure.js";
import { readFact, recordFact } from "./installation.js";
import { findKeyHolders, insertKey, listKeys } from "./keys.js";
import { advanceVersion, checkVersions, listTenants, markTenantErased } from "./tenants.js";

describeOnBoth("tenants", (open) => {
  test("an id is free again once its tenant is erased, and a ref never is", async () => {
    const database = await open();
    const first = await addTenant(database);
    await expect(addTenant(database)).rejects.toThrow(Conflict);
    await database.commit([markTenantErased(first.ref, 9)]);
    expect(await readErasedTenants(database)).toEqual([{ ref: first.ref, erasedAt: 9 }]);
    await database.commit([dropTenantRow(first.ref)]);
    const second = await addTenant(database);
    expect(second.ref).toBeGreaterThan(first.ref);
    expect(await listTenants(database, undefined, 5)).toEqual([second]);
  });

  test("a change outdates the version that was read", async () => {
    const database = await open();
    const tenant = await addTenant(database);
    await database.commit([checkVersions([tenant]), advanceVersion(tenant)]);
    await expect(database.commit([checkVersions([tenant])])).rejects.toThrow(Conflict);
    await expect(database.commit([advanceVersion(tenant)])).rejects.toThrow(Conflict);
  });

  test("an endpoint is disabled only at the version that gave the reason", async () => {
    const database = await open();
    const tenant = await addTenant(database);
    const endpoint = await addEndpoint(database, tenant);
    await database.commit([disableEndpoint(endpoint, "gone", 2)]);
    await expect(database.commit([disableEndpoint(endpoint, "late", 3)])).rejects.toThrow(Conflict);
    expect(await readEndpoints(database, [tenant.ref])).toMatchObject([
      { disabledReason: "gone", epoch: 2 },
    ]);
    await database.commit([deleteEndpoint(endpoint, 4)]);
    expect(await readEndpoints(database, [tenant.ref])).toEqual([]);
  });

  test("a key works until its tenant is erased", async () => {
    const database = await open();
    const tenant = await addTenant(database);
    const key = { id: ids.next(), role: "admin", name: "null" };
    await database.commit([insertKey(tenant.ref, key, "hash")]);
    expect(await listKeys(database, tenant.ref, ids.next(), 5)).toEqual([key]);
    expect(await findKeyHolders(database, ["hash"])).toMatchObject([
      { id: key.id, tenantId: "acme" },
    ]);
    await database.commit([markTenantErased(tenant.ref, 9)]);
    expect(await findKeyHolders(database, ["hash"])).toEqual([]);
  });

  test("a fact of the installation is recorded once", async () => {
    const database = await open();
    await database.commit([recordFact("first_key_id", "a")]);
    await expect(database.commit([recordFact("first_key_id", "b")])).rejects.toThrow(Conflict);
    expect(await readFact(database, "first_key_id")).toBe("a");
  });
});
