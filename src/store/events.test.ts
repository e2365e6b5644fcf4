import { expect, test } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import {
  addDeliveries,
  addEndpoint,
  addTenant,
  eventRow,
  ids,
  resultOf,
} from "../../test/support/rows.js";
import { firstIdAt } from "../base/ids.js";
import { Conflict } from "./database.js";
import { listDeliveries, readAttempts } from "./deliveries.js";
import { eraseEvents, eraseExpired, readOldEvents, readTenantEvents } from "./erasure.js";
import {
  checkEvents,
  findByIdempotencyKeys,
  insertEvents,
  insertVariants,
  listEvents,
  readEvent,
  readPayloads,
} from "./events.js";
import { recordResults } from "./results.js";

describeOnBoth("events", (open) => {
  test("an idempotency key is taken once in each tenant", async () => {
    const database = await open();
    const [first, other] = [1, 2].map((ref) => eventRow(ref, { idempotencyKey: "k" }));
    await database.commit([insertEvents([first, other, eventRow(1), eventRow(1)])]);
    const repeat = insertEvents([eventRow(1, { idempotencyKey: "k" })]);
    await expect(database.commit([repeat])).rejects.toThrow(Conflict);
    expect(await findByIdempotencyKeys(database, [{ tenantRef: 1, key: "k" }])).toEqual([first]);
  });

  test("a payload is its variant's data, for its own tenant only", async () => {
    const database = await open();
    const event = eventRow(1, { data: Buffer.from(`{"a":"${"x".repeat(100_000)}"}`) });
    const variant = { eventId: event.id, variant: 1, data: Buffer.from('{"b":1}') };
    await database.commit([insertEvents([event]), insertVariants([variant])]);
    const keys = [0, 1].map((variant) => ({ tenantRef: 1, eventId: event.id, variant }));
    const payloadOf = await readPayloads(database, keys);
    expect(keys.map((key) => String(payloadOf(key)?.data))).toEqual([`${event.data}`, '{"b":1}']);
    expect(await readEvent(database, 2, event.id)).toBeUndefined();
    expect(await listEvents(database, 1, { type: event.type }, undefined, 5)).toMatchObject([
      { size: 100_008 },
    ]);
  });

  test("erasing an event takes its deliveries and attempts", async () => {
    const database = await open();
    const tenant = await addTenant(database);
    const [gone, kept] = await addDeliveries(database, await addEndpoint(database, tenant), [
      {},
      {},
    ]);
    await database.commit(recordResults([resultOf(gone, "pending")]));
    await database.commit(eraseEvents([gone.eventId]));
    expect(await readAttempts(database, [gone])).toEqual([]);
    expect(await listDeliveries(database, tenant.ref, {}, undefined, 5)).toMatchObject([
      { id: kept.id },
    ]);
    expect(await readTenantEvents(database, tenant.ref, firstIdAt(0), 5)).toMatchObject([
      { id: kept.eventId },
    ]);
    await expect(database.commit([checkEvents([gone.eventId])])).rejects.toThrow(Conflict);
  });

  test("only an event whose deliveries all finished before the cutoff expires", async () => {
    const database = await open();
    const tenant = await addTenant(database);
    const [old, recent, pending] = await addDeliveries(
      database,
      await addEndpoint(database, tenant),
      [{}, {}, {}],
    );
    await database.commit(
      recordResults([resultOf(old, "failed", 100), resultOf(recent, "failed", 300)]),
    );
    const events = await readOldEvents(
      database,
      { afterId: firstIdAt(0), beforeId: ids.next() },
      200,
      5,
    );
    expect(events.map(({ expired }) => expired)).toEqual([1, 0, 0]);

    await database.commit(eraseExpired(old.eventId, pending.eventId, 200));
    const left = await listDeliveries(database, tenant.ref, {}, undefined, 5);
    expect(left.map(({ id }) => id)).toEqual([pending.id, recent.id]);
  });
});
