import { expect, test } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { addDeliveries, addTenant } from "../../test/support/rows.js";
import { Conflict, type Database } from "./database.js";
import { deleteEndpoint, insertEndpoint, readEndpoints } from "./endpoints.js";
import { guardIfUnused } from "./profiles.js";

describeOnBoth("a profile's use", (open) => {
  async function addAndDelete(database: Database, tenantRef: number, deliveries: number) {
    const content = { disabledReason: null, settings: '{"profile":"own"}', sealed: "" };
    await database.commit([insertEndpoint(tenantRef, "main", content, 1)]);
    expect(await guardIfUnused(database, "own")).toBeUndefined();
    const [endpoint] = await readEndpoints(database, [tenantRef]);
    await addDeliveries(database, endpoint, Array(deliveries).fill({}));
    await database.commit([deleteEndpoint(endpoint, 2)]);
  }

  test("ends with an endpoint that left nothing, and is caught if it begins again", async () => {
    const database = await open();
    const { ref } = await addTenant(database);
    await addAndDelete(database, ref, 0);
    const guard = await guardIfUnused(database, "own");
    await database.commit([guard]);

    await addAndDelete(database, ref, 1);
    await expect(database.commit([guard])).rejects.toThrow(Conflict);
    expect(await guardIfUnused(database, "own")).toBeUndefined();
  });
});
