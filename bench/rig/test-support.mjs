// The tests' own helpers. They are TypeScript, which Node 20 cannot load by itself.
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

async function load(name) {
  const file = fileURLToPath(new URL(`../../test/support/${name}.ts`, import.meta.url));
  return (await runnerImport(file)).module;
}

export const { freePort } = await load("daemon");
export const { query, startCluster } = await load("postgres-cluster");
export const { findOrInstall } = await load("programs");
export const { startRelay } = await load("relay");
export const { watchArrivals } = await load("bursts");
