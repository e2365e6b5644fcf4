import { Link } from "@tanstack/react-router";
import { Inbox, Pause, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenantId } from "../session/use-tenant-id.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Button } from "../ui/button.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { Time } from "../ui/time.js";
import { DeliveryTable } from "./delivery-table.js";
import { FilterBar } from "./filter-bar.js";
import { type Filters, isFiltered, NO_FILTERS } from "./filters.js";
import { useDeliveries } from "./use-deliveries.js";
import "./deliveries.css";

function NothingFound({ filters, isPartial }: { filters: Filters; isPartial: boolean }): ReactNode {
  const troubleshoot = (
    <Link to="/tenants/$tenant/troubleshoot" params={{ tenant: useTenantId() }} className="button">
      Why did nothing arrive?
    </Link>
  );
  if (!isFiltered(filters)) {
    return (
      <EmptyState icon={Inbox} title="No deliveries yet" action={troubleshoot}>
        They appear here as they happen, tests included.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={SearchX}
      title={isPartial ? "No match so far" : "No deliveries match"}
      action={!isPartial && troubleshoot}
    >
      {isPartial
        ? "The search has not reached the oldest deliveries yet."
        : "Try a longer period, or fewer filters."}
    </EmptyState>
  );
}

interface DeliveryBrowserProps {
  filters: Filters;
  /** On an endpoint's own page. */
  onlyEndpointId?: string;
}

export function DeliveryBrowser({ filters, onlyEndpointId }: DeliveryBrowserProps): ReactNode {
  const update = useSearchUpdate();
  const [isLive, setLive] = useState(true);
  const query = useDeliveries({ ...filters, endpoint: onlyEndpointId ?? filters.endpoint }, isLive);
  const types = query.data?.deliveries.map(({ event_type: type }) => type) ?? [];
  return (
    <>
      <FilterBar filters={filters} seenTypes={types} offersEndpoints={!onlyEndpointId}>
        {isFiltered(filters) && (
          <Button variant="quiet" onClick={() => update(NO_FILTERS)}>
            Clear filters
          </Button>
        )}
        {query.data?.canBeLive === false ? (
          <Button variant="quiet" busy={query.isRefetching} onClick={() => query.refetch()}>
            Refresh
          </Button>
        ) : (
          <Button
            variant="quiet"
            icon={isLive ? undefined : Pause}
            title={isLive ? "Pause updates" : "Resume updates"}
            onClick={() => setLive(!isLive)}
          >
            {isLive && <span className="live-dot" />}
            {isLive ? "Live" : "Paused"}
          </Button>
        )}
      </FilterBar>
      <Loaded query={query}>
        {({ deliveries, searchedUntil }) => (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            {deliveries.length > 0 ? (
              <DeliveryTable deliveries={deliveries} namesEndpoints={!onlyEndpointId} />
            ) : (
              <NothingFound filters={filters} isPartial={query.hasNextPage} />
            )}
            {searchedUntil && (
              <p className="load-more muted small">
                Searched back to <Time at={searchedUntil} />.
              </p>
            )}
            <LoadMore
              query={query}
              label={searchedUntil ? "Search further back" : "Load older deliveries"}
            />
          </div>
        )}
      </Loaded>
    </>
  );
}
