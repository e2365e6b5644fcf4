import { expect, test } from "vitest";
import { describeOnBoth } from "../../test/support/databases.js";
import { addDeliveries, addEndpoint, addTenant, resultOf } from "../../test/support/rows.js";
import { Conflict } from "./database.js";
import { listDeliveries, readAttempts, readDelivery } from "./deliveries.js";
import { cancelPending } from "./endpoints.js";
import { passClaims, readBacklogs, readNextInLine } from "./queue.js";
import { readStandings, spendRedeliveries } from "./redeliveries.js";
import { idsStillHeld, moveCancelledToHistory, readCancelled, recordResults } from "./results.js";

describeOnBoth("the queue", (open) => {
  async function setUp() {
    const database = await open();
    const tenant = await addTenant(database);
    const endpoint = await addEndpoint(database, tenant);
    const line = { tenantRef: tenant.ref, endpointRef: endpoint.ref, count: 2 };
    return { database, tenant, endpoint, line };
  }

  test("offers an endpoint's unclaimed deliveries by due time", async () => {
    const { database, tenant, endpoint, line } = await setUp();
    const other = await addEndpoint(database, tenant, "other");
    await addDeliveries(database, other, [{ dueAt: 7 }]);
    const waiting = [{ dueAt: 30 }, { dueAt: 10 }, { dueAt: 5, claim: 3 }, { dueAt: 20 }];
    const [, first, , second] = await addDeliveries(database, endpoint, waiting);
    expect(await readNextInLine(database, [line])).toEqual([
      { ...first, tenantVersion: 1 },
      { ...second, tenantVersion: 1 },
    ]);
    expect(await readNextInLine(database, [{ ...line, from: 20 }])).toMatchObject([
      { dueAt: 20 },
      { dueAt: 30 },
    ]);
    expect(await readNextInLine(database, [{ ...line, tenantRef: 99 }])).toEqual([]);
    expect(await readBacklogs(database)).toMatchObject([
      { tenantId: "acme", endpointRef: endpoint.ref, dueAt: 10, hasCancelled: 0 },
      { tenantId: "acme", endpointRef: other.ref, dueAt: 7, hasCancelled: 0 },
    ]);
  });

  test("gives each delivery to one of the nodes that race for it", async () => {
    const { database, endpoint } = await setUp();
    const deliveries = await addDeliveries(database, endpoint, Array(50).fill({}));
    const races = await Promise.all(
      [1, 2, 3].map((claim) => database.commit([passClaims(deliveries, claim)])),
    );
    const won = races.flatMap(([result]) =>
      deliveries.filter((_, at) => !result?.missed.includes(at)),
    );
    expect(won.map(({ id }) => id).sort()).toEqual(deliveries.map(({ id }) => id));
  });

  test("refuses the result of a node whose claim has passed on", async () => {
    const { database, endpoint } = await setUp();
    const held = await addDeliveries(database, endpoint, [{ claim: 1 }, { claim: 1 }]);
    await database.commit([passClaims(held.slice(1), 2)]);
    const late = recordResults(held.map((delivery) => resultOf(delivery, "succeeded")));
    await expect(database.commit(late)).rejects.toThrow(Conflict);
    expect([...(await idsStillHeld(database, held))]).toEqual([held[0].id]);
  });

  test("keeps every attempt of a delivery that is retried", async () => {
    const { database, tenant, endpoint, line } = await setUp();
    const [delivery] = await addDeliveries(database, endpoint, [{ claim: 1 }]);
    await database.commit(recordResults([resultOf(delivery, "pending", 9000)]));
    const [retry] = await readNextInLine(database, [line]);
    expect(retry).toMatchObject({ id: delivery.id, dueAt: 9000, attemptCount: 1 });

    await database.commit(recordResults([resultOf(retry, "succeeded", 9500)]));
    expect(await readDelivery(database, tenant.ref, { id: delivery.id })).toMatchObject({
      status: "succeeded",
      attemptCount: 2,
      dueAt: null,
      finishedAt: 9500,
    });
    expect(await readAttempts(database, [delivery])).toMatchObject([
      { number: 1, statusCode: 500, responseBody: Buffer.from([0, 255]) },
      { number: 2, statusCode: 200, errorMessage: null },
    ]);
    expect(await readDelivery(database, tenant.ref + 1, { id: delivery.id })).toBeUndefined();
  });

  test("cancels at once, and moves to history in steps", async () => {
    const { database, tenant, endpoint, line } = await setUp();
    await addDeliveries(database, endpoint, [{}, {}, {}]);
    await database.commit([cancelPending(endpoint, 777)]);
    expect(await readNextInLine(database, [line])).toEqual([]);
    expect(await readBacklogs(database)).toMatchObject([{ dueAt: null, hasCancelled: 1 }]);

    const some = await readCancelled(database, tenant.ref, endpoint.ref, 2);
    await database.commit(moveCancelledToHistory(some));
    expect(await readCancelled(database, tenant.ref, endpoint.ref, 2)).toHaveLength(1);
    const listed = await listDeliveries(
      database,
      tenant.ref,
      { status: "cancelled" },
      undefined,
      9,
    );
    expect(listed.map(({ finishedAt }) => finishedAt)).toEqual([777, 777, 777]);
  });

  test("lists pending and finished deliveries together, newest first", async () => {
    const { database, tenant, endpoint } = await setUp();
    const [a, b, c] = await addDeliveries(database, endpoint, [{}, {}, {}]);
    await database.commit(recordResults([resultOf(a, "failed"), resultOf(c, "succeeded")]));
    const list = async (filter: object, before?: string) =>
      (await listDeliveries(database, tenant.ref, filter, before, 2)).map(({ id }) => id);
    expect(await list({ endpointId: "main", since: 0 })).toEqual([c.id, b.id]);
    expect(await list({}, b.id)).toEqual([a.id]);
    expect(await list({ status: "failed" })).toEqual([a.id]);
    expect(await list({ status: "pending", eventType: "order.paid" })).toEqual([b.id]);
    expect(await list({ eventId: c.eventId })).toEqual([c.id]);
  });

  test("counts redeliveries, and gives a number to one caller", async () => {
    const { database, endpoint } = await setUp();
    const [delivery] = await addDeliveries(database, endpoint, [{}]);
    await database.commit(recordResults([resultOf(delivery, "failed")]));
    const standings = async () => [...(await readStandings(database, [delivery])).values()];
    const spend = spendRedeliveries(endpoint.ref, await standings());
    await database.commit([spend]);
    await expect(database.commit([spend])).rejects.toThrow(Conflict);
    expect(await standings()).toEqual([
      { eventId: delivery.eventId, size: 2, redeliveries: 1, covered: 0 },
    ]);
  });
});
