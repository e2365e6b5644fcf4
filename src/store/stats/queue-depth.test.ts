import { expect, it } from "vitest";
import { describeOnBoth } from "../../../test/support/databases.js";
import { Ids } from "../../base/ids.js";
import { insertEndpoint } from "../endpoints.js";
import { AT_ONCE, PARKED } from "../queue.js";
import { sql } from "../sql.js";
import { readDepths } from "./queue-depth.js";

const [OLD, NEW, NOW] = [1000, 5000, 9000];

function pending(madeAt: number, { dueAt = madeAt, claim = 0, attempts = 0, line = "" } = {}) {
  const id = new Ids({ now: () => madeAt, after: () => expect.unreachable() }).next();
  return sql`
    INSERT INTO waybill.pending (tenant_ref, id, event_id, event_type, endpoint_ref, kind, variant,
      epoch, size, claim, due_at, attempt_count, line)
    VALUES (1, ${id}, ${id}, 'a', 1, 'first', 0, 1, 2, ${claim}, ${dueAt}, ${attempts},
      ${line || null})`;
}

describeOnBoth("the depth of the queue", (open) => {
  it.each([
    ["untried", {}],
    ["to be retried", { dueAt: 2 * NOW, attempts: 1 }],
    ["requested", { dueAt: AT_ONCE }],
    ["parked", { dueAt: OLD + PARKED, line: "a" }],
    ["just released by the one in front", { dueAt: NOW, line: "a" }],
    ["held", { claim: 1 }],
    ["fetched", { claim: -NEW, dueAt: 2 * NOW }],
  ])("counts an oldest delivery that is %s", async (_state, state) => {
    const database = await open();
    const content = { disabledReason: null, settings: "{}", sealed: "" };
    await database.commit([insertEndpoint(1, "e", content, 0), pending(NEW), pending(OLD, state)]);

    const depths = await readDepths(database, NOW, 1);
    expect(depths.reduce((sum, { pending }) => sum + pending, 0)).toBe(2);
    expect(Math.min(...depths.map(({ oldestAt }) => oldestAt))).toBe(OLD);
    expect(await readDepths(database, NOW, 2)).toEqual([]);
  });
});
