import { SetupError } from "../../base/setup-error.js";
import { MIB } from "../../base/sizes.js";
import { type BatchEvent, WaybillError } from "../../client/index.js";
import type { PublishFlags } from "../publish.js";
import { Interrupted } from "../shared/failure.js";
import { nameOf } from "../shared/input.js";
import type { Session } from "../shared/session.js";
import { counted } from "../shared/terminal-text.js";
import { Progress } from "./progress.js";
import { splitRecords } from "./records.js";
import { Source } from "./source.js";
import { type Defaults, eventOf, type Survey, surveyFile } from "./survey.js";
import { TypeRules } from "./type-rules.js";

const BATCH_EVENTS = 1000;
const BATCH_BYTES = 4 * MIB;
/** Once the server has answered, a run outlasts its restart: these take about a minute. */
const PATIENT_RETRIES = 12;

interface Batch {
  events: BatchEvent[];
  lines: number[];
}

interface Totals {
  /** The events that the server had already. */
  repeated: number;
  /** Of all events, the repeated ones too. */
  deliveries: number;
}

/** A line without a key gets one from its place among the events, the same in every run. */
async function* batchesOf(
  source: Source,
  defaults: Defaults,
  runKey: string,
): AsyncGenerator<Batch> {
  let batch: Batch = { events: [], lines: [] };
  let bytes = 0;
  let number = 0;
  for await (const records of splitRecords(source.chunks())) {
    for (const record of records) {
      const event = eventOf(record, defaults);
      number++;
      const key = event.idempotency_key ?? `${runKey}:${number}`;
      batch.events.push({ ...event, data: event.data.bytes.toString(), idempotency_key: key });
      batch.lines.push(record.line);
      bytes += record.bytes.length;
      if (batch.events.length < BATCH_EVENTS && bytes < BATCH_BYTES) continue;
      yield batch;
      batch = { events: [], lines: [] };
      bytes = 0;
    }
  }
  if (batch.events.length > 0) yield batch;
}

/** A reporter's key may not read tenants, and then only the batch itself finds one missing. */
async function checkTenants({ waybill }: Session, { tenants }: Survey): Promise<void> {
  for (const [tenant, line] of tenants) {
    try {
      await waybill.tenants.get(tenant);
    } catch (cause) {
      if (!(cause instanceof WaybillError && cause.code === "forbidden")) {
        const isAboutLine = cause instanceof WaybillError && cause.code === "tenant_not_found";
        throw new Interrupted(
          `Nothing was sent.${isAboutLine ? ` The first event for it is on line ${line}.` : ""}`,
          { cause },
        );
      }
      return;
    }
  }
}

/** Sends one batch at a time, so that events keep their order. */
async function send(
  { waybill }: Session,
  batches: AsyncIterable<Batch>,
  total: number,
  runKey: string,
): Promise<Totals> {
  const progress = new Progress(total);
  let sent = 0;
  const totals = { repeated: 0, deliveries: 0 };
  const onRepeated = (count: number): void => {
    totals.repeated += count;
  };
  try {
    for await (const { events, lines } of batches) {
      const answers = await waybill.events
        .publishBatch(events, { retries: PATIENT_RETRIES, onRepeated })
        .catch((cause: unknown) => {
          const message = `It stopped at lines ${lines[0]} to ${lines.at(-1)}, after ${counted(sent, "event")}. Run the same command again to go on. If you edit the file first, leave the earlier lines as they are and add --idempotency-key ${runKey}`;
          throw new Interrupted(message, { cause });
        });
      for (const answer of answers) totals.deliveries += answer.deliveries;
      sent += events.length;
      progress.show(sent);
    }
  } finally {
    progress.clear();
  }
  return totals;
}

function describeRun(count: number, { repeated, deliveries }: Totals): string {
  const published = `Published ${counted(count - repeated, "event")}`;
  if (repeated === 0) return `${published}, with ${counted(deliveries, "delivery", "deliveries")}.`;
  return `${published}. Skipped ${counted(repeated, "event")} that had been published before.`;
}

export async function publishFile(
  session: Session,
  file: string,
  type: string | undefined,
  flags: PublishFlags,
): Promise<void> {
  const { output } = session;
  const defaults = { tenant: flags.tenant, type };
  const source = await Source.open(file);
  try {
    const rules = await TypeRules.fetch(session, flags.dryRun);
    const survey = await surveyFile(nameOf(file), source.chunks(), defaults, rules);
    const events = counted(survey.count, "event");
    if (survey.count === 0) throw new SetupError(`There are no events in ${nameOf(file)}.`);
    if (flags.dryRun)
      return await output.result({ events: survey.count }, `Checked ${events}. Nothing was sent.`);

    await checkTenants(session, survey);
    const runKey = flags.idempotencyKey ?? `file-${survey.digest}`;
    const totals = await send(session, batchesOf(source, defaults, runKey), survey.count, runKey);
    await output.result(
      { events: survey.count, ...totals, idempotency_key: runKey },
      describeRun(survey.count, totals),
    );
    if (totals.repeated > 0) {
      output.note(
        "To publish skipped events again, give a new --idempotency-key, or new keys on lines that have their own.",
      );
    }
  } finally {
    await source.close();
  }
}
