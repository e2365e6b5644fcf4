import { describe, expect, it } from "vitest";
import type { Lane } from "./lane.js";
import { Lanes } from "./lanes.js";

const SMALL = 1000;
const LARGEST = 4 * 2 ** 20;

function lanesOf(lanes: Lanes, tenantRef: number, count: number) {
  return Array.from({ length: count }, (_, index) =>
    lanes.get("t", tenantRef, tenantRef * 1000 + index),
  );
}

/** Each lane takes deliveries in turn until none can take more. */
function fill(lanes: Lanes, taking: Lane[], size = SMALL) {
  let open = taking;
  while (open.length > 0) open = open.filter((lane) => lanes.admit(lane, size));
}

function answer(lane: Lane, outcome: string, times: number) {
  for (let count = 0; count < times; count++) {
    lane.inFlight = Number.POSITIVE_INFINITY;
    lane.learn(outcome);
  }
  lane.inFlight = 0;
}

describe("Lanes", () => {
  it("gives an endpoint 16 slots, more while it succeeds, and 16 again once it hangs", () => {
    const [lane] = lanesOf(new Lanes(), 1, 1);
    expect(lane.room).toBe(16);
    answer(lane, "succeeded", 5000);
    expect(lane.room).toBe(128 + 1024);
    answer(lane, "timeout", 128);
    expect(lane.room).toBe(16);
  });

  it("shares capacity equally among tenants, however many endpoints each has", () => {
    const lanes = new Lanes();
    const [many, few] = [lanesOf(lanes, 1, 100), lanesOf(lanes, 2, 20)];
    for (const lane of [...many, ...few]) answer(lane, "succeeded", 1000);
    fill(lanes, [...many, ...few, ...few, ...few, ...few, ...few]);

    expect(few[0].share.units / many[0].share.units).toBeGreaterThan(0.9);
    expect(lanes.freeUnits).toBeGreaterThan(1000);
  });

  it("keeps a quarter for healthy endpoints, however many hang", () => {
    const lanes = new Lanes();
    const hanging = Array.from({ length: 100 }, (_, index) =>
      lanesOf(lanes, index + 1, 100),
    ).flat();
    for (const lane of hanging) lane.learn("timeout");
    fill(lanes, hanging);
    const [healthy] = lanesOf(lanes, 500, 1);
    fill(lanes, [healthy]);

    expect(healthy.held).toBe(16);
    expect(lanes.freeUnits).toBe(1024 - 16);
  });

  it.each([2 ** 20, 2 * 2 ** 20 - 1, LARGEST])(
    "leaves room for others when all of a tenant's endpoints hang on %i bytes",
    (size) => {
      const lanes = new Lanes();
      const hanging = lanesOf(lanes, 1, 100);
      const sibling = hanging.pop() as Lane;
      fill(lanes, hanging, size);
      const [small, large] = lanesOf(lanes, 2, 2);
      fill(lanes, [small]);

      expect(small.held).toBe(16);
      expect(lanes.admit(large, LARGEST)).toBe(true);
      expect(lanes.admit(sibling, SMALL)).toBe(true);
    },
  );

  it("bounds the bytes that are held, and frees them again", () => {
    const lanes = new Lanes();
    const all = Array.from({ length: 50 }, (_, index) => lanesOf(lanes, index + 1, 2)).flat();
    fill(lanes, all, LARGEST);
    const held = all.reduce((sum, lane) => sum + lane.held, 0);

    expect(held).toBeGreaterThan(16);
    expect(held * LARGEST).toBeLessThanOrEqual(128 * 2 ** 20);
    for (const lane of all) while (lane.held > 0) lanes.release(lane, LARGEST);
    expect(lanes.freeUnits).toBe(4096);
  });
});
