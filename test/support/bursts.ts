/**
 * The most by which any run of arrivals exceeds the rate: the largest burst. An arrival that may
 * have been noticed late counts as having come at any time from its `earliest`.
 */
export function largestBurst(times: readonly number[], rate: number, earliest = times) {
  let [bestStart, largest] = [Number.NEGATIVE_INFINITY, 0];
  for (const [index, time] of times.entries()) {
    bestStart = Math.max(bestStart, ((earliest[index] ?? time) * rate) / 1000 - index);
    largest = Math.max(largest, bestStart + index + 1 - (time * rate) / 1000);
  }
  return largest;
}

const TICK_MS = 5;
/** Reading a request on a new connection takes the event loop more than one turn. */
const TICKS_BEHIND = 10;

/** Times arrivals. Requests pile up while this process stalls, which is no burst of the sender's. */
export function watchArrivals() {
  const [times, earliest, ticks]: [number[], number[], number[]] = [[], [], [performance.now()]];
  const ticker = setInterval(() => {
    if (ticks.push(performance.now()) > TICKS_BEHIND) ticks.shift();
  }, TICK_MS).unref();
  return {
    note() {
      times.push(performance.now());
      earliest.push(ticks[0] as number);
    },
    largestBurst: (rate: number) => largestBurst(times, rate, earliest),
    stop: () => clearInterval(ticker),
  };
}
