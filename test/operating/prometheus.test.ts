import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scrape } from "../support/metrics.js";
import { startNode } from "../support/nodes.js";
import { hasPostgres, ownCluster } from "../support/postgres.js";
import { findOrInstall } from "../support/programs.js";
import { startService } from "../support/service.js";

const promtool = findOrInstall({
  command: "promtool",
  debian: "prometheus",
  conda: "prometheus",
  isService: true,
});
const namesIn = (file: string, pattern: RegExp) =>
  new Set(readFileSync(file, "utf8").match(pattern));

function expectToPass(args: string, input?: string) {
  const { status, stdout, stderr } = spawnSync(promtool as string, args.split(" "), { input });
  expect(status, `${stdout}${stderr}`).toBe(0);
}

describe.skipIf(!promtool)("promtool", () => {
  it("passes the alert rules, each of which fires in its own test", () => {
    expectToPass("check rules monitoring/alerts.yml");
    expectToPass("test rules monitoring/alerts.test.yml");
    const alerts = namesIn("monitoring/alerts.yml", /Waybill[A-Z]\w+/g);
    expect(namesIn("monitoring/alerts.test.yml", /Waybill[A-Z]\w+/g)).toEqual(alerts);
    expect(namesIn("docs/monitoring.md", /Waybill[A-Z]\w+/g)).toEqual(alerts);
  });

  it("passes a real scrape, which has every metric that the rules and the manual name", async () => {
    const { text } = await scrape((await startService()).api);
    expectToPass("check metrics", text);
    for (const file of ["monitoring/alerts.yml", "docs/monitoring.md"]) {
      for (const name of namesIn(file, /\bwaybill_\w+/g))
        expect(text).toMatch(new RegExp(`\\b${name}\\b`));
    }
  });
});

it.skipIf(!hasPostgres)("a scrape says so when the database is away", async () => {
  const cluster = await ownCluster();
  const { api } = await startNode(cluster.url);
  await cluster.crash();
  const { values } = await scrape(api);
  expect(values).toMatchObject({ waybill_database_up: 0, waybill_events_total: 0 });
  expect(values).not.toHaveProperty("waybill_backlog_size");
});
