import { type ReactNode, useState } from "react";
import { api } from "../api/client.js";
import { FieldError } from "../api/errors.js";
import { useEndpoints } from "../api/queries.js";
import { changing } from "../api/query-client.js";
import { endpointName } from "../endpoints/naming.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { counted } from "../text/format.js";
import { periodStart } from "../text/periods.js";
import { Choice, Select } from "../ui/choices.js";
import { FieldGroup } from "../ui/fields.js";
import { FormDialog } from "../ui/form-dialog.js";
import { notify } from "../ui/toasts.js";
import { isoRange, localTime, RangeFields } from "./range-fields.js";

const TIMEOUT_MS = 300_000;

export function RecoverDialog({
  endpointId,
  onClose,
}: {
  endpointId: string | undefined;
  onClose(): void;
}): ReactNode {
  const tenant = useTenantId();
  const endpoints = useEndpoints().data ?? [];
  const [wanted, setWanted] = useState(endpointId);
  const [range, setRange] = useState({
    since: localTime(periodStart("24h", Date.now())),
    until: "",
  });
  const [includesMissed, setIncludesMissed] = useState(false);
  // Never another than the one that was asked for: its receiver would get the events.
  const chosen = endpoints.find(({ id, enabled }) => (wanted ? id === wanted : enabled));
  const options = endpoints.map((endpoint) => ({
    value: endpoint.id,
    label: endpointName(endpoint) + (endpoint.enabled ? "" : " (disabled)"),
  }));

  async function recover(): Promise<void> {
    if (!chosen) throw new FieldError("endpoint", "Choose an endpoint.");
    if (!chosen.enabled) throw new FieldError("endpoint", "Enable this endpoint first.");
    const { since, until } = isoRange(range);
    if (!since) throw new FieldError("since", "Choose when the period starts.");
    const { deliveries } = await changing(
      api().endpoints.recover(
        tenant,
        chosen.id,
        { since, until, include_missed: includesMissed },
        { timeoutMs: TIMEOUT_MS },
      ),
    );
    if (deliveries === 0) throw new FieldError("since", "No event in this period needs sending.");
    notify(`Sending ${counted(deliveries, "event")}`);
    onClose();
  }

  return (
    <FormDialog title="Recover a period" verb="Recover" onSubmit={recover} onClose={onClose}>
      <p className="muted">
        Resends the period's events that failed or were cancelled. Those that have arrived, or are
        still pending, are skipped, so it is safe to repeat.
      </p>
      <FieldGroup label="Endpoint" name="endpoint">
        <Select
          label="Endpoint"
          options={chosen ? options : [{ value: "", label: "Choose…" }, ...options]}
          value={chosen?.id ?? ""}
          onChange={setWanted}
        />
      </FieldGroup>
      <RangeFields range={range} onChange={setRange} />
      <Choice
        label="Also send events that it never got"
        hint="Such as those from while it was disabled, or before it was added."
        checked={includesMissed}
        onChange={setIncludesMissed}
      />
    </FormDialog>
  );
}
