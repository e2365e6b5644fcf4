import { AggregatorRegistry } from "prom-client";
import { SECOND } from "../base/clock.js";
import { VERSION } from "../base/version.js";
import type { Histogram, Meters } from "./meters.js";

interface Sample {
  value: number;
  labels: Record<string, string | number>;
  metricName?: string;
}

/** A metric in prom-client's JSON form. */
interface Family {
  name: string;
  help: string;
  type: "counter" | "gauge" | "histogram";
  values: Sample[];
}

export interface Readings {
  meters: Meters;
  /** Left out if the database is away or full. */
  backlog: { pending: number; oldestAt: number | null } | undefined;
  now: number;
}

const only = (value: number, labels = {}): Sample[] => [{ value, labels }];
const by = (label: string, counts: ReadonlyMap<string | number, number>): Sample[] =>
  Array.from(counts, ([name, value]) => ({ value, labels: { [label]: name } }));

function counter(name: string, help: string, values: Sample[]): Family {
  return { name, help, type: "counter", values };
}

function gauge(name: string, help: string, value: number, labels = {}): Family {
  return { name, help, type: "gauge", values: only(value, labels) };
}

function histogram(name: string, help: string, { boundsMs, counts, sumMs }: Histogram): Family {
  let total = 0;
  const values: Sample[] = counts.map((count, bin) => {
    const bound = boundsMs[bin];
    total += count;
    const le = bound === undefined ? "+Inf" : bound / SECOND;
    return { metricName: `${name}_bucket`, labels: { le }, value: total };
  });
  values.push({ metricName: `${name}_sum`, labels: {}, value: sumMs / SECOND });
  values.push({ metricName: `${name}_count`, labels: {}, value: total });
  return { name, help, type: "histogram", values };
}

function ofWork(meters: Meters): Family[] {
  return [
    counter("waybill_events_total", "Events accepted.", only(meters.events)),
    counter("waybill_attempts_total", "Attempts, by outcome.", by("outcome", meters.attempts)),
    counter(
      "waybill_deliveries_total",
      "Deliveries that an attempt has finished.",
      by("status", meters.finished),
    ),
    counter("waybill_http_requests_total", "Requests answered.", by("code", meters.answers)),
    histogram(
      "waybill_commit_duration_seconds",
      "How long a group of events took to reach the disk.",
      meters.commitDuration,
    ),
    histogram(
      "waybill_first_attempt_delay_seconds",
      "How long a delivery waited for its first attempt.",
      meters.firstAttemptDelay,
    ),
    histogram(
      "waybill_attempt_duration_seconds",
      "How long an attempt took.",
      meters.attemptDuration,
    ),
  ];
}

function ofStorage({ backlog, now }: Readings): Family[] {
  const isUp = Number(backlog !== undefined);
  const up = gauge("waybill_database_up", "1 if the database can be read and written.", isUp);
  if (!backlog) return [up];
  const age = Math.max(now - (backlog.oldestAt ?? now), 0) / SECOND;
  return [
    up,
    gauge("waybill_backlog_size", "Pending deliveries, of all nodes.", backlog.pending),
    gauge("waybill_backlog_oldest_age_seconds", "The age of the oldest pending delivery.", age),
  ];
}

function ofProcess(): Family[] {
  const { user, system } = process.cpuUsage();
  const busyMs = performance.eventLoopUtilization().active;
  return [
    gauge("waybill_build_info", "Always 1.", 1, { version: VERSION }),
    counter(
      "waybill_event_loop_busy_seconds_total",
      "Time that the main thread was busy.",
      only(busyMs / SECOND),
    ),
    counter("process_cpu_seconds_total", "CPU time of all threads.", only((user + system) / 1e6)),
    gauge("process_resident_memory_bytes", "Resident memory.", process.memoryUsage.rss()),
    gauge("process_start_time_seconds", "When it started.", performance.timeOrigin / SECOND),
  ];
}

export async function expose(readings: Readings): Promise<{ type: string; text: string }> {
  const families = [...ofWork(readings.meters), ...ofStorage(readings), ...ofProcess()];
  // This is prom-client's one way to take a histogram that was counted elsewhere.
  const registry = AggregatorRegistry.aggregate([
    families.map((it) => ({ ...it, aggregator: "sum" })),
  ]);
  return { type: registry.contentType, text: await registry.metrics() };
}
