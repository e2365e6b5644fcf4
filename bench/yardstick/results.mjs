import { existsSync, readFileSync, writeFileSync } from "node:fs";

const FILE = new URL("results.json", import.meta.url);

/** The latest result of each scenario on each store, as `{ single: { sqlite: { ... } } }`. */
export const readResults = () => (existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {});

export function saveResult(scenario, store, result) {
  const results = readResults();
  results[scenario] = { ...results[scenario], [store]: result };
  writeFileSync(FILE, `${JSON.stringify(results, null, 2)}\n`);
}
