import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import type { Stats } from "waybill/client";
import { api } from "../api/client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import {
  formatCompact,
  formatCount,
  formatMilliseconds,
  formatShare,
  formatTime,
} from "../text/format.js";
import { firstBucketOf, PERIODS, type Period, periodNamed } from "../text/periods.js";
import { Figures } from "../ui/card.js";
import { Select } from "../ui/choices.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded } from "../ui/loaded.js";
import { Chart } from "./chart.js";
import type { Point } from "./plot.js";

type Bucket = Stats["buckets"][number];

function chosen(period: string | undefined): Period {
  return periodNamed(period) ?? PERIODS[1];
}

function pointsOf({ interval, buckets }: Stats): Point<Bucket>[] {
  return buckets.map((row) => {
    const key = row.start;
    if (interval !== "day")
      return { key, row, label: formatTime(key, "minute"), tick: formatTime(key, "clock") };
    const day = formatTime(key, "utcDay");
    return { key, row, label: `${day} (UTC)`, tick: day };
  });
}

function Charts({ stats }: { stats: Stats }): ReactNode {
  const { attempts, success_rate: rate, given_up: givenUp, latency_ms: latency } = stats.totals;
  if (rate === null || latency === null) {
    return (
      <EmptyState icon={ChartColumn} title="No attempts in this period">
        Volume, success rate and latency appear here once something has been sent.
      </EmptyState>
    );
  }
  const points = pointsOf(stats);
  return (
    <>
      <Figures
        of={{
          Attempts: formatCount(attempts),
          "Success rate": formatShare(rate),
          "Failed for good": formatCount(givenUp),
          "Median latency": formatMilliseconds(latency.p50),
        }}
      />
      <Chart
        title="Volume"
        shape="bars"
        points={points}
        format={formatCount}
        formatAxis={formatCompact}
        series={[
          { name: "Succeeded", tone: "good", valueIn: (bucket) => bucket.succeeded },
          { name: "Failed", tone: "bad", valueIn: (bucket) => bucket.failed },
        ]}
      />
      <div className="columns">
        <Chart
          title="Success rate"
          shape="lines"
          points={points}
          format={formatShare}
          top={1}
          series={[{ name: "Of attempts", tone: "good", valueIn: (bucket) => bucket.success_rate }]}
        />
        <Chart
          title="Latency"
          shape="lines"
          points={points}
          format={formatMilliseconds}
          series={[
            { name: "Median", tone: "info", valueIn: (bucket) => bucket.latency_ms?.p50 ?? null },
            {
              name: "95th percentile",
              tone: "warn",
              valueIn: (bucket) => bucket.latency_ms?.p95 ?? null,
            },
          ]}
        />
      </div>
    </>
  );
}

export function PeriodPicker({ period }: { period: string | undefined }): ReactNode {
  const update = useSearchUpdate();
  return (
    <Select
      label="Period"
      options={PERIODS}
      value={chosen(period).value}
      onChange={(value) => update({ period: value })}
    />
  );
}

export function Activity({
  period,
  endpointId,
}: {
  period: string | undefined;
  endpointId: string | undefined;
}): ReactNode {
  const tenant = useTenantId();
  const span = chosen(period);
  const stats = useQuery({
    queryKey: ["stats", tenant, span.value, endpointId],
    queryFn: () =>
      api().stats.get(tenant, {
        since: firstBucketOf(span, Date.now()),
        interval: span.interval,
        endpoint_id: endpointId,
      }),
    placeholderData: keepPreviousData,
    refetchInterval: 15_000,
  });
  return <Loaded query={stats}>{(data) => <Charts stats={data} />}</Loaded>;
}
