import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { SERVER_URL } from "../api/client.js";
import { Page } from "../shell/page.js";
import { Card, Facts } from "../ui/card.js";
import { MasterKeyCard } from "./master-key-card.js";
import { OperationalEventsCard } from "./operational-events-card.js";

const ELSEWHERE = {
  Metrics: (
    <>
      Have Prometheus scrape <code>{SERVER_URL}metrics</code>, or that path on each node, with a{" "}
      <Link to="/keys">key</Link> whose role is Metrics.
    </>
  ),
  Backups: (
    <>
      <code>waybill backup FILE --data DIR</code> on SQLite, and <code>pg_dump</code> on PostgreSQL.
      Neither holds the master key.
    </>
  ),
  "Health check": (
    <>
      <code>waybill doctor</code> checks the database, keys, clock, mail and public URL.
    </>
  ),
  "Server settings": (
    <>
      <code>waybill serve --help</code> lists the flags for the egress proxy, request limits and
      automatic disabling.
    </>
  ),
};

export function OperationsPage(): ReactNode {
  return (
    <Page title="Operations" description="Keeping this installation safe and running.">
      <OperationalEventsCard />
      <MasterKeyCard />
      <Card title="Outside the browser">
        <Facts of={ELSEWHERE} />
      </Card>
    </Page>
  );
}
