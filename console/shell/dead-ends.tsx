import { Link } from "@tanstack/react-router";
import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState } from "../ui/empty-state.js";
import { LoadFailure } from "../ui/loaded.js";
import { Page } from "./page.js";

export function MissingPage({ what }: { what: string }): ReactNode {
  const home = (
    <Link to="/" className="button">
      Go to the start
    </Link>
  );
  return (
    <Page title="Not found">
      <EmptyState icon={Compass} title={`There is no such ${what}`} action={home}>
        It may have been deleted, or the address may be mistyped.
      </EmptyState>
    </Page>
  );
}

/** For an address that belongs to no layout. */
export function LostPage(): ReactNode {
  return (
    <main className="page-body">
      <MissingPage what="page" />
    </main>
  );
}

export function BrokenPage({ error }: { error: unknown }): ReactNode {
  return <LoadFailure error={error as Error} onRetry={() => location.reload()} />;
}
