/** The most by which any run of arrivals exceeds the rate: the largest burst. */
export function largestBurst(times: readonly number[], rate: number) {
  let [level, largest] = [0, 0];
  for (const [index, time] of times.entries()) {
    level = Math.max(level - ((time - (times[index - 1] ?? time)) * rate) / 1000, 0) + 1;
    largest = Math.max(largest, level);
  }
  return largest;
}
