import { setTimeout as sleep } from "node:timers/promises";

export const range = (length) => Array.from({ length }, (_, index) => index);

export function percentile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * fraction;
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low + (high - low) * (position % 1);
}

export const median = (values) => percentile(values, 0.5);

export async function millisecondsOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export async function waitUntil(what, isDone, { everyMs = 10, seconds = 60 } = {}) {
  const deadline = Date.now() + seconds * 1000;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
    await sleep(everyMs);
  }
}

export async function forEach(items, action, lanes = 20) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await action(item);
  };
  await Promise.all(range(lanes).map(lane));
}

/**
 * Runs the measures in turn, and gives each one's medians. A measure gives an object of numbers.
 * The order flips each round, so that a drift in the machine's speed favours none.
 */
export async function alternate(measures, { rounds, warmUps }) {
  const results = measures.map(() => []);
  for (let round = -warmUps; round < rounds; round++) {
    const turns = [...measures.entries()];
    for (const [index, measure] of round % 2 ? turns.reverse() : turns) {
      const result = await measure();
      if (round >= 0) results[index].push(result);
    }
  }
  const medianOf = (all, name) => [name, median(all.map((result) => result[name]))];
  return results.map((all) =>
    Object.fromEntries(Object.keys(all[0]).map((name) => medianOf(all, name))),
  );
}
