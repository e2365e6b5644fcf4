import type { ReactNode } from "react";
import { EndpointSelect } from "../endpoints/endpoint-select.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Badge } from "../ui/badge.js";
import { Segments } from "../ui/choices.js";
import { SearchBox } from "../ui/search-box.js";
import { PeriodFilter, TypeFilter } from "./filter-selects.js";
import type { Filters } from "./filters.js";
import { STATUS_LOOKS } from "./status-badge.js";

const STATUSES = [
  { value: "", label: "All" },
  ...Object.entries(STATUS_LOOKS).map(([value, { label }]) => ({ value, label })),
];

interface FilterBarProps {
  filters: Filters;
  seenTypes: string[];
  offersEndpoints: boolean;
  children: ReactNode;
}

export function FilterBar({
  filters,
  seenTypes,
  offersEndpoints,
  children,
}: FilterBarProps): ReactNode {
  const update = useSearchUpdate();
  return (
    <search className="filter-bar" aria-label="Deliveries">
      <div className="filter-controls row">
        <SearchBox
          label="Search deliveries"
          placeholder="Search ids, payloads, answers and errors"
          value={filters.q ?? ""}
          onChange={(q) => update({ q })}
        />
        <TypeFilter value={filters.type} seenTypes={seenTypes} />
        {offersEndpoints && (
          <EndpointSelect value={filters.endpoint} onChange={(endpoint) => update({ endpoint })} />
        )}
        <PeriodFilter filters={filters} />
      </div>
      <div className="row spread">
        <Segments
          label="Status"
          options={STATUSES}
          value={filters.status ?? ""}
          onChange={(status) => update({ status })}
        />
        <div className="row">
          {filters.event && <Badge tone="info" label={`One event: …${filters.event.slice(-12)}`} />}
          {children}
        </div>
      </div>
    </search>
  );
}
