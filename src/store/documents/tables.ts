import type { Dialect } from "../migrations.js";

/*
 * A task, document or link that is erased or has expired keeps its row, with a null `state`, so
 * that a late report cannot bring it back and cause its events again.
 */
export const documentTables = ({ integer, text, uuid, bytes, clustered }: Dialect): string => `
  CREATE TABLE waybill.tasks (
    tenant_ref ${integer} NOT NULL,
    id ${text} NOT NULL,
    version ${integer} NOT NULL,
    changed_at ${integer},
    state ${text},
    PRIMARY KEY (tenant_ref, id)
  );
  CREATE INDEX tasks_by_age ON waybill.tasks (changed_at) WHERE changed_at IS NOT NULL;

  -- result_run is the run in which it is captured or approved, or 0.
  CREATE TABLE waybill.documents (
    tenant_ref ${integer} NOT NULL,
    id ${text} NOT NULL,
    version ${integer} NOT NULL,
    changed_at ${integer},
    task_id ${text},
    page_order ${integer} NOT NULL,
    result_run ${integer} NOT NULL,
    template_group ${text},
    state ${text},
    extraction_data ${bytes},
    value_data ${bytes},
    PRIMARY KEY (tenant_ref, id)
  );
  CREATE INDEX documents_by_task ON waybill.documents (tenant_ref, task_id, page_order, id)
    WHERE task_id IS NOT NULL;
  CREATE INDEX lone_documents_by_age ON waybill.documents (changed_at)
    WHERE task_id IS NULL AND changed_at IS NOT NULL;

  CREATE TABLE waybill.links (
    tenant_ref ${integer} NOT NULL,
    id ${text} NOT NULL,
    version ${integer} NOT NULL,
    changed_at ${integer},
    document_id ${text},
    state ${text},
    PRIMARY KEY (tenant_ref, id)
  );
  CREATE INDEX links_by_document ON waybill.links (tenant_ref, document_id)
    WHERE document_id IS NOT NULL;

  -- discard_at is null while a document has this PDF, and 0 once its deletion has begun.
  CREATE TABLE waybill.pdfs (
    id ${uuid} PRIMARY KEY,
    tenant_ref ${integer} NOT NULL,
    document_id ${text} NOT NULL,
    discard_at ${integer}
  );
  CREATE INDEX pdfs_by_document ON waybill.pdfs (tenant_ref, document_id);
  CREATE INDEX loose_pdfs ON waybill.pdfs (discard_at) WHERE discard_at IS NOT NULL;

  CREATE TABLE waybill.pdf_chunks (
    pdf_id ${uuid} NOT NULL,
    number ${integer} NOT NULL,
    data ${bytes} NOT NULL,
    PRIMARY KEY (pdf_id, number)
  );

  -- The tasks and documents that an event is about, or whose data it carries.
  CREATE TABLE waybill.event_subjects (
    event_id ${uuid} NOT NULL,
    kind ${text} NOT NULL,
    id ${text} NOT NULL,
    tenant_ref ${integer} NOT NULL,
    facet ${text},
    PRIMARY KEY (event_id, kind, id)
  ) ${clustered};
  CREATE INDEX events_by_subject ON waybill.event_subjects (tenant_ref, kind, id, event_id);

  -- What reports did to each task and document. It holds none of their data.
  CREATE TABLE waybill.report_trail (
    tenant_ref ${integer} NOT NULL,
    id ${text} NOT NULL,
    kind ${text} NOT NULL,
    run ${integer} NOT NULL,
    status ${text} NOT NULL,
    outcome ${text} NOT NULL,
    place ${uuid} NOT NULL,
    reports ${integer} NOT NULL,
    events ${integer} NOT NULL,
    PRIMARY KEY (tenant_ref, id, kind, run, status, outcome)
  ) ${clustered};

  -- Erasures and expiries that have taken effect, but have rows left to delete.
  CREATE TABLE waybill.removals (
    tenant_ref ${integer} NOT NULL,
    kind ${text} NOT NULL,
    id ${text} NOT NULL,
    cause ${text} NOT NULL,
    PRIMARY KEY (tenant_ref, kind, id, cause)
  ) ${clustered};
`;
