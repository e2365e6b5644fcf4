import type { ReactNode } from "react";
import { messageOf } from "../api/errors.js";
import { Button } from "./button.js";
import { Callout } from "./callout.js";
import "./loaded.css";

export interface Query<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

function Skeleton(): ReactNode {
  return (
    <div className="skeleton" aria-busy="true">
      <span className="visually-hidden">Loading</span>
    </div>
  );
}

export function LoadFailure({ error, onRetry }: { error: Error; onRetry(): void }): ReactNode {
  return (
    <Callout
      tone="bad"
      role="alert"
      title="This could not be loaded"
      action={<Button onClick={onRetry}>Try again</Button>}
    >
      {messageOf(error)}
    </Callout>
  );
}

/** A query's data once it has come. If a refresh fails, the last data stays, under the reason. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  return (
    <>
      {error && <LoadFailure error={error} onRetry={() => refetch()} />}
      {data === undefined ? !error && <Skeleton /> : children(data)}
    </>
  );
}

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

export function LoadMore({
  query,
  label = "Load more",
}: {
  query: Pages;
  label?: string;
}): ReactNode {
  return (
    query.hasNextPage && (
      <div className="load-more">
        <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          {label}
        </Button>
      </div>
    )
  );
}
