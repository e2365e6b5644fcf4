import type { Static } from "@sinclair/typebox";
import { isoTime } from "../base/clock.js";
import { invalid, tooLarge } from "../base/refusal.js";
import { MIB } from "../base/sizes.js";
import { dataSize } from "../documents/reports/changes.js";
import type { DocumentReport } from "../documents/rules/document.js";
import type { TaskReport } from "../documents/rules/task.js";
import type { TaskInput } from "./schemas/reports.js";
import { parseTime } from "./times.js";

export const MAX_DOCUMENT_BYTES = 4 * MIB;

/** What a schema cannot say. `place` goes before a field's name. */
export function checkedDocument(report: DocumentReport, place = ""): DocumentReport {
  const { page_start: start, page_end: end } = report;
  if (typeof start === "number" && typeof end === "number" && end < start) {
    throw invalid(`${place}page_end must not be before page_start.`);
  }
  if (dataSize(report) > MAX_DOCUMENT_BYTES) {
    throw tooLarge(`${place}extraction_data and value can hold at most 4 MiB together. Send less.`);
  }
  return report;
}

export function checkedTask(id: string, report: Static<typeof TaskInput>): TaskReport {
  const seen = new Set<string>();
  report.documents?.forEach((document, index) => {
    const place = `documents[${index}].`;
    checkedDocument(document, place);
    if (seen.has(document.id)) throw invalid(`${place}id appears twice. List each document once.`);
    seen.add(document.id);
    if (document.run !== undefined && document.run !== (report.run ?? 1)) {
      throw invalid(`${place}run differs from the task's. Leave it out: it takes the task's run.`);
    }
    if (document.task_id && document.task_id !== id) {
      throw invalid(`${place}task_id names another task. Leave it out.`);
    }
  });
  const inUtc = (field: "created_at" | "completed_at"): string | undefined => {
    const text = report[field];
    return typeof text === "string" ? isoTime(parseTime(text, field)) : undefined;
  };
  return { ...report, created_at: inUtc("created_at"), completed_at: inUtc("completed_at") };
}
