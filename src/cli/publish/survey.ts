import { createHash } from "node:crypto";
import { invalid, Refusal } from "../../base/refusal.js";
import { SetupError } from "../../base/setup-error.js";
import { type CheckedEvent, checkedEvent, isEventMember, parseAt } from "./check.js";
import { KeyLedger } from "./key-ledger.js";
import { SplitError, splitRecords, type TextRecord } from "./records.js";
import type { TypeRules } from "./type-rules.js";

const MOST_FAULTS = 10;
const EVENT = { data: "raw" } as const;

/** What the command's flags supply to every line. */
export interface Defaults {
  tenant: string | undefined;
  type: string | undefined;
}

export interface Survey {
  count: number;
  /** The first line that names each tenant. */
  tenants: Map<string, number>;
  /** The same for the same events in the same order. */
  digest: string;
}

export function eventOf({ bytes, line }: TextRecord, { tenant, type }: Defaults): CheckedEvent {
  const given =
    type === undefined ? parseAt(bytes, EVENT, line) : { type, data: parseAt(bytes, "raw", line) };
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw invalid('An event must be a JSON object, such as {"type": "invoice.paid", "data": {}}.');
  }
  if (!("type" in given)) {
    throw invalid(
      '"type" is missing. If each line is the data alone, name the type: waybill publish TYPE --file FILE',
    );
  }
  if (tenant === undefined && !("tenant" in given)) {
    throw invalid('No tenant is named. Give --tenant, or a "tenant" on each line.');
  }
  return checkedEvent({ tenant, ...given });
}

/** Taking whole events for data would publish each of them wrapped in another. */
function refuseWholeEvent({ bytes }: TextRecord): void {
  const names = Object.keys(JSON.parse(bytes.toString()));
  if (names.includes("type") && names.includes("data") && names.every(isEventMember)) {
    throw invalid("This is a whole event, so leave out the type: waybill publish --file FILE");
  }
}

/** Checks every record, and throws an error that names the first few bad lines. */
export async function surveyFile(
  name: string,
  chunks: AsyncIterable<Buffer>,
  defaults: Defaults,
  rules: TypeRules,
): Promise<Survey> {
  const faults: string[] = [];
  const tenants = new Map<string, number>();
  const hash = createHash("sha256");
  const ledger = new KeyLedger();
  let count = 0;

  function check(record: TextRecord): void {
    const event = eventOf(record, defaults);
    if (count === 0 && faults.length === 0 && defaults.type !== undefined) refuseWholeEvent(record);
    rules.check(event);
    const other = event.idempotency_key ? ledger.add(event, record.line) : undefined;
    if (other) throw invalid(`idempotency_key is that of line ${other}, which is another event.`);
    if (!tenants.has(event.tenant)) tenants.set(event.tenant, record.line);
    hash
      .update(`${event.tenant} ${event.type} ${event.resource_id ?? ""}\n`)
      .update(event.data.bytes);
    count++;
  }

  try {
    for await (const records of splitRecords(chunks)) {
      for (const record of records) {
        try {
          if (faults.length < MOST_FAULTS) check(record);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          faults.push(`line ${record.line}: ${error.message}`);
        }
      }
      if (faults.length === MOST_FAULTS) break;
    }
  } catch (error) {
    if (!(error instanceof SplitError)) throw error;
    faults.push(`line ${error.line}: ${error.message}`);
  } finally {
    ledger.close();
  }
  if (faults.length === 0) return { count, tenants, digest: hash.digest("hex").slice(0, 32) };
  const more = faults.length >= MOST_FAULTS ? ["Later lines were not checked."] : [];
  throw new SetupError(
    [`Nothing was sent, because of faults in ${name}:`, ...faults, ...more].join("\n  "),
  );
}
