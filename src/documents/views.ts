import { isoTime } from "../base/clock.js";
import { RawJson } from "../json/raw-json.js";
import { awaitsConfirmation, type DocumentState, type Person } from "./rules/document.js";
import { isSuccess, type TaskErrorCode, type TaskState } from "./rules/task.js";

// The parts that events and answers share. A member that is promised is never missing.

const NOBODY: Person = { id: "00000000-0000-0000-0000-000000000000" };
const NO_DATA = new RawJson(Buffer.from("{}"));

const ERROR_MESSAGES: Record<TaskErrorCode, string> = {
  processing_failed: "Document processing failed.",
  insufficient_credits: "Insufficient credits to process this task.",
};

function personView({ id, email = null }: Person): object {
  return { id, email };
}

export function uploaderView({ details }: DocumentState): object {
  return personView(details.uploaded_by ?? NOBODY);
}

export function confirmationView(document: DocumentState): object {
  const { acknowledgment } = document;
  const pending = awaitsConfirmation(document) ? "required" : "not_required";
  return {
    state: acknowledgment ? "received" : pending,
    acknowledged_at: acknowledgment && isoTime(acknowledgment.at),
    acknowledged_by: acknowledgment && personView(acknowledgment.by),
  };
}

export function resultView({ id, details, data }: DocumentState): object {
  return {
    id,
    file_name: details.file_name ?? id,
    page_start: details.page_start,
    page_end: details.page_end,
    page_count: details.page_count,
    template_id: details.template_id,
    extraction_data: data.extraction_data ?? NO_DATA,
  };
}

export function errorView({ status, details }: TaskState): object | null {
  if (status !== "failed") return null;
  const code = details.error?.code ?? "processing_failed";
  return { code, message: details.error?.message ?? ERROR_MESSAGES[code] };
}

export function uploadView({ id, upload, details, file }: TaskState): object {
  return {
    ingest_source: upload.ingest_source,
    created_at: upload.created_at,
    completed_at: details.completed_at,
    original_file: { ...file, name: file.name ?? id },
  };
}

export function decidedTaskView(task: TaskState): object {
  const verdict = isSuccess(task.status)
    ? { status: "completed", outcome: task.details.outcome }
    : { status: "failed" };
  return { id: task.id, ...verdict, ...uploadView(task) };
}
